use crate::library::functions;
use isokern_runtime::Failure;
use std::ffi::{CStr, c_char, c_int, c_uint, c_void};

/// `hipError_t`.
pub(crate) type Status = c_int;
/// A stream, module, function or device address.
pub(crate) type Handle = *mut c_void;

pub(crate) const SUCCESS: Status = 0;
pub(crate) const OUT_OF_MEMORY: Status = 2;
pub(crate) const NO_DEVICE: Status = 100;
pub(crate) const NOT_READY: Status = 600;
/// Illegal address, failed assertion and launch failure: the faults that outlast their launch.
pub(crate) const STICKY: [Status; 3] = [700, 710, 719];

pub(crate) const STREAM_PER_THREAD: Handle = std::ptr::without_provenance_mut(2);
pub(crate) const STREAM_NON_BLOCKING: c_uint = 1;
pub(crate) const FUNCTION_MAX_THREADS_PER_BLOCK: c_int = 0;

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
    struct Runtime in "libamdhip64" [7, 6] {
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
        let mut name = name.to_string_lossy().into_owned();
        if STICKY.contains(&status) {
            name += " (a kernel faulted, and the device is lost until the process restarts)";
        }
        Err(Failure::vendor(call, name))
    }
}
