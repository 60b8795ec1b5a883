//! LLVM drops the second of two choices with one limit, though they differ for a NaN or `-0.0`.

use isokern::Failure;
use isokern::prelude::*;
use isokern_test_support::{cpu, on_every_device, options};

/// Its lowest bits are set, so that setting them again would not hide it.
const FULL_SCALE: f32 = 255.0_f32.next_down();

#[gpu_hd]
fn greater<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}

/// The attribute hides nothing in a `const fn`, so each pair below has one side that is not hidden.
#[gpu_hd]
const fn at_least_two(x: f64) -> f64 {
    if x > 2.0 { x } else { 2.0 }
}

#[gpu_hd]
const fn raised(mut x: f64, limit: f64) -> f64 {
    if x < limit {
        x = limit;
    }
    x
}

#[gpu_hd]
const fn lowered(x: f32, limit: f32) -> f32 {
    if x > limit { limit } else { x }
}

#[gpu_hd]
fn limited_twice(x: f32) -> [f64; 6] {
    let (clamped, wide) = (lowered(x, FULL_SCALE), f64::from(x));
    let positive = raised(wide, 0.0);
    [
        if FULL_SCALE > clamped { clamped } else { FULL_SCALE }.into(),
        if 0.0 < positive { positive } else { 0.0 },
        raised(wide, 1.0).max(1.0),
        greater(raised(wide, 3.0), 3.0),
        at_least_two(f64::clamp(wide, 2.0, f64::INFINITY)),
        at_least_two(wide.clamp(2.0, f64::INFINITY)),
    ]
}

fn a_second_choice_with_the_same_limit_is_made(device: &Device) {
    let found = map!(device, limited_twice, &[f32::NAN, -0.0, 7.0]).unwrap();
    let full = FULL_SCALE.into();
    let expected = [[full, 0.0, 1.0, 3.0, 2.0, 2.0], [-0.0, 0.0, 1.0, 3.0, 2.0, 2.0], [7.0; 6]];
    assert_eq!(format!("{found:?}"), format!("{expected:?}"), "{device:?}");
}
on_every_device!(a_second_choice_with_the_same_limit_is_made);

/// In an optimised build, the attribute wraps an operand of each of these.
#[test]
fn other_comparisons_keep_their_types_and_meaning() {
    #[gpu_hd]
    fn compared(list: &[u8], mut x: f32) -> [bool; 8] {
        let (unsettled, byte, own) = (2.5, list[0], x);
        let in_guard = matches!(list.first(), Some(first) if *first < list[1]);
        let changed_meanwhile = x < {
            x += 1.0;
            x
        };
        assert!(own <= x);
        [
            unsettled > x,
            byte < list.iter().sum(),
            list[..1] < list[1..],
            (byte, own) < (byte, x),
            Some(&own) >= Some(&x) || (0..2).next().clamp(None, Some(byte)) != Some(0),
            list.len() > Default::default(),
            in_guard,
            changed_meanwhile,
        ]
    }

    assert_eq!(compared(&[3, 4], 2.0), [false, true, true, true, false, true, true, true]);
}

#[test]
fn a_check_on_a_clamped_value_has_the_users_line() {
    const LINE: u32 = line!() + 3;
    #[gpu_hd]
    fn share((count, limit): (u32, u32)) -> u32 {
        count.clamp(limit, limit) / count
    }

    let error = map!(&cpu(&options()), share, &[(0, 5)]).unwrap_err();
    assert!(matches!(error.failure(), Failure::Check { line: LINE, .. }), "{error}");
}
