//! Large locals work, or give `Failure::Limit`, whichever thread launches.

use crate::support::every_kind;
use isokern::prelude::*;
use isokern::{DeviceOptions, Error, Failure, ThreadPool};
use std::thread;

#[gpu_hd]
fn marked<const N: usize>(at: usize) -> [u32; N] {
    let mut table = [0; N];
    table[at] = 7;
    table
}

#[gpu_hd]
#[inline(never)]
fn by_value<const N: usize>(mut table: [u32; N], at: usize) -> [u32; N] {
    table[at + 1] += 1;
    table
}

#[gpu_hd]
fn copies<const N: usize>(at: usize) -> u32 {
    let table = by_value(marked::<N>(at), at);
    let sum = move |i: usize| table[i] + table[i + 1];
    sum(at)
}

#[kernel]
fn in_blocks<const N: usize>(block: Block, out: &mut [u32; 64]) {
    let table = marked::<N>(block.index());
    block.for_each_mut(&mut *out, |i, element| *element = table[i]);
    block.for_each_mut(out, |i, element| *element += table[i + 1]);
}

fn on_a_small_stack(work: impl FnOnce() + Send) {
    let small = thread::Builder::new().stack_size(128 << 10);
    thread::scope(|scope| small.spawn_scoped(scope, work).unwrap().join().unwrap());
}

fn is_limit<T>(result: &Result<T, Error>) -> bool {
    matches!(result, Err(error) if matches!(error.failure(), Failure::Limit { .. }))
}

#[test]
fn moderate_locals_work_everywhere() {
    for device in every_kind(DeviceOptions::new()) {
        let (copied, mut out) = (map!(device, copies::<8192>, &[3, 99]), device.zeroed(2).unwrap());
        let launched = device.launch::<in_blocks<49152>>(2, (out.view_mut(),));
        // The hardware gives a thread less than 128 KiB.
        if device.info().backend == "hip-simulated" {
            assert!(is_limit(&launched), "{launched:?}");
            assert_eq!(map!(device, copies::<4096>, &[3, 99]).unwrap(), [8, 8]);
            continue;
        }
        assert_eq!(copied.unwrap(), [8, 8], "{device:?}");
        launched.unwrap();
        assert_eq!(out.to_vec().unwrap()[1][..3], [7, 7, 0], "{device:?}");
    }
}

#[test]
fn larger_ones_work_or_are_refused() {
    for device in every_kind(DeviceOptions::new()) {
        for result in
            [map!(device, copies::<{ 1 << 17 }>, &[3]), map!(device, copies::<{ 3 << 20 }>, &[3])]
        {
            if device.info().backend == "cpu" || !is_limit(&result) {
                assert_eq!(result.unwrap(), [8], "{device:?}");
            }
        }
        assert!(is_limit(&map!(device, copies::<{ 1 << 32 }>, &[3])), "{device:?}");
    }
}

struct SmallThreads;

impl ThreadPool for SmallThreads {
    fn threads(&self) -> usize {
        2
    }

    fn run(&self, count: usize, task: &(dyn Fn(usize) + Sync)) {
        (0..count).for_each(|index| on_a_small_stack(|| task(index)));
    }
}

#[kernel]
fn three_megabytes(_: Item, value: &mut u32) {
    *value = copies::<750_000>(*value as usize);
}

#[test]
fn the_stack_of_the_calling_thread_does_not_matter() {
    let guest = Device::on_thread_pool(SmallThreads, &DeviceOptions::new()).unwrap();
    for device in [Device::open("cpu").unwrap(), guest] {
        on_a_small_stack(|| {
            let mut values = device.zeroed(4).unwrap();
            device.launch::<three_megabytes>(4, (values.view_mut(),)).unwrap();
            let mut queue = device.queue().unwrap();
            queue.launch::<three_megabytes>(4, (values.view_mut(),)).unwrap();
            assert_eq!(values.to_vec().unwrap(), [8; 4]);
        });
    }
}
