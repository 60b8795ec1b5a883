//! isokern as the guest of an OpenCL program, executed on the first device.

use crate::printed::{UNLUCKY, assert_unlucky, checked_affine, options};
use isokern::algorithms::{Sum, inclusive_scan};
use isokern::{Buffer, Device, Error, Target};
use isokern_backend_opencl::ocl;
use isokern_test_support::{failure, or_skip};
use ocl::core::{self as cl, MemInfo};
use ocl::{CommandQueueProperties, Context, Event, Queue};

fn host_queue(properties: Option<CommandQueueProperties>) -> Option<Queue> {
    or_skip("a guest of OpenCL", isokern_backend_opencl::devices())?;
    let context = Context::builder().devices(0).build().unwrap();
    Some(Queue::new(&context, context.devices()[0], properties).unwrap())
}

fn host_buffer(queue: &Queue, words: &[u32]) -> ocl::Buffer<u32> {
    ocl::Buffer::builder()
        .queue(queue.clone())
        .len(words.len())
        .copy_host_slice(words)
        .build()
        .unwrap()
}

fn guest(queue: &Queue) -> Result<Device, Error> {
    // SAFETY: each test keeps its queue to the end.
    unsafe { Device::on_stream(Target::OpenCl, queue.as_ptr(), &options()) }
}

fn borrow(device: &Device, buffer: &ocl::Buffer<u32>, len: usize) -> Result<Buffer<u32>, Error> {
    // SAFETY: each test keeps its buffers to the end, and uses them only through the one queue.
    unsafe { device.borrow_memory(buffer.as_core().as_ptr(), len) }
}

#[test]
fn work_goes_behind_the_hosts_and_nothing_waits_for_it() {
    const LEN: usize = 40_000;
    let Some(queue) = host_queue(None) else { return };
    let (input, output) = (host_buffer(&queue, &[0; LEN]), host_buffer(&queue, &[0; LEN]));
    let references =
        || cl::get_mem_object_info(&output, MemInfo::ReferenceCount).unwrap().to_string();
    let (device, references_before) = (guest(&queue).unwrap(), references());

    // Until the gate opens, any wait for the queue would never end.
    let gate = Event::user(&queue.context()).unwrap();
    input.cmd().fill(2, None).ewait(&gate).enq().unwrap();
    {
        let from = borrow(&device, &input, LEN).unwrap();
        let mut to = borrow(&device, &output, LEN).unwrap();
        let arguments = (3, 1, to.view_mut(), from.view());
        assert!(
            !device.queue().unwrap().launch::<checked_affine>(LEN, arguments).unwrap().is_done()
        );
        inclusive_scan(&device, &mut to, Sum).unwrap();
        device.trim();
    }
    gate.set_complete().unwrap();

    let mut sums = vec![0; LEN];
    output.read(&mut sums).enq().unwrap();
    assert!(sums.into_iter().eq((1..=LEN as u32).map(|count| 7 * count)));
    device.finish().unwrap();

    let other_queue = Queue::new(&queue.context(), queue.device(), None).unwrap();
    // SAFETY: the queue outlives the device.
    let beside = unsafe { device.with_stream(other_queue.as_ptr()) }.unwrap();
    let [good, bad] = [1, UNLUCKY].map(|value| beside.upload(&[value]).unwrap());
    let mut to = beside.zeroed(1).unwrap();
    for input in [&good, &bad, &good] {
        beside.launch::<checked_affine>(1, (3, 1, to.view_mut(), input.view())).unwrap();
    }
    device.finish().unwrap();
    assert_unlucky(beside.finish());
    assert_unlucky(to.to_vec());
    beside.launch::<checked_affine>(1, (3, 1, to.view_mut(), good.view())).unwrap();
    assert_eq!(to.to_vec().unwrap(), [4]);

    drop((device, beside, good, bad, to));
    queue.finish().unwrap();
    assert_eq!(references(), references_before);
}

#[test]
fn what_cannot_be_borrowed_is_named() {
    let Some(queue) = host_queue(None) else { return };
    let (device, foreign) = (guest(&queue).unwrap(), host_queue(None).unwrap());
    let refusal = |queue, len| failure(borrow(&device, &host_buffer(queue, &[0; 4]), len));
    assert_eq!(refusal(&queue, 5), "the borrowed memory is too short for 5 elements of 4 bytes");
    assert_eq!(refusal(&foreign, 4), "the borrowed memory belongs to another OpenCL context");

    // SAFETY: each is a queue, or null.
    let beside = |queue| failure(unsafe { device.with_stream(queue) });
    assert_eq!(beside(foreign.as_ptr()), "the command queue belongs to another context or device");
    assert_eq!(beside(std::ptr::null_mut()), "the command queue is null");
    let unordered = host_queue(Some(CommandQueueProperties::new().out_of_order())).unwrap();
    assert_eq!(failure(guest(&unordered)), "the command queue runs commands out of order");
}
