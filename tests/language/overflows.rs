//! The methods of `core` that panic on overflow only in a build with overflow checks.

use crate::support::devices;
use isokern::prelude::*;
use std::panic::catch_unwind;

#[gpu_hd]
fn near_the_limit((case, x): (u32, u8)) -> u64 {
    let signed = x as i8;
    match case {
        0 => signed.abs() as u64,
        1 => x.pow(2) as u64,
        2 => (signed / 64).pow(7) as u64,
        3 => x.next_power_of_two() as u64,
        4 => x.next_multiple_of(100) as u64,
        5 => [x, 100].iter().sum::<u8>() as u64,
        6 => [signed, -1].into_iter().product::<i8>() as u64,
        7 => (x..).next().unwrap() as u64,
        8 => (signed..).nth(3).unwrap() as u64,
        9 => (x..).step_by(60).take(3).last().unwrap() as u64,
        10 => (x..).zip([1, 2]).count() as u64,
        11 => (x..).zip([1, 2]).any(|(a, b)| a == b) as u64,
        12 => {
            core::iter::repeat(0).enumerate().nth(usize::MAX - 255 + x as usize).unwrap().0 as u64
        }
        13 => signed.div_euclid(-1) as u64,
        14 => (255 - x as u64..=u64::MAX).count() as u64,
        _ => (x.wrapping_pow(9), signed.wrapping_abs(), signed.unsigned_abs()).0 as u64,
    }
}

#[test]
fn a_method_fails_on_every_backend_just_where_it_panics_natively() {
    for input in (0..16).flat_map(|case| [15, 124, 128, 129, 253, 255].map(|x| (case, x))) {
        let expected = catch_unwind(|| near_the_limit(input)).ok();
        for device in devices() {
            let found = map!(device, near_the_limit, &[input]);
            assert_eq!(found.as_ref().ok().map(|it| it[0]), expected, "{input:?}: {found:?}");
        }
    }
}
