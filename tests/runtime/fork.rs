//! A forked child gets errors from what its parent opened, and can open the CPU anew.

#![cfg(unix)]

use crate::kernels::add;
use isokern::Device;
use isokern_test_support::{all_devices, cpu, failure, is_child, options, rerun_in_child};
use std::panic::{AssertUnwindSafe, catch_unwind};

unsafe extern "C" {
    fn fork() -> i32;
    fn waitpid(pid: i32, status: *mut i32, options: i32) -> i32;
    safe fn alarm(seconds: u32) -> u32;
    safe fn _exit(code: i32) -> !;
}

/// Gives `state` back to the parent.
fn in_fork<T>(state: T, test: impl FnOnce(T)) -> T {
    // SAFETY: no other test runs in this process, and the child never returns.
    let child = unsafe { fork() };
    if child == 0 {
        alarm(60);
        _exit(catch_unwind(AssertUnwindSafe(|| test(state))).is_err().into());
    }
    let mut status = -1;
    // SAFETY: the status is a live integer.
    unsafe { waitpid(child, &raw mut status, 0) };
    assert_eq!(status, 0);
    state
}

#[test]
fn a_child_neither_hangs_nor_harms_its_parent() {
    const LEN: usize = 100_000;
    if !is_child() {
        rerun_in_child(&[]);
        return;
    }
    for device in all_devices(&options()) {
        let (mut values, mut queue) = (device.zeroed(LEN).unwrap(), device.queue().unwrap());
        let pinned = device.pinned::<u32>(LEN).unwrap();
        device.launch::<add>(LEN, (values.view_mut(), 1)).unwrap();
        let event = queue.launch::<add>(LEN, (values.view_mut(), 1)).unwrap();

        let state = (device, values, queue, pinned);
        let (_, values, ..) = in_fork(state, |(device, mut values, mut queue, pinned)| {
            queue.after(&event);
            device.trim();
            for text in [
                failure(device.launch::<add>(LEN, (values.view_mut(), 1))),
                failure(queue.launch::<add>(LEN, (values.view_mut(), 1))),
                failure(queue.download(values.view(), pinned)),
                failure(queue.finish()),
                failure(event.wait()),
                failure(values.to_vec()),
                failure(values.write_from(0, &[1])),
                failure(device.zeroed::<u32>(1)),
                failure(device.queue()),
            ] {
                assert!(text.contains("before this process was forked"), "{text}");
            }
            if device.info().backend == "opencl" {
                assert!(failure(Device::open("opencl")).contains("forked"));
            }

            let anew = cpu(&options().threads(3));
            let mut own = anew.zeroed(LEN).unwrap();
            anew.launch::<add>(LEN, (own.view_mut(), 3)).unwrap();
            anew.queue().unwrap().launch::<add>(LEN, (own.view_mut(), 4)).unwrap();
            assert_eq!(own.to_vec().unwrap(), [7; LEN]);
        });
        assert_eq!(values.to_vec().unwrap(), [2; LEN]);
    }
}
