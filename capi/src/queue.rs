use crate::call::{Forwarded, destroy};
use isokern_embed::__private::*;
use std::ffi::c_char;

/// Makes a queue. On the host's pool or stream, it launches just as its device does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isokern_queue_create(
    device: *mut isokern_device,
    result: *mut *mut isokern_queue,
) -> isokern_status {
    // SAFETY: C passes live handles, and pointers that are null or as isokern.h describes.
    unsafe { device.ask(Request::QueueCreate { result }) }
}

/// Like `isokern_device_launch`, but returns once the arguments are checked. Work that shares a
/// buffer keeps its order, across queues and with the host.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isokern_queue_launch(
    queue: *mut isokern_queue,
    kernel: *const c_char,
    units: usize,
    arguments: *const isokern_argument,
    count: usize,
) -> isokern_status {
    // SAFETY: C passes live handles, and pointers that are null or as isokern.h describes.
    unsafe { queue.ask(Request::QueueLaunch(Launch { kernel, units, arguments, count })) }
}

/// Waits for all its launches, and reports the first error that no call has reported yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isokern_queue_finish(queue: *mut isokern_queue) -> isokern_status {
    // SAFETY: C passes live handles, and pointers that are null or as isokern.h describes.
    unsafe { queue.ask(Request::QueueFinish) }
}

/// It first waits for its launches.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isokern_queue_destroy(queue: *mut isokern_queue) {
    // SAFETY: C passes live handles, and pointers that are null or as isokern.h describes.
    unsafe { destroy(queue, Request::QueueDestroy) }
}
