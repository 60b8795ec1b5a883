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
        29 => (zero, 0).clamp((1, 0), (0, 1)).0,
        30 => (list.rotate_left(three + 1), 0).1,
        31 => (list.rotate_right(three + 1), 0).1,
        32 => (list.clone_from_slice(&[0; 3][..three - 1]), 0).1,
        33 => ([(0, 0); 3].clone_from_slice(&[(0, 0); 3][..three - 1]), 0).1,
        34 => (list.copy_within(0..2, three - 1), 0).1,
        35 => zero.ilog(1) as i32,
        _ => 7,
    }
}

#[gpu_hd]
#[track_caller]
fn tracked(x: i32) -> i32 {
    assert!(x > 0, "not positive");
    x
}

#[test]
fn a_failure_has_its_line_and_rusts_words_and_leaves_the_device_usable() {
    let mut wrong = String::new();
    for case in 0..=35 {
        let arm = line_of(include_str!("failures.rs"), &format!(" {case} => "));
        let panic = std::panic::catch_unwind(|| fails((case, 3))).unwrap_err();
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let native = text.or(panic.downcast_ref::<&str>().copied()).unwrap();
        for device in devices() {
            let error = map!(device, fails, &[(99, 3), (case, 3)]).unwrap_err();
            let Failure::Check { message, file, line, .. } = error.failure() else {
                panic!("{error}")
            };
            // `core` may add values to a message.
            let is_worded = message.len() > 5 && native.starts_with(message.as_str());
            if (file.as_str(), *line) != (file!(), arm) || !is_worded {
                wrong += &format!("\ncase {case}, on line {arm}, is `{native}`, not: {error}");
            }
            assert_eq!(map!(device, fails, &[(99, 3)]).unwrap(), [7]);
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn a_check_has_the_line_on_which_its_expression_starts() {
    #[gpu_hd]
    #[rustfmt::skip]
    fn divide([x, y]: [u32; 2]) -> u32 {
        let first = x.max(x) / y.max(y); // by a routed call
        let first = [first; 2][y as usize].min(first); // in a routed call's receiver
        first + [x, y] // over several lines
            .len() as u32
            / x
    }

    let cases = [([1, 0], "// by a"), ([1, 2], "// in a routed"), ([0, 1], "// over several")];
    for (input, marker) in cases {
        let line = crate::support::line_of(include_str!("failures.rs"), marker);
        for device in crate::support::devices() {
            let error = isokern::map!(device, divide, &[input]).unwrap_err().to_string();
            assert!(error.contains(&format!("failures.rs:{line}:")), "{error}");
        }
    }
}

#[test]
fn a_bare_assertion_is_quoted_alike_everywhere() {
    #[gpu_hd]
    fn check(x: u32) -> u32 {
        assert!(match x {
            0 => false,
            _ => x < 9,
        });
        x
    }

    let failure = |device: &Device| map!(device, check, &[0]).unwrap_err().failure().to_string();
    let messages = Vec::from_iter(devices().iter().map(failure));
    assert!(messages[0].contains("assertion failed: match x"), "{messages:?}");
    assert!(messages.iter().all(|it| *it == messages[0]), "{messages:?}");
}
