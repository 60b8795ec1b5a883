use crate::support::{devices, source};
use isokern::prelude::*;
use isokern::{PerItem, Target};
use isokern_test_support::failure;

/// Only the first warp calls the warp functions, in a loop, and each lane writes what it got.
#[kernel(unsafe(threads))]
fn first_warp(thread: Thread, out: &mut [[i64; 3]; 64]) {
    if thread.warp_index() == 0 {
        let mut rotated = -(thread.lane() as f64);
        for _ in 0..3 {
            let next = thread.lane() + 1;
            rotated = thread.shuffle(rotated, if next == thread.lane_count() { 0 } else { next });
        }
        let votes = thread.ballot(thread.lane() % 3 == 1) as i64;
        let digits = thread.warp_scan(thread.lane() as i32, |earlier, _| earlier);
        let own = thread.shuffle(thread.lane() as i64, 64);
        out[thread.lane() % 64] = [rotated as i64, votes, i64::from(digits) + own];
    }
}

#[test]
fn lanes_exchange_values() {
    for block_size in [5, 70] {
        for device in devices(block_size) {
            let lanes = i64::from(block_size.min(device.info().warp_width.max(32)));
            let votes: i64 = (1..lanes).step_by(3).map(|lane| 1 << lane).sum();
            let row = |lane: i64| {
                if lane < lanes { [-((lane + 3) % lanes), votes, lane] } else { [0; 3] }
            };
            let mut out = device.zeroed(1).unwrap();
            device.launch::<first_warp>(1, (out.view_mut(),)).unwrap();
            assert_eq!(
                out.to_vec().unwrap()[0][..],
                (0..64).map(row).collect::<Vec<_>>(),
                "{device:?}"
            );
        }
    }
}

#[kernel(unsafe(threads))]
fn some_vote(thread: Thread, out: &mut u64) {
    if *out == 0 {
        *out = thread.ballot(true);
    }
}

#[test]
fn a_kernel_that_cannot_fail_is_printed_as_written() {
    let text = source::<some_vote>(Target::Cuda);
    assert!(text.contains("__ballot_sync") && !text.contains("skip"), "{text}");
}

/// The others would wait for ever for what the failed thread should have written.
#[kernel(unsafe(threads))]
fn one_fails(thread: Thread, #[shared] done: &mut u32, out: &mut u32, culprit: usize) {
    assert!(thread.index() != culprit, "the culprit");
    while thread.ballot(true).count_ones() as usize != thread.lane_count() {}
    loop {
        thread.barrier();
        if thread.index() == 33 {
            *done = 1;
        }
        thread.barrier();
        if *done == 1 {
            break;
        }
    }
    if thread.index() == 0 {
        *out = 7;
    }
}

#[test]
fn a_failed_thread_stops_the_others() {
    for device in devices(40) {
        let mut out = device.zeroed(1).unwrap();
        let message = failure(device.launch::<one_fails>(1, (out.view_mut(), 33)));
        assert!(message.ends_with("the culprit"), "{message} on {device:?}");
        assert_eq!(out.to_vec().unwrap(), [0]);
        device.launch::<one_fails>(1, (out.view_mut(), 40)).unwrap();
        assert_eq!(out.to_vec().unwrap(), [7]);
    }
}

#[kernel]
fn reverse(block: Block, values: &mut [u32]) {
    let len = values.len();
    let mut held = PerItem::<u32, 1000>::new(block, len, 5);
    block.for_each_mut(&mut held, |i, own| *own += values[len - 1 - i]);
    block.for_each_mut((values, &mut held), |_, (value, own)| *value = *own);
}

#[test]
fn per_item_state_lasts_between_phases() {
    let cpu =
        Device::open_with("cpu", &isokern::DeviceOptions::new().keep_failed_outputs()).unwrap();
    for device in [1, 48, 256].into_iter().flat_map(devices).chain([cpu]) {
        let mut values = device.upload(&(0..1001).collect::<Vec<u32>>()).unwrap();
        let message = failure(device.launch::<reverse>(1, (values.view_mut().chunks(1001),)));
        assert!(
            message.ends_with("the length of a `PerItem` exceeds its capacity: 1001 > 1000"),
            "{message}"
        );
        device.launch::<reverse>(2, (values.view_mut().chunks(1000),)).unwrap();
        let expected: Vec<u32> = (5..1005).rev().chain([1005]).collect();
        assert_eq!(values.to_vec().unwrap(), expected, "{device:?}");
    }
}

#[test]
fn per_item_state_stays_in_registers() {
    let program = isokern::KernelHandle::of::<reverse>().program(Target::Cuda, "sm_90").unwrap();
    let source =
        isokern_runtime::Source { text: &program.text, entry: &program.entry, fast_math: false };
    let compiled = isokern_backend_cuda::compile(source, "sm_90");
    let Some(compiled) = isokern_test_support::or_skip("NVRTC", compiled) else { return };
    assert!(!compiled.ptx.contains(".local"), "{}", program.text);
}

/// AMD's OpenCL gives a kernel 256 threads unless it asks for more, and keeps a `volatile` local in
/// memory.
#[test]
fn opencl_for_a_gpu_states_its_block_size_and_hides_no_value() {
    let text = source::<reverse>(Target::OpenCl);
    assert!(text.contains("__attribute__((reqd_work_group_size(256, 1, 1)))"), "{text}");
    assert!(!text.contains("volatile u32 "), "{text}");
}
