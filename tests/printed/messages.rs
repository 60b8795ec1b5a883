//! Every backend tells a failure in the words of Rust's own panic, at the user's line.

use crate::support::every_kind;
use isokern::prelude::*;
use isokern::{DeviceOptions, Failure};
use isokern_test_support::failure;

const LIMIT: u32 = 9;

#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
struct Hit {
    charge: f32,
}

#[gpu_hd]
fn next(count: &mut u8) -> u8 {
    *count += 1;
    *count
}

#[kernel]
fn fails(_: Item, mut column: Column<u32>, cells: Atomics<u32>, case: u32, three: usize) {
    let (list, hit, mut count) = ([1_i8, -2, 3], Hit { charge: 0.1 * three as f32 }, 0);
    match case {
        0 => _ = list[three + 1] + 1,
        1 => _ = list[three + 1..].len(),
        2 => _ = list[1..three + 2].len(),
        3 => _ = list[three..2].len(),
        4 => _ = list[..=three].len(),
        5 => _ = list[three..=1].len(),
        6 => assert!(three < 2, "{three} of {LIMIT}, {{{}}} and {0:>+5}", list[1]),
        7 => assert!(
            hit.charge < 0.0,
            "{q:.3} {:e} {}",
            hit.charge as f64,
            three > 1,
            q = hit.charge
        ),
        8 => assert_eq!(next(&mut count), 7),
        9 => assert_eq!(three as u64, 5_000_000_000, "with {count:#04x}"),
        10 => assert_ne!((list, hit.charge), ([1, -2, 3], 0.1 * three as f32)),
        11 => unreachable!("{} of {:?}", list[..three].len(), "text"),
        12 => assert!(three == 0, "{}", list[three]),
        13 => column[three] = 1,
        14 => _ = column.rows(1, three).len(),
        15 => cells.add(three, 1),
        16 => _ = hit.charge.clamp(1.0, hit.charge),
        17 => _ = (0..9).step_by(three - 3).count(),
        18 => {
            list.iter().for_each(|x| assert_eq!(Some(*x).map_or(0, i8::abs), 1, "{}", hit.charge))
        }
        19 => _ = list.iter().map(|x| x.wrapping_mul(40).wrapping_abs()).sum::<i8>(),
        _ => {}
    }
}

#[test]
fn the_text_is_the_same_everywhere() {
    let lines: Vec<_> = include_str!("messages.rs").lines().collect();
    let devices = every_kind(DeviceOptions::new());
    let mut wrong = String::new();
    // The last overflows.
    for case in 0..19 + u32::from(cfg!(debug_assertions)) {
        let arm = 1 + lines.iter().position(|it| it.contains(&format!(" {case} => "))).unwrap();
        let end = arm + lines[arm..].iter().position(|it| it.contains(" => ")).unwrap();
        let found = devices.iter().map(|device| {
            let (mut column, mut cells) = (device.zeroed(2).unwrap(), device.zeroed(1).unwrap());
            let error = device.launch::<fails>(1, (column.view_mut(), cells.view_mut(), case, 3));
            error.unwrap_err().failure().clone()
        });
        let found: Vec<_> = found.collect();
        for failure in &found {
            let (
                Failure::Check { message, file, line, .. },
                Failure::Check { message: native, .. },
            ) = (failure, &found[0])
            else {
                panic!("{failure}")
            };
            // `core` adds its bounds to the message of `clamp`.
            let agrees = if case == 16 { native.starts_with(message) } else { native == message };
            if !agrees || file != file!() || !(arm..=end).contains(&(*line as usize)) {
                wrong += &format!("\ncase {case}: {failure}\n  natively {}", found[0]);
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

fn unmarked(x: u32) -> String {
    x.to_string()
}

#[gpu_hd]
fn beyond_a_device(x: u32) -> u32 {
    let (hit, many) = (Hit { charge: 1.0 }, [x; 14]);
    assert!(x == 0, "{} {hit:?} {many:?} {x:0$} {x}", unmarked(x).len());
    x
}

#[test]
fn what_a_device_cannot_show_stays_a_placeholder() {
    for device in &every_kind(DeviceOptions::new())[1..] {
        let text = failure(map!(device, beyond_a_device, &[0, 4]));
        assert!(
            text.starts_with("item 1: ") && text.ends_with(": {} {hit:?} {many:?} {x:0$} 4"),
            "{text}"
        );
    }
}

#[kernel]
fn count_up(_: Item, segment: &mut [u32]) {
    segment.fill(1);
}

#[test]
fn a_check_that_no_line_asks_for_has_that_of_the_kernel() {
    for device in every_kind(DeviceOptions::new()) {
        let (mut values, offsets) = (device.zeroed(9).unwrap(), device.upload(&[0, 6, 3]).unwrap());
        let segments = values.view_mut().segments(offsets.view());
        let text = failure(device.launch::<count_up>(2, (segments,)));
        assert!(!text.contains("kernels-core") && text.ends_with("end of the buffer"), "{text}");
    }
}
