use crate::call::{Forwarded, destroy};
use isokern_embed::__private::*;
use std::ffi::{c_char, c_void};

/// How many devices `backend` has: "cpu", "opencl", "cuda" or "hip". With none it fails, and the
/// message says how to get one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isokern_device_count(
    library: *const isokern_library,
    backend: *const c_char,
    result: *mut usize,
) -> isokern_status {
    // SAFETY: C passes live handles, and pointers that are null or as isokern.h describes.
    unsafe { library.ask(Request::DeviceCount { backend, result }) }
}

/// Opens "auto", "cpu", "opencl", "cuda" or "hip", with an optional index as in "cuda:1".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isokern_device_open(
    library: *const isokern_library,
    name: *const c_char,
    options: *const isokern_device_options,
    result: *mut *mut isokern_device,
) -> isokern_status {
    // SAFETY: C passes live handles, and pointers that are null or as isokern.h describes.
    unsafe { library.ask(Request::DeviceOpen { name, options, result }) }
}

/// Opens the CPU, to run kernels on the host's pool and start no thread. The struct is copied. The
/// pool must outlive the device and its buffers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isokern_device_on_thread_pool(
    library: *const isokern_library,
    pool: *const isokern_thread_pool,
    options: *const isokern_device_options,
    result: *mut *mut isokern_device,
) -> isokern_status {
    // SAFETY: C passes live handles, and pointers that are null or as isokern.h describes.
    unsafe { library.ask(Request::DeviceOnThreadPool { pool, options, result }) }
}

/// Opens the device and context of the host's stream: a `CUstream` for "cuda", a `hipStream_t` for
/// "hip", or an in-order `cl_command_queue` for "opencl". The stream must outlive the device and its
/// buffers. Opening, and copies to and from the host, wait for it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isokern_device_on_stream(
    library: *const isokern_library,
    backend: *const c_char,
    stream: *mut c_void,
    options: *const isokern_device_options,
    result: *mut *mut isokern_device,
) -> isokern_status {
    // SAFETY: C passes live handles, and pointers that are null or as isokern.h describes.
    unsafe { library.ask(Request::DeviceOnStream { backend, stream, options, result }) }
}

/// From a device on a stream, makes one on another stream of that context. They share their
/// kernels, but not their buffers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isokern_device_with_stream(
    device: *mut isokern_device,
    stream: *mut c_void,
    result: *mut *mut isokern_device,
) -> isokern_status {
    // SAFETY: C passes live handles, and pointers that are null or as isokern.h describes.
    unsafe { device.ask(Request::DeviceWithStream { stream, result }) }
}

/// Gives a name such as "cuda:1 (NVIDIA H100)", which lasts as long as the device.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isokern_device_name(
    device: *mut isokern_device,
    result: *mut *const c_char,
) -> isokern_status {
    // SAFETY: C passes live handles, and pointers that are null or as isokern.h describes.
    unsafe { device.ask(Request::DeviceName { result }) }
}

/// Compiles or loads all the library's kernels, which their first launches would otherwise do.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isokern_device_preload(device: *mut isokern_device) -> isokern_status {
    // SAFETY: C passes live handles, and pointers that are null or as isokern.h describes.
    unsafe { device.ask(Request::DevicePreload) }
}

/// Runs `units` items or blocks of a kernel that the device's library exports, and waits for them.
/// On the host's stream it only enqueues them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isokern_device_launch(
    device: *mut isokern_device,
    kernel: *const c_char,
    units: usize,
    arguments: *const isokern_argument,
    count: usize,
) -> isokern_status {
    // SAFETY: C passes live handles, and pointers that are null or as isokern.h describes.
    unsafe { device.ask(Request::DeviceLaunch(Launch { kernel, units, arguments, count })) }
}

/// Waits for the launches on the host's stream, and reports the first failed check. No launch
/// behind that one has run. On any other device it returns at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isokern_device_finish(device: *mut isokern_device) -> isokern_status {
    // SAFETY: C passes live handles, and pointers that are null or as isokern.h describes.
    unsafe { device.ask(Request::DeviceFinish) }
}

/// Its buffers and queues stay usable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isokern_device_destroy(device: *mut isokern_device) {
    // SAFETY: C passes live handles, and pointers that are null or as isokern.h describes.
    unsafe { destroy(device, Request::DeviceDestroy) }
}

/// Compiles all the library's kernels for `count` architectures, such as "sm_90", "gfx90a" or
/// "opencl:0", into a file for `isokern_device_options::bundle`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isokern_bundle_write(
    library: *const isokern_library,
    architectures: *const *const c_char,
    count: usize,
    path: *const c_char,
) -> isokern_status {
    // SAFETY: C passes live handles, and pointers that are null or as isokern.h describes.
    unsafe { library.ask(Request::BundleWrite { architectures, count, path }) }
}
