use crate::kernels::{add, copy, gather, number, number_segments};
use crate::spy::Spy;
use crate::support::assert_works;
use isokern::prelude::*;
use isokern::{Event, Failure, Queue};
use isokern_test_support::{all_devices, cpu, failure, options};
use std::sync::Arc;

#[test]
fn a_copy_overlaps_a_kernel_unless_it_needs_its_output() {
    let Some((device, spy)) = Spy::default().open(&options()) else { return };
    let [mut kernels, mut copies] = [(); 2].map(|()| device.queue().unwrap());
    let (mut busy, idle) = (device.zeroed(3).unwrap(), device.upload(&[4, 5, 6]).unwrap());
    let closed = spy.gate.write().unwrap();

    let launched = kernels.launch::<number>(3, (busy.view_mut(),)).unwrap();
    let staging = copies.download(idle.view(), device.pinned(3).unwrap()).unwrap().wait().unwrap();
    assert_eq!(*staging, [4, 5, 6]);
    let output = copies.download(busy.view(), staging).unwrap();
    assert!(!launched.is_done() && !output.event().is_done());

    drop(closed);
    assert_eq!(*output.wait().unwrap(), [0, 1, 2]);
    assert_eq!(Arc::strong_count(&spy.pins), 1, "the array was not unpinned");
}

#[test]
fn a_write_waits_for_readers_and_a_dropped_buffer_for_its_work() {
    let Some((device, spy)) = Spy::default().open(&options()) else { return };
    let [mut kernels, mut copies] = [(); 2].map(|()| device.queue().unwrap());
    let (mut input, mut output) = (device.upload(&[1, 2]).unwrap(), device.zeroed(2).unwrap());
    let closed = spy.gate.write().unwrap();

    kernels.launch::<copy>(2, (output.view_mut(), input.view())).unwrap();
    let overwritten = copies.upload(device.pinned(2).unwrap(), input.view_mut()).unwrap();
    drop(input);
    let other = device.upload(&[9, 9]).unwrap();
    assert_eq!(device.memory_use().used, 24);

    drop(closed);
    assert_eq!(output.to_vec().unwrap(), [1, 2]);
    overwritten.wait().unwrap();
    assert_eq!((device.memory_use().used, other.to_vec().unwrap()), (16, vec![9, 9]));
}

#[test]
fn a_queue_can_wait_for_another_device() {
    let Some((device, spy)) = Spy::default().open(&options()) else { return };
    let other = cpu(&options());
    let (mut first, mut second) = (device.queue().unwrap(), other.queue().unwrap());
    let closed = spy.gate.write().unwrap();
    let early = first.launch::<number>(1, (device.zeroed(1).unwrap().view_mut(),)).unwrap();
    second.after(&early);
    let late = second.launch::<number>(1, (other.zeroed(1).unwrap().view_mut(),)).unwrap();
    assert_works(&other);
    assert!(!late.is_done());
    drop(closed);
    late.wait().unwrap();
    assert!(early.is_done());
}

/// Whatever mix of queues does the steps, the result is that of doing them one after another.
#[test]
fn random_work_on_several_queues_keeps_its_order() {
    const LEN: usize = 300;
    for device in all_devices(&options()) {
        let mut queues = [(); 3].map(|()| device.queue().unwrap());
        let mut buffers = [(); 4].map(|()| device.zeroed::<u32>(LEN).unwrap());
        let (mut model, mut downloads) = ([0_u32; 4], Vec::new());
        let mut state = 1_u64;
        let mut below = |end: usize| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (state >> 33) as usize % end
        };
        for step in 0..600 {
            let (queue, at) = (&mut queues[below(3)], below(4));
            let from = (at + 1 + below(3)) % 4;
            let [buffer, source] = buffers.get_disjoint_mut([at, from]).unwrap();
            match below(12) {
                0..4 => {
                    queue.launch::<add>(LEN, (buffer.view_mut(), step)).unwrap();
                    model[at] += step;
                }
                4..8 => {
                    queue.launch::<copy>(LEN, (buffer.view_mut(), source.view())).unwrap();
                    model[at] = model[from];
                }
                8 => {
                    let pending = queue.download(buffer.view(), device.pinned(LEN).unwrap());
                    downloads.push((pending.unwrap(), model[at]));
                }
                9 => {
                    buffer.write_from(0, &[step; LEN]).unwrap();
                    model[at] = step;
                }
                10 => {
                    device.launch::<copy>(LEN, (buffer.view_mut(), source.view())).unwrap();
                    model[at] = model[from];
                }
                _ => assert_eq!(buffer.to_vec().unwrap(), [model[at]; LEN], "step {step}"),
            }
        }
        for (pending, expected) in downloads {
            assert_eq!(*pending.wait().unwrap(), [expected; LEN]);
        }
        queues.iter_mut().for_each(|queue| queue.finish().unwrap());
    }
}

