//! `isokern::testing`, as users call it.

use crate::kernels::{gather, number_segments};
use crate::launches::recursive;
use isokern::Error;
use isokern::prelude::*;
use isokern::testing::{Output, assert_identical};
use std::panic::{AssertUnwindSafe, catch_unwind};

fn complaint<O: Output>(work: impl FnMut(&Device) -> Result<O, Error>) -> String {
    let panic = catch_unwind(AssertUnwindSafe(|| assert_identical(work))).err();
    *panic.expect("nothing was found").downcast().unwrap()
}

#[test]
fn a_sound_kernel_passes_on_every_backend() {
    let mut seen = Vec::new();
    let numbers = assert_identical(|device| {
        seen.push(device.info().backend);
        device.collect(5, |view| device.launch::<number_segments>(3, (view.chunks(2),)))
    });
    assert_eq!(numbers, [0, 0, 1, 1, 2]);
    seen.dedup();
    let available = |all: Vec<isokern::BackendStatus>| {
        all.into_iter().filter(|it| it.devices.is_ok()).map(|it| it.name)
    };
    let emulated =
        ["cuda", "hip"].into_iter().filter(|_| isokern_emulator::compiler_version().is_ok());
    let mut expected: Vec<_> = available(isokern::backends()).chain(emulated).collect();
    expected.extend(available(isokern::simulators()));
    expected.dedup();
    assert_eq!(seen, expected);
}

#[kernel(racy_atomics)]
fn take_ticket(_: Item, ticket: &mut u32, counter: Scatter<u32>) {
    *ticket = counter.fetch_add(0, 1);
}

#[test]
fn a_result_that_depends_on_the_schedule_is_explained() {
    let complaint = complaint(|device| {
        let mut counter = device.zeroed(1)?;
        device.collect(10, |view| device.launch::<take_ticket>(10, (view, counter.view_mut())))
    });
    let expected = "FAULT     cpu:0, in reverse order: output[0] is 9 (0x00000009), and the \
                    reference 0 (0x00000000); 10 of 10 elements differ";
    assert!(complaint.contains(expected), "{complaint}");
}

#[test]
fn errors_and_empty_tests_do_not_pass() {
    let failed = complaint(|device| {
        let index = device.upload(&[1])?;
        device.collect(1, |view| device.launch::<gather>(1, (view, index.view(), index.view())))
    });
    assert!(failed.contains("index out of bounds"), "{failed}");
    let empty = complaint(|_| Ok(vec![1]));
    assert!(empty.contains("nothing was compared"), "{empty}");
}

#[test]
fn what_only_the_cpu_can_run_is_found_without_another_device() {
    let complaint = complaint(|device| match device.info().backend {
        "cpu" => device.collect(1, |view| device.launch::<recursive>(1, (view,))),
        _ => Ok(vec![1]),
    });
    assert!(complaint.contains("FAULT     kernel `runtime::launches::recursive`"), "{complaint}");
}

#[kernel(unsafe(threads))]
fn warp_size(thread: Thread, size: &mut usize) {
    if thread.index() == 0 {
        *size = thread.warp_size();
    }
}

#[test]
fn printed_source_is_run_with_no_other_device() {
    if isokern_test_support::or_skip("a C++ compiler", isokern_emulator::compiler_version())
        .is_some()
    {
        let complaint =
            complaint(|device| device.collect(1, |view| device.launch::<warp_size>(1, (view,))));
        let expected = "FAULT     emulated hip, blocks of 33, in reverse order: output[0] is 64";
        assert!(complaint.contains(expected), "{complaint}");
    }
}

#[kernel]
fn large_tile(_: Block, #[shared] tile: &mut [u32; 1 << 15], out: &mut u32) {
    *out = tile[5] + 1;
}

#[test]
fn what_is_too_large_for_an_emulated_gpu_is_skipped_there() {
    let work = |device: &Device| match device.info().backend {
        "opencl" => Ok(vec![1]),
        _ => device.collect(1, |view| device.launch::<large_tile>(1, (view,))),
    };
    assert_eq!(assert_identical(work), [1]);
}
