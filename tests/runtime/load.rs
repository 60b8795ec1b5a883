//! Many threads, and many launches.

use crate::kernels::{add, gather};
use crate::spy::Spy;
use crate::support::assert_works;
use isokern::Device;
use isokern_test_support::{all_devices, options};
use std::sync::atomic::Ordering::SeqCst;
use std::thread;

fn work_as(thread: u32, device: &Device) {
    let len = 100 + 2500 * (thread as usize % 2) * (thread as usize);
    let (mut queue, table) = (device.queue().unwrap(), device.upload(&[thread]).unwrap());
    for round in 0..4 {
        // One thread's failure must not show in another's launch of the same kernel.
        let fails = (thread + round).is_multiple_of(5);
        let indices = device.upload(&vec![u32::from(fails); len]).unwrap();
        let mut values = device.zeroed(len).unwrap();
        let outcome =
            device.launch::<gather>(len, (values.view_mut(), indices.view(), table.view()));
        assert_eq!(outcome.is_err(), fails, "{outcome:?}");
        queue.launch::<add>(len, (values.view_mut(), round)).unwrap();
        assert!(fails || values.to_vec().unwrap() == vec![thread + round; len]);
    }
}

#[test]
fn sixteen_threads_share_a_device() {
    for device in all_devices(&options()) {
        thread::scope(|scope| {
            for thread in 0..16 {
                let device = &device;
                scope.spawn(move || work_as(thread, device));
            }
        });
        assert_eq!(device.memory_use().used, 0);
    }
}

#[test]
fn threads_that_need_one_kernel_compile_it_once() {
    let Some((device, spy)) = Spy::default().open(&options()) else { return };
    thread::scope(|scope| (0..16).for_each(|_| _ = scope.spawn(|| assert_works(&device))));
    assert_eq!(spy.compilations.load(SeqCst), 1);
}

#[cfg(target_os = "linux")]
mod flat_memory {
    use super::*;
    use isokern_test_support::{TestDevice, cpu};
    use isokern_test_support::{is_child, rerun_in_child};

    fn resident_kibibytes() -> usize {
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
        line.trim().trim_end_matches(" kB").parse().unwrap()
    }

    /// Every other launch is queued, and each has a new buffer.
    fn assert_flat(device: &Device, launches: u32) {
        let (mut queue, mut total) = (device.queue().unwrap(), device.zeroed(1).unwrap());
        let mut run = |launches| {
            for _ in 0..launches / 2 {
                device.launch::<add>(1, (device.zeroed(1).unwrap().view_mut(), 1)).unwrap();
                queue.launch::<add>(1, (total.view_mut(), 2)).unwrap();
            }
            queue.finish().unwrap();
            resident_kibibytes()
        };
        let (before, after) = (run(launches / 10), run(launches));
        // A full queue takes about half of this; the smallest leak would take 16 bytes a launch.
        assert!(after < before + 1024, "{device:?} grew from {before} to {after} KiB");
        assert_eq!(total.to_vec().unwrap(), [launches + launches / 10]);
    }

    /// The other devices get a tenth as many, since each of their launches takes longer.
    #[test]
    fn over_a_million_launches() {
        if !is_child() {
            rerun_in_child(&[]);
            return;
        }
        let options = options().block_size(1);
        assert_flat(&cpu(&options), 1_000_000);
        TestDevice::Emulated(isokern_emulator::Machine::CUDA)
            .open(&options)
            .inspect(|device| assert_flat(device, 100_000));
        TestDevice::OpenCl.open(&options).inspect(|device| assert_flat(device, 100_000));
    }
}
