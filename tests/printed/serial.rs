//! What OpenCL on a processor is given: blocks of one thread.

use crate::support::{devices, serial_source};
use isokern::prelude::*;
use isokern_test_support::failure;

#[kernel]
fn strided(item: Item, out: &mut u32, values: &[u32], start: usize) {
    *out = values[start.wrapping_add(item.index().wrapping_mul(3))];
}

#[test]
fn a_loop_over_items_has_a_copy_without_checks() {
    let text = serial_source::<strided>();
    let loops: Vec<_> = text.split("for (u64 step").skip(1).collect();
    let checks: Vec<_> = loops.iter().map(|rest| rest.contains("goto report")).collect();
    assert_eq!(checks, [false, true], "{text}");
}

/// Enough items that each thread has several, on any machine.
#[test]
fn a_hoisted_check_fails_for_the_same_items() {
    const ITEMS: usize = 300_001;
    let values: Vec<u32> = (1..=3 * ITEMS as u32).collect();
    let Some(device) = devices(1).into_iter().find(|it| it.info().backend == "opencl") else {
        return;
    };
    let input = device.upload(&values).unwrap();
    for start in [0, 2, 3, 1000, usize::MAX, usize::MAX - 1000, 1 << 63] {
        let mut out = device.zeroed(ITEMS).unwrap();
        let outcome = device.launch::<strided>(ITEMS, (out.view_mut(), input.view(), start));
        let value = |item: usize| values.get(start.wrapping_add(3 * item)).copied();
        let expected: Vec<_> = (0..ITEMS).map_while(value).collect();
        assert!(out.to_vec().unwrap().starts_with(&expected), "from {start}");
        match start {
            0..=2 => outcome.unwrap(),
            _ => assert!(failure(outcome).starts_with(&format!("item {}: ", expected.len()))),
        }
    }
}

#[kernel]
fn short_and_long(_: Item, out: &mut f32, values: &[f32; 100]) {
    for row in 0..25 {
        for column in 0..4 {
            *out += values[4 * row + column];
        }
    }
}

#[test]
fn only_short_loops_are_unrolled() {
    let text = serial_source::<short_and_long>();
    let unrolled = text.split("#pragma unroll\n").skip(1).filter_map(|rest| rest.lines().next());
    assert!(unrolled.map(str::trim).eq(["while (column < 4ul) {"]), "{text}");
}

#[kernel]
fn sixteen_sums(_: Item, sums: &mut [f32; 16], values: &[f32; 16]) {
    for lane in 0..16 {
        sums[lane] += values[lane];
    }
}

#[test]
fn only_a_loop_that_fills_them_asks_for_wide_vectors() {
    let texts = [serial_source::<sixteen_sums>(), serial_source::<short_and_long>()];
    assert_eq!(texts.map(|text| text.contains("tune=")), [true, false]);
}

#[test]
fn a_kernel_and_its_host_agree_on_what_runs_a_block() {
    #[kernel]
    fn ask(block: Block, answer: &mut bool) {
        // SAFETY: this test wants to see the difference.
        *answer = unsafe { block.is_single_thread() };
    }

    for device in crate::support::every_kind(isokern::DeviceOptions::new()) {
        let answer = device.collect(1, |answer| device.launch::<ask>(1, (answer,))).unwrap();
        assert_eq!(answer, [device.info().blocks != isokern::Blocks::ManyThreads], "{device:?}");
    }
}
