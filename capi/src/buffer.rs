use crate::call::{Forwarded, destroy};
use isokern_embed::__private::*;
use std::ffi::c_void;

/// Makes a buffer of `count` zeros.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isokern_buffer_create(
    device: *mut isokern_device,
    element: isokern_type,
    count: usize,
    result: *mut *mut isokern_buffer,
) -> isokern_status {
    // SAFETY: C passes live handles, and pointers that are null or as isokern.h describes.
    unsafe { device.ask(Request::BufferCreate { element, count, result }) }
}

/// Makes a buffer of the host's memory, with no copy: a pointer on the CPU, a device pointer on CUDA
/// and HIP, or a `cl_mem`, of the device's context. isokern never frees it. It must outlive the
/// buffer and its launches. Nothing else may use it while a kernel writes it, or write it while one
/// reads it. NaNs in it are not made canonical.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isokern_buffer_borrow(
    device: *mut isokern_device,
    element: isokern_type,
    count: usize,
    memory: *mut c_void,
    result: *mut *mut isokern_buffer,
) -> isokern_status {
    // SAFETY: C passes live handles, and pointers that are null or as isokern.h describes.
    unsafe { device.ask(Request::BufferBorrow { element, count, memory, result }) }
}

/// Copies `count` elements from the host to index `first` and on, after the launches that use them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isokern_buffer_write(
    buffer: *mut isokern_buffer,
    first: usize,
    count: usize,
    data: *const c_void,
) -> isokern_status {
    // SAFETY: C passes live handles, and pointers that are null or as isokern.h describes.
    unsafe { buffer.ask(Request::BufferWrite { first, count, data }) }
}

/// Copies `count` elements from index `first` and on to the host, after the launches that write
/// them. In a buffer of floats, each NaN arrives as the canonical one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isokern_buffer_read(
    buffer: *mut isokern_buffer,
    first: usize,
    count: usize,
    data: *mut c_void,
) -> isokern_status {
    // SAFETY: C passes live handles, and pointers that are null or as isokern.h describes.
    unsafe { buffer.ask(Request::BufferRead { first, count, data }) }
}

/// Memory of isokern's own stays until the launches that use it are over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isokern_buffer_destroy(buffer: *mut isokern_buffer) {
    // SAFETY: C passes live handles, and pointers that are null or as isokern.h describes.
    unsafe { destroy(buffer, Request::BufferDestroy) }
}
