//! What panics natively fails the launch, with the user's file and line.

use crate::support::{devices, line_of};
use isokern::Failure;
use isokern::prelude::*;

#[gpu_hd]
fn fails((case, three): (u32, usize)) -> i32 {
    let (mut list, zero) = ([1, 2, 3], three as i32 - 3);
    match case {
        0 => list[three],
        1 => list[1..][three - 1],
        2 => list[..three + 1][0],
        3 => list[three..2].len() as i32,
        4 => 1 / zero,
        5 => 1 % zero,
        6 => (i32::MIN + zero) / (zero - 1),
        7 => 1_i32.rem_euclid(zero),
        8 => list.get(three).copied().unwrap(),
        9 => *list.get(three).expect("no \"hit\" at 100% \\n"),
        10 => u8::try_from(zero - 1).unwrap() as i32,
        11 => zero.clamp(1, 0),
        12 => (1.0_f32).clamp(0.0, zero as f32 / 0.0) as i32,
        13 => zero.ilog2() as i32,
        14 => (zero - 1).isqrt(),
        15 => i32::MAX.strict_add(zero + 1),
        16 => list.split_at(three + 1).0[0],
        17 => (list.swap(0, three), 0).1,
        18 => (list.copy_from_slice(&[0; 3][..three - 1]), 0).1,
        19 => (0..9).step_by(three - 3).sum(),
        20 => list.chunks(three - 3).count() as i32,
        21 => (assert!(zero > 0), 0).1,
        22 => (assert!(zero > 0, "too few hits"), 0).1,
        23 => (assert_eq!(zero, 1), 0).1,
        24 => panic!("gave up"),
        25 => unreachable!(),
        26 => tracked(zero),
        27 => (0..3).map(|i| list[i + three]).sum(),
        // The loop would never end if the item went on after its failure.
        28 => (0_usize..).find(|&i| list[i] == 9).unwrap_or(0) as i32,
        _ => 7,
    }
}

#[gpu_hd]
#[track_caller]
fn tracked(x: i32) -> i32 {
    assert!(x > 0, "not positive");
    x
}

/// What every backend's message holds.
const MESSAGES: [&str; 29] = [
    "index out of bounds",
    "index out of bounds",
    "range",
    "",
    "divide by zero",
    "divisor of zero",
    "overflow",
    "zero",
    "`None`",
    "no \"hit\" at 100% \\n",
    "`Err`",
    "min > max",
    "NaN",
    "must be positive",
    "negative",
    "overflow",
    "mid > len",
    "index out of bounds",
    "length",
    "step",
    "zero",
    "assertion failed: zero > 0",
    "too few hits",
    "left == right",
    "gave up",
    "unreachable",
    "not positive",
    "index out of bounds",
    "index out of bounds",
];

#[test]
fn a_failure_names_its_line_and_leaves_the_device_usable() {
    let mut wrong = String::new();
    for device in devices() {
        for (case, expected) in (0..).zip(MESSAGES) {
            let arm = line_of(include_str!("failures.rs"), &format!(" {case} => "));
            let error = map!(device, fails, &[(99, 3), (case, 3)]).unwrap_err();
            let Failure::Check { message, file, line, .. } = error.failure() else {
                panic!("{error}")
            };
            let is_placed = (file.as_str(), *line) == (file!(), arm);
            if !is_placed || !message.contains(expected) {
                wrong += &format!("\ncase {case}, on line {arm}: {error}");
            }
        }
        assert_eq!(map!(device, fails, &[(99, 3)]).unwrap(), [7]);
    }
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn a_check_has_the_line_on_which_its_expression_starts() {
    #[gpu_hd]
    #[rustfmt::skip]
    fn divide([x, y]: [u32; 2]) -> u32 {
        let first = x.max(x) / y.max(y); // by a routed call
        first + [x, y] // over several lines
            .len() as u32
            / x
    }

    for (input, marker) in [([1, 0], "// by a routed call"), ([0, 1], "// over several lines")] {
        let line = crate::support::line_of(include_str!("failures.rs"), marker);
        for device in crate::support::devices() {
            let error = isokern::map!(device, divide, &[input]).unwrap_err().to_string();
            assert!(error.contains(&format!("failures.rs:{line}:")), "{error}");
        }
    }
}
