//! Queues and borrowed streams on the STAND-IN drivers, which count every call that could wait.

use crate::printed::{UNLUCKY, affine, assert_unlucky, checked_affine, options};
use crate::vendor::{CUDA, HIP, Vendor};
use isokern::{Buffer, Device, KernelHandle, Target};
use isokern_test_support::failure;
use std::ffi::{c_int, c_void};

type Handle = *mut c_void;

/// The part of a host program.
impl Vendor {
    fn host_stream(&self, device: c_int) -> Handle {
        // SAFETY: that is the function's type.
        unsafe { self.function::<extern "C" fn(c_int) -> Handle>("stand_in_host_stream")(device) }
    }

    fn host_memory(&self, words: [u32; 3]) -> Handle {
        self.host_memory_on(1, words)
    }

    fn host_memory_on(&self, device: c_int, words: [u32; 3]) -> Handle {
        type Allocate = extern "C" fn(c_int, &[u32; 3], usize) -> Handle;
        // SAFETY: that is the function's type.
        unsafe { self.function::<Allocate>("stand_in_host_memory")(device, &words, 12) }
    }

    fn peek(&self, memory: Handle) -> [u32; 3] {
        let mut words = [0; 3];
        type Peek = extern "C" fn(&mut [u32; 3], Handle, usize);
        // SAFETY: that is the function's type, and the memory has that size.
        unsafe {
            self.function::<Peek>("stand_in_peek")(&mut words, memory, size_of::<[u32; 3]>())
        };
        words
    }

    fn host_waits(&self, stream: Handle) {
        // SAFETY: that is the function's type.
        unsafe { self.function::<extern "C" fn(Handle)>("stand_in_host_waits")(stream) }
    }

    fn waits_in(&self, work: impl FnOnce()) -> c_int {
        let before = self.ask("stand_in_waits");
        work();
        self.ask("stand_in_waits") - before
    }
}

fn borrow(device: &Device, memory: Handle, len: usize) -> Result<Buffer<u32>, isokern::Error> {
    // SAFETY: the stand-in never frees the host's memory, and aborts if isokern does.
    unsafe { device.borrow_memory(memory, len) }
}

fn a_guest_only_enqueues(vendor: &Vendor) {
    let (stream, host_device) = (vendor.host_stream(1), vendor.ask("stand_in_current_device"));
    // SAFETY: the stand-in's streams live for ever.
    let device = unsafe { Device::on_stream(vendor.target, stream, &options()) }.unwrap();
    assert_eq!(device.info().index, 1);
    let kernels = [KernelHandle::of::<affine>(), KernelHandle::of::<checked_affine>()];
    assert_eq!(vendor.waits_in(|| device.preload(&kernels).unwrap()), 2, "one for each module");

    let (input, output) = (vendor.host_memory([1, 2, 3]), vendor.host_memory([0; 3]));
    let enqueue = |device: &Device| {
        let (input, mut output) = (borrow(device, input, 3)?, borrow(device, output, 3)?);
        for offset in 0..2000 {
            let mut between = device.zeroed(3)?;
            device.launch::<checked_affine>(3, (10, 0, between.view_mut(), input.view()))?;
            device.launch::<affine>(3, (1, offset, output.view_mut(), between.view()))?;
        }
        device.trim();
        Ok::<_, isokern::Error>(())
    };
    assert_eq!(vendor.waits_in(|| enqueue(&device).unwrap()), 0);
    assert_eq!(vendor.peek(output), [0; 3]);
    vendor.host_waits(stream);
    assert_eq!(vendor.peek(output), [2009, 2019, 2029]);
    device.finish().unwrap();

    let other_stream = vendor.host_stream(1);
    // SAFETY: as above.
    let beside = unsafe { device.with_stream(other_stream) }.unwrap();
    assert_eq!(vendor.waits_in(|| enqueue(&beside).unwrap()), 0, "its modules are loaded");
    collects_failures(vendor, &device);
    a_guests_queue_is_the_stream(vendor, &device, stream);
    refuses_what_it_cannot_borrow(vendor, &device, input);

    drop((device, beside));
    [stream, other_stream].into_iter().for_each(|stream| vendor.host_waits(stream));
    assert_eq!(vendor.ask("stand_in_live_objects"), 0);
    assert_eq!(vendor.ask("stand_in_current_device"), host_device);
}

