//! The part of the HIP runtime's header that isokern uses.

use crate::library::functions;
use isokern_runtime::Failure;
use isokern_runtime::gpu::{self, Handle};
use std::ffi::{CStr, c_char, c_int, c_uint, c_void};

/// `hipError_t`.
pub(crate) type Status = c_int;

const SUCCESS: Status = 0;
pub(crate) const OUT_OF_MEMORY: Status = 2;
pub(crate) const NO_DEVICE: Status = 100;
pub(crate) const NOT_READY: Status = 600;
/// Illegal address, failed assertion and launch failure: the faults that outlast their launch.
const STICKY: [Status; 3] = [700, 710, 719];

pub(crate) const STREAM_LEGACY: Handle = 1;
pub(crate) const STREAM_PER_THREAD: Handle = 2;
pub(crate) const STREAM_NON_BLOCKING: c_uint = 1;
pub(crate) const FUNCTION_MAX_THREADS_PER_BLOCK: c_int = 0;
pub(crate) const POINTER_MEMORY_TYPE: c_int = 2;
pub(crate) const POINTER_IS_MANAGED: c_int = 8;
pub(crate) const POINTER_DEVICE_ORDINAL: c_int = 9;
pub(crate) const MEMORY_TYPE_DEVICE: c_int = 2;

/// `hipDeviceProp_tR0600`, whose layout is fixed by its name, without the fields that go unused.
#[repr(C)]
pub(crate) struct Properties {
    pub name: [u8; 256],
    _identifiers: [u8; 32],
    pub total_global_memory: usize,
    pub shared_memory_per_block: usize,
    _registers_per_block: c_int,
    pub warp_size: c_int,
    _limits: [u8; 848],
    pub target_id: [u8; 256],
    _abilities: [u8; 56],
}

const _: () = assert!(size_of::<Properties>() == 1472);

functions! {
    struct Runtime in "libamdhip64" ["7", "6"] {
        fn hipGetErrorName(status: Status) -> *const c_char;
        fn hipGetLastError() -> Status;
        fn hipRuntimeGetVersion(version: *mut c_int) -> Status;
        fn hipGetDeviceCount(count: *mut c_int) -> Status;
        fn hipGetDevicePropertiesR0600(properties: *mut Properties, device: c_int) -> Status;
        fn hipGetDevice(device: *mut c_int) -> Status;
        fn hipSetDevice(device: c_int) -> Status;
        fn hipStreamCreateWithFlags(stream: *mut Handle, flags: c_uint) -> Status;
        fn hipStreamGetDevice(stream: Handle, device: *mut c_int) -> Status;
        fn hipStreamQuery(stream: Handle) -> Status;
        fn hipStreamSynchronize(stream: Handle) -> Status;
        fn hipStreamDestroy(stream: Handle) -> Status;
        fn hipEventCreate(event: *mut Handle) -> Status;
        fn hipEventRecord(event: Handle, stream: Handle) -> Status;
        fn hipEventElapsedTime(milliseconds: *mut f32, start: Handle, end: Handle) -> Status;
        fn hipEventDestroy(event: Handle) -> Status;
        fn hipHostRegister(start: *mut c_void, size: usize, flags: c_uint) -> Status;
        fn hipHostUnregister(start: *mut c_void) -> Status;
        fn hipMalloc(address: *mut Handle, size: usize) -> Status;
        fn hipFree(address: Handle) -> Status;
        fn hipMallocAsync(address: *mut Handle, size: usize, stream: Handle) -> Status;
        fn hipFreeAsync(address: Handle, stream: Handle) -> Status;
        fn hipMemGetAddressRange(start: *mut Handle, size: *mut usize, address: Handle) -> Status;
        fn hipPointerGetAttribute(value: *mut c_int, attribute: c_int, address: Handle) -> Status;
        fn hipMemsetD8Async(to: Handle, value: u8, size: usize, stream: Handle) -> Status;
        fn hipMemcpyHtoDAsync(to: Handle, from: *const c_void, size: usize, stream: Handle) -> Status;
        fn hipMemcpyDtoHAsync(to: *mut c_void, from: Handle, size: usize, stream: Handle) -> Status;
        fn hipModuleLoadData(module: *mut Handle, image: *const c_void) -> Status;
        fn hipModuleUnload(module: Handle) -> Status;
        fn hipModuleGetFunction(function: *mut Handle, module: Handle, name: *const c_char) -> Status;
        fn hipFuncGetAttribute(value: *mut c_int, attribute: c_int, function: Handle) -> Status;
        fn hipModuleLaunchKernel(
            function: Handle,
            blocks_x: c_uint, blocks_y: c_uint, blocks_z: c_uint,
            threads_x: c_uint, threads_y: c_uint, threads_z: c_uint,
            dynamic_shared_memory: c_uint,
            stream: Handle,
            arguments: *mut *mut c_void,
            extra: *mut *mut c_void
        ) -> Status;
    }
}

/// Makes a call and checks its status. Some statuses may be given a result of their own.
macro_rules! call {
    ($function:ident($($argument:expr),*) $(, $status:pat $(if $guard:expr)? => $result:expr)?) => {{
        let hip = $crate::runtime::Runtime::get()?;
        // SAFETY: each output is a local, and the rest is the condition of `Driver`.
        let status = unsafe { (hip.$function)($($argument),*) };
        hip.check(stringify!($function), status).or_else(|failure| match status {
            $($status $(if $guard)? => $result,)?
            _ => Err(failure),
        })
    }};
}
pub(crate) use call;

pub(crate) fn is_sticky(status: Status) -> bool {
    STICKY.contains(&status)
}

impl Runtime {
    pub fn check(&self, call: &'static str, status: Status) -> Result<(), Failure> {
        if status == SUCCESS {
            return Ok(());
        }
        // SAFETY: neither call has preconditions, and there is a static name for every status.
        let name = unsafe {
            // The thread's last error would otherwise surface in the host program's next check.
            (self.hipGetLastError)();
            CStr::from_ptr((self.hipGetErrorName)(status))
        };
        Err(gpu::failure(call, &name.to_string_lossy(), is_sticky(status)))
    }
}
