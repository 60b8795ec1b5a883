//! The types and constants of `isokern.h`, with its comments.
//!
//! Nothing here may change. A struct grows at its end, by fields whose zero means what their
//! absence did, and has no padding after its last field.

#![allow(non_camel_case_types)]

use std::ffi::{c_char, c_void};

/// The revision of this header. Each only adds to the one before.
pub const ISOKERN_ABI_VERSION: u32 = 1;

/// How a call went: `ISOKERN_OK` or an `ISOKERN_ERROR_` code. Later revisions may add codes.
pub type isokern_status = i32;
/// The call succeeded.
pub const ISOKERN_OK: isokern_status = 0;
/// A pointer is null or misaligned, or a size, type or name is wrong.
pub const ISOKERN_ERROR_ARGUMENT: isokern_status = 1;
/// A backend, driver or device is missing, or cannot give identical bits.
pub const ISOKERN_ERROR_UNAVAILABLE: isokern_status = 2;
/// Memory ran out, or a limit of the device was passed.
pub const ISOKERN_ERROR_LIMIT: isokern_status = 3;
/// A pipeline or an exported function refused its input.
pub const ISOKERN_ERROR_REJECTED: isokern_status = 4;
/// An index, assertion or division failed in a kernel. The device still works.
pub const ISOKERN_ERROR_CHECK: isokern_status = 5;
/// A kernel could not be compiled, or a call into the vendor's library failed.
pub const ISOKERN_ERROR_DEVICE: isokern_status = 6;
/// A bundle cannot be read or written, or does not match the program.
pub const ISOKERN_ERROR_BUNDLE: isokern_status = 7;
/// A buffer is written while another argument or another thread's call uses it.
pub const ISOKERN_ERROR_BUSY: isokern_status = 8;
/// The call needs a later revision than the library has.
pub const ISOKERN_ERROR_VERSION: isokern_status = 9;
/// Rust code panicked outside a kernel.
pub const ISOKERN_ERROR_PANIC: isokern_status = 10;

/// The type of some elements: an `ISOKERN_TYPE_` code.
pub type isokern_type = u32;
/// Bytes that hold anything, such as structs. They are counted in bytes.
pub const ISOKERN_TYPE_BYTES: isokern_type = 1;
pub const ISOKERN_TYPE_U8: isokern_type = 2;
pub const ISOKERN_TYPE_U16: isokern_type = 3;
pub const ISOKERN_TYPE_U32: isokern_type = 4;
pub const ISOKERN_TYPE_U64: isokern_type = 5;
pub const ISOKERN_TYPE_I8: isokern_type = 6;
pub const ISOKERN_TYPE_I16: isokern_type = 7;
pub const ISOKERN_TYPE_I32: isokern_type = 8;
pub const ISOKERN_TYPE_I64: isokern_type = 9;
pub const ISOKERN_TYPE_F32: isokern_type = 10;
pub const ISOKERN_TYPE_F64: isokern_type = 11;

/// The kernels that a crate exports. A null pointer stands for libisokern's own: the pipelines.
pub struct isokern_library(());
/// An open device.
pub struct isokern_device(());
/// An array on a device.
pub struct isokern_buffer(());
/// Launches that are done in order, while the caller goes on.
pub struct isokern_queue(());
/// Named arrays on the host, which isokern owns.
pub struct isokern_arrays(());

/// How a device is set up. No result depends on it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct isokern_device_options {
    pub struct_size: usize,
    /// Threads of the CPU backend, the calling one included; 0 for one on each processor.
    pub threads: usize,
    /// The most bytes in buffers that are not borrowed; 0 for no limit.
    pub memory_limit: usize,
    /// Where compiled kernels are kept; null for the usual folder, and empty for nowhere.
    pub cache_folder: *const c_char,
    /// A bundle to take all kernels from, so that no compiler is needed; or null.
    pub bundle: *const c_char,
}

/// One step of a parallel loop.
pub type isokern_task = Option<unsafe extern "C" fn(data: *mut c_void, index: usize)>;

/// Calls `task(data, i)` once for each `i` below `count`, in any order and on any threads, and
/// returns when all have returned. It must not throw. Many threads may call it at once.
pub type isokern_parallel_for = Option<
    unsafe extern "C" fn(pool: *mut c_void, count: usize, task: isokern_task, data: *mut c_void),
>;

/// The host program's thread pool.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct isokern_thread_pool {
    pub struct_size: usize,
    /// How many threads it has.
    pub threads: usize,
    pub parallel_for: isokern_parallel_for,
    /// What `parallel_for` is given.
    pub pool: *mut c_void,
}

/// One argument of a launch: part of a buffer, a value, or with neither an absent `Option`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct isokern_argument {
    pub struct_size: usize,
    /// Null for a value.
    pub buffer: *mut isokern_buffer,
    /// It is copied before the launch returns. Null for a buffer.
    pub value: *const c_void,
    /// The value's. A buffer has its own.
    pub r#type: isokern_type,
    /// The first element of the buffer to pass.
    pub first: usize,
    /// How many elements to pass. `SIZE_MAX` means the rest of the buffer.
    pub count: usize,
}

/// A named array on the host, in row-major order. A setting has rank 0.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct isokern_array {
    pub struct_size: usize,
    pub name: *const c_char,
    pub r#type: isokern_type,
    /// The number of axes.
    pub rank: usize,
    /// The length of each.
    pub shape: *const usize,
    pub data: *const c_void,
    /// The size of the data, which must be what the type and shape make.
    pub bytes: usize,
}

/// What a pipeline needs besides its arrays.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct isokern_pipeline_options {
    pub struct_size: usize,
    /// Unless 0, arrays that the pipeline does not know are ignored, and not refused.
    pub ignore_unknown: u32,
    /// The folder of O2's channel mapping; null for the one under `$O2_ROOT`.
    pub mapping: *const c_char,
}