fn collects_failures(vendor: &Vendor, device: &Device) {
    let [good, bad] =
        [1, UNLUCKY].map(|it| borrow(device, vendor.host_memory([it; 3]), 3).unwrap());
    let mut output = device.zeroed(3).unwrap();
    let mut behind = borrow(device, vendor.host_memory([0; 3]), 3).unwrap();
    // The last is past the launches that have an entry to themselves.
    for place in [0, 70, 1500] {
        for step in 0..=place + 1 {
            let input = if step == place { &bad } else { &good };
            device.launch::<checked_affine>(3, (2, 0, output.view_mut(), input.view())).unwrap();
        }
        device.launch::<affine>(3, (1, 1, behind.view_mut(), good.view())).unwrap();
        assert_unlucky(if place == 0 { output.to_vec().map(drop) } else { device.finish() });
        assert_unlucky(output.to_vec());
        assert_eq!(behind.to_vec().unwrap(), [0; 3], "nothing runs behind a failure");
    }
    device.launch::<checked_affine>(3, (2, 0, output.view_mut(), good.view())).unwrap();
    assert_eq!(output.to_vec().unwrap(), [2; 3]);
}

fn a_guests_queue_is_the_stream(vendor: &Vendor, device: &Device, stream: Handle) {
    let (memory, mut queue) = (vendor.host_memory([1, 2, 5]), device.queue().unwrap());
    let (mut values, mut other) = (borrow(device, memory, 3).unwrap(), device.zeroed(3).unwrap());
    let waits = vendor.ask("stand_in_waits");
    let first = queue.launch::<checked_affine>(3, (2, 3, other.view_mut(), values.view())).unwrap();
    queue.after(&first);
    let last = queue.launch::<checked_affine>(3, (1, 0, values.view_mut(), other.view())).unwrap();
    assert_eq!((last.is_done(), vendor.ask("stand_in_waits")), (false, waits));
    assert!(vendor.target != Target::Hip || vendor.ask("hipGetLastError") == 0);

    vendor.host_waits(stream);
    assert_eq!((last.is_done(), vendor.peek(memory)), (true, [5, 7, 5]));
    assert_unlucky(last.wait());
    let unlucky = borrow(device, vendor.host_memory([UNLUCKY; 3]), 3).unwrap();
    queue.launch::<checked_affine>(3, (1, 0, values.view_mut(), unlucky.view())).unwrap();
    assert_unlucky(queue.download(values.view(), device.pinned(3).unwrap()).unwrap().wait());
    queue.launch::<checked_affine>(3, (1, 0, values.view_mut(), unlucky.view())).unwrap();
    assert_unlucky(queue.finish());
}

fn refuses_what_it_cannot_borrow(vendor: &Vendor, device: &Device, memory: Handle) {
    let refusal =
        |memory, len| failure(borrow(device, memory, len)).replace("the borrowed memory ", "");
    assert_eq!(refusal(memory, 4), "is too short for 4 elements of 4 bytes");
    assert_eq!(refusal(memory.wrapping_byte_add(8), 2), "is too short for 2 elements of 4 bytes");
    assert_eq!(refusal(memory.wrapping_byte_add(2), 1), "does not start at a multiple of 4 bytes");
    assert!(refusal((&raw mut *Box::new(0_u32)).cast(), 1).starts_with("is unknown to "));
    assert_eq!(refusal(vendor.host_memory_on(0, [0; 3]), 1), "belongs to another device");
    assert_eq!(borrow(device, memory.wrapping_byte_add(4), 2).unwrap().to_vec().unwrap(), [2, 3]);

    let mut output = device.zeroed(1).unwrap();
    // SAFETY: the bytes are there, and the offset of 0 in their buffer is aligned.
    let launched = unsafe {
        let bytes = device.borrow_memory::<u8>(memory.wrapping_byte_add(1), 4).unwrap();
        device.launch::<affine>(1, (1, 0, output.view_mut(), bytes.view().overlay(1)))
    };
    assert!(failure(launched).ends_with("it does not start at a multiple of 4 bytes"));

    // SAFETY: each is a stream.
    let beside = |stream| failure(unsafe { device.with_stream(stream) });
    assert!(beside(vendor.host_stream(0)).starts_with("the stream belongs to another "));
    assert!(beside(std::ptr::without_provenance_mut(2)).contains("StreamPerThread is another"));
}

