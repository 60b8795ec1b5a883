//! The CPU backend on a host program's threads and memory. `backend-tests` has borrowed streams.

use crate::kernels::{add, gather, number};
use crate::support::assert_works;
use isokern::algorithms::sort;
use isokern::{Buffer, Device, Error, Failure, ThreadPool};
use isokern_test_support::{TestDevice, cpu, failure, is_child, options, rerun_in_child};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::{fs, ptr, thread};

type Task<'a> = &'a (dyn Fn(usize) + Sync);

/// Three threads, which run tasks as the function does.
struct Pool<F>(F);

impl<F: Fn(usize, Task<'_>) + Send + Sync> ThreadPool for Pool<F> {
    fn threads(&self) -> usize {
        3
    }

    fn run(&self, count: usize, task: Task<'_>) {
        self.0(count, task);
    }
}

fn on_pool(run: impl Fn(usize, Task<'_>) + Send + Sync + 'static) -> Device {
    Device::on_thread_pool(Pool(run), &options()).unwrap()
}

const LEN: usize = 300_000;

fn assert_counts(device: &Device) {
    let mut values = device.zeroed(LEN).unwrap();
    device.launch::<number>(LEN, (values.view_mut(),)).unwrap();
    device.launch::<add>(LEN, (values.view_mut(), 1)).unwrap();
    assert!(values.to_vec().unwrap().into_iter().eq(1..=LEN as u32));
}

#[cfg(target_os = "linux")]
#[test]
fn no_thread_is_started() {
    if !is_child() {
        rerun_in_child(&[]);
        return;
    }
    let threads = || fs::read_dir("/proc/self/task").unwrap().count();
    let (before, calls) = (threads(), Arc::new(AtomicUsize::new(0)));
    let counted = Arc::clone(&calls);
    let device = on_pool(move |count, task| {
        counted.fetch_add(1, SeqCst);
        (0..count).for_each(task);
        assert_eq!((count, threads()), (3, before));
    });
    assert_counts(&device);
    assert_eq!(calls.load(SeqCst), 2);
    sort(&device, &mut device.zeroed::<u32>(LEN).unwrap()).unwrap();
    let (mut queue, mut values) = (device.queue().unwrap(), device.zeroed(LEN).unwrap());
    assert!(queue.launch::<number>(LEN, (values.view_mut(),)).unwrap().is_done());
    assert_eq!(threads(), before);

    let _ordinary = cpu(&options().threads(3));
    assert_eq!(threads(), before + 2, "the count would show a thread");
}

#[test]
fn the_hosts_threads_do_the_work_and_a_failure_is_the_launchs() {
    let device = on_pool(|count, task| {
        thread::scope(|scope| (0..count).for_each(|index| drop(scope.spawn(move || task(index)))));
    });
    assert_counts(&device);
    let (mut values, indices) = (device.zeroed(LEN).unwrap(), device.zeroed(LEN).unwrap());
    let no_table = indices.view().get(0..0).unwrap();
    let error = device.launch::<gather>(LEN, (values.view_mut(), indices.view(), no_table));
    assert!(matches!(error.unwrap_err().failure(), Failure::Check { .. }));
    assert_eq!(device.finish(), Ok(()));
    assert_works(&device);
}

#[test]
fn a_pool_that_skips_or_repeats_tasks_changes_no_result() {
    assert_counts(&on_pool(|_, _| {}));
    assert_counts(&on_pool(|_, task| [2, 2, usize::MAX].into_iter().for_each(task)));
}

fn borrow(device: &Device, memory: *mut u32, len: usize) -> Result<Buffer<u32>, Error> {
    // SAFETY: the tests use only buffers over arrays that outlive them.
    unsafe { device.borrow_memory(memory.cast(), len) }
}

#[test]
fn borrowed_memory_is_used_in_place_and_checked() {
    let (device, mut values) = (cpu(&options()), vec![1, 2, 3]);
    let start = values.as_mut_ptr();
    let mut buffer = borrow(&device, start, 2).unwrap();
    device.launch::<add>(2, (buffer.view_mut(), 10)).unwrap();
    drop(buffer);
    assert_eq!((&values[..], device.memory_use().peak), (&[11, 12, 3][..], 0));

    let refusal =
        |memory, len| failure(borrow(&device, memory, len)).replace("the borrowed memory ", "");
    assert_eq!(refusal(ptr::null_mut(), 1), "is null");
    assert_eq!(refusal(start.wrapping_byte_add(1), 1), "does not start at a multiple of 4 bytes");
    assert!(refusal(start, usize::MAX / 4).starts_with("is too short for "));
    assert!(borrow(&device, ptr::null_mut(), 0).unwrap().is_empty());

    // SAFETY: the call is refused before it looks at the stream.
    let refusal = failure(unsafe { device.with_stream(ptr::null_mut()) });
    assert_eq!(refusal, "only a device that was opened on a stream can have another");
    if let Some(emulator) = TestDevice::Emulated(isokern_emulator::Machine::CUDA).open(&options()) {
        assert_eq!(failure(borrow(&emulator, start, 1)), "this device cannot borrow memory");
    }
}