fn launch_failing(device: &Device, queue: &mut Queue, output: isokern::ViewMut<'_, u32>) -> Event {
    let index = device.upload(&[5]).unwrap();
    queue.launch::<gather>(1, (output, index.view(), index.view())).unwrap()
}

#[test]
fn a_failure_reaches_whoever_uses_the_output_and_nothing_else() {
    for device in all_devices(&options()) {
        let [mut first, mut second] = [(); 2].map(|()| device.queue().unwrap());
        let [mut spoiled, mut derived, mut apart] = [(); 3].map(|()| device.zeroed(1).unwrap());
        launch_failing(&device, &mut first, spoiled.view_mut());
        first.launch::<add>(1, (apart.view_mut(), 3)).unwrap();
        second.launch::<copy>(1, (derived.view_mut(), spoiled.view())).unwrap();

        assert_eq!(apart.to_vec().unwrap(), [3]);
        let error = derived.to_vec().unwrap_err();
        assert!(matches!(error.failure(), Failure::Check { .. }), "{error}");
        assert_eq!(error.kernel(), Some("runtime::kernels::gather"));
        assert_eq!((first.finish(), second.finish()), (Ok(()), Ok(())));

        launch_failing(&device, &mut first, spoiled.view_mut());
        first.launch::<add>(1, (apart.view_mut(), 3)).unwrap();
        assert_eq!(first.finish(), Err(error.clone()));
        let collected = device.collect(1, |view| {
            launch_failing(&device, &mut first, view);
            Ok(())
        });
        assert_eq!(collected, Err(error));
        first.launch::<copy>(1, (spoiled.view_mut(), apart.view())).unwrap();
        assert_eq!(spoiled.to_vec().unwrap(), [6]);
    }
}

#[test]
fn finish_returns_a_failure_that_came_after_a_reported_one() {
    let device = cpu(&options());
    let (mut queue, mut buffers) =
        (device.queue().unwrap(), [(); 3].map(|()| device.zeroed(1).unwrap()));
    let [first, second, sound] = buffers.each_mut().map(Buffer::view_mut);
    let first = launch_failing(&device, &mut queue, first);
    launch_failing(&device, &mut queue, second);
    queue.launch::<number>(1, (sound,)).unwrap().wait().unwrap();
    let error = first.wait().unwrap_err();
    assert_eq!([queue.finish(), queue.finish()], [Err(error), Ok(())]);
}

#[test]
fn offsets_may_come_from_queued_work() {
    for device in all_devices(&options()) {
        let mut queue = device.queue().unwrap();
        let (mut offsets, mut values) =
            (device.upload(&[9, 0, 9, 0]).unwrap(), device.zeroed(3).unwrap());
        queue.launch::<number>(4, (offsets.view_mut(),)).unwrap();
        queue.launch::<number_segments>(3, (values.view_mut().segments(offsets.view()),)).unwrap();
        assert_eq!(values.to_vec().unwrap(), [0, 1, 2]);
    }
}

#[test]
fn work_on_a_slice_that_is_used_in_place_ends_with_its_borrow() {
    let device = cpu(&options());
    let (mut queue, input) = (device.queue().unwrap(), vec![1; 100_000]);
    let (mut output, lent) = (device.zeroed(input.len()).unwrap(), device.lend(&input).unwrap());
    assert!(queue.launch::<copy>(input.len(), (output.view_mut(), lent.view())).unwrap().is_done());
}

#[test]
fn an_allocation_waits_for_queued_work_to_free_memory() {
    for device in all_devices(&options().memory_limit(40_000)) {
        let mut queue = device.queue().unwrap();
        for _ in 0..20 {
            queue.launch::<number>(10_000, (device.zeroed(10_000).unwrap().view_mut(),)).unwrap();
        }
        queue.finish().unwrap();
        assert_eq!(device.memory_use().peak, 40_000);
    }
}

#[test]
fn a_copy_that_does_not_fit_is_refused() {
    let (device, other) = (cpu(&options()), cpu(&options()));
    let (mut queue, buffer) = (device.queue().unwrap(), device.zeroed::<u8>(3).unwrap());
    assert_eq!(
        failure(queue.download(buffer.view(), device.pinned(2).unwrap())),
        "3 elements from index 0 do not lie inside a buffer of 2"
    );
    let reason = failure(other.queue().unwrap().download(buffer.view(), other.pinned(3).unwrap()));
    assert!(reason.ends_with("its buffer belongs to another device"), "{reason}");
}