fn a_queue_keeps_its_stream_full(vendor: &Vendor) {
    let device = Device::open_with(vendor.target.name(), &options()).unwrap();
    let mut queue = device.queue().unwrap();
    let [mut even, mut odd] = [0, 0].map(|it| device.upload(&[it]).unwrap());
    let mut outputs = [(); 50].map(|()| device.zeroed(1).unwrap());
    queue.launch::<affine>(1, (1, 0, odd.view_mut(), even.view())).unwrap();
    queue.launch::<checked_affine>(1, (1, 0, even.view_mut(), odd.view())).unwrap();
    queue.finish().unwrap();

    let mut waits_for = |submit: &mut dyn FnMut(&mut isokern::Queue)| {
        vendor.waits_in(|| {
            vendor.ask("stand_in_toggle_hold");
            submit(&mut queue);
            vendor.ask("stand_in_toggle_hold");
            queue.finish().unwrap();
        })
    };
    let chained = waits_for(&mut |queue| {
        for _ in 0..25 {
            queue.launch::<checked_affine>(1, (1, 2, odd.view_mut(), even.view())).unwrap();
            queue.launch::<affine>(1, (1, 0, even.view_mut(), odd.view())).unwrap();
        }
    });
    let independent = waits_for(&mut |queue| {
        for output in &mut outputs {
            queue.launch::<checked_affine>(1, (2, 0, output.view_mut(), even.view())).unwrap();
        }
    });
    assert_eq!((chained, independent), (1, 1));
    assert!(outputs.iter().all(|output| output.to_vec().unwrap() == [100]));

    let bad = device.upload(&[UNLUCKY]).unwrap();
    let [before, spoiled, derived, after, ..] = &mut outputs;
    vendor.ask("stand_in_toggle_hold");
    let mut launch = |output: &mut Buffer<u32>, input: &Buffer<u32>| {
        queue.launch::<checked_affine>(1, (3, 0, output.view_mut(), input.view())).unwrap()
    };
    let events = [
        launch(before, &even),
        launch(spoiled, &bad),
        launch(after, &even),
        launch(derived, spoiled),
    ];
    vendor.ask("stand_in_toggle_hold");
    assert_unlucky(events[3].wait());
    assert_eq!(events.map(|event| event.wait().is_ok()), [true, false, true, false]);
    assert_eq!(after.to_vec().unwrap(), [150]);
    copies_and_fills_take_no_wait_of_their_own(vendor, &device);

    drop((queue, device, even, odd, outputs, bad));
    assert_eq!(vendor.ask("stand_in_live_objects"), 0);
}

fn copies_and_fills_take_no_wait_of_their_own(vendor: &Vendor, device: &Device) {
    // Each half of a stage is used more than once, and the last piece is short.
    let many = Vec::from_iter((0..2_500_000).map(|it| 2 * it));
    let [mut given, taken] = [(); 2].map(|()| device.pinned(many.len()).unwrap());
    given.copy_from_slice(&many);
    let filled = vendor.ask("stand_in_filled_bytes");
    assert!(device.upload(&many).unwrap().to_vec().unwrap() == many);

    let [mut input, mut output] = [(); 2].map(|()| device.zeroed(many.len()).unwrap());
    let mut results = None;
    let waits = vendor.waits_in(|| {
        let download = device.job(|queue| {
            drop(queue.upload(given, input.view_mut())?);
            queue.launch::<checked_affine>(many.len(), (1, 1, output.view_mut(), input.view()))?;
            queue.download(output.view(), taken)
        });
        results = Some(download.unwrap().wait().unwrap());
    });
    assert_eq!(waits, 1);
    assert!(results.unwrap().iter().zip(&many).all(|(found, given)| *found == given + 1));
    let filled = (vendor.ask("stand_in_filled_bytes") - filled) as usize;
    assert_eq!(filled / size_of_val(&many[..]), 1, "only the kernel's output is cleared");
}

#[test]
fn a_cuda_guest_only_enqueues() {
    CUDA.with_stand_in(&[], a_guest_only_enqueues);
}

#[test]
fn a_hip_guest_only_enqueues() {
    HIP.with_stand_in(&[], a_guest_only_enqueues);
}

#[test]
fn a_cuda_queue_keeps_its_stream_full() {
    CUDA.with_stand_in(&[], a_queue_keeps_its_stream_full);
}

#[test]
fn a_hip_queue_keeps_its_stream_full() {
    HIP.with_stand_in(&[], a_queue_keeps_its_stream_full);
}

#[test]
fn hips_legacy_stream_is_the_null_stream() {
    HIP.with_stand_in(&[("STAND_IN_LENDS_NULL_STREAM", "1")], |_| {
        let legacy = std::ptr::without_provenance_mut(1);
        // SAFETY: that stream lives for ever.
        let device = unsafe { Device::on_stream(Target::Hip, legacy, &options()) }.unwrap();
        assert_eq!(device.upload(&[7]).unwrap().to_vec().unwrap(), [7]);
    });
}

/// The stacks of all the stand-in's threads take all but 64 KiB of its memory.
#[test]
fn a_large_stack_is_reserved_when_its_kernel_is_loaded() {
    CUDA.with_stand_in(&[("STAND_IN_STACK", "65532")], |vendor| {
        let device = Device::open_with("cuda", &options()).unwrap();
        let (kernels, large) = ([KernelHandle::of::<affine>()], device.zeroed::<u8>(1 << 20));
        let expected = "out of memory while allocating 1073676288 bytes";
        assert_eq!(failure(device.preload(&kernels)), expected);
        drop(large);
        device.preload(&kernels).unwrap();
        assert_eq!(device.memory_use().spare, 0);

        let (input, mut output) = (device.upload(&[1]).unwrap(), device.zeroed(1).unwrap());
        device.launch::<affine>(1, (2, 3, output.view_mut(), input.view())).unwrap();
        assert_eq!((output.to_vec().unwrap(), vendor.ask("stand_in_launches")), (vec![5], 1));
    });
}
