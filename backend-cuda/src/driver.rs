//! The calls of the driver API.

use crate::discovery;
use cudarc::driver::DriverError;
use cudarc::driver::sys::CUpointer_attribute as Pointer;
use cudarc::driver::sys::{self, CUdevice, CUevent, CUlimit, CUresult, CUstream_flags};
use cudarc::driver::sys::{CUdevice_attribute as Limit, CUfunction_attribute as Property};
use isokern_runtime::Failure;
use isokern_runtime::gpu::{self, Driver, Handle, KernelLaunch, output};
use std::ffi::{CStr, c_void};
use std::ops::Range;
use std::ptr::null_mut;

/// Faults in a kernel, after which every call in the process returns the same status.
const STICKY: [CUresult; 9] = [
    CUresult::CUDA_ERROR_ILLEGAL_ADDRESS,
    CUresult::CUDA_ERROR_LAUNCH_TIMEOUT,
    CUresult::CUDA_ERROR_ASSERT,
    CUresult::CUDA_ERROR_HARDWARE_STACK_ERROR,
    CUresult::CUDA_ERROR_ILLEGAL_INSTRUCTION,
    CUresult::CUDA_ERROR_MISALIGNED_ADDRESS,
    CUresult::CUDA_ERROR_INVALID_ADDRESS_SPACE,
    CUresult::CUDA_ERROR_INVALID_PC,
    CUresult::CUDA_ERROR_LAUNCH_FAILED,
];

pub(crate) fn check(call: &'static str, status: CUresult) -> Result<(), Failure> {
    if status == CUresult::CUDA_SUCCESS {
        return Ok(());
    }
    let name = DriverError(status).error_name().map_or_else(
        |_| format!("status {}", status as u32),
        |name| name.to_string_lossy().into_owned(),
    );
    Err(gpu::failure(call, &name, STICKY.contains(&status)))
}

/// Makes a call and checks its status. One status may be given a failure of its own.
macro_rules! call {
    ($function:ident($($argument:expr),*) $(, $status:ident => $failure:expr)?) => {
        // SAFETY: the driver is started, each output is a local, and the rest is the condition
        // of `Driver`.
        match unsafe { sys::$function($($argument),*) } {
            $(CUresult::$status => Err($failure),)?
            status => $crate::driver::check(stringify!($function).trim_end_matches("_v2"), status),
        }
    };
}
pub(crate) use call;

/// One context.
pub(crate) struct Cuda {
    context: Handle,
    pub device: CUdevice,
    /// Whether this value has a share in it. Otherwise it is the host program's.
    is_retained: bool,
}

impl Cuda {
    /// The device's primary context, which the CUDA runtime of a host program also uses.
    pub fn primary(index: usize) -> Result<Self, Failure> {
        let device = discovery::device(index)?;
        let context = output(|context| call!(cuDevicePrimaryCtxRetain(context, device)))?;
        Ok(Self { context: context as Handle, device, is_retained: true })
    }

    /// The context of a stream. That of a default stream is the thread's current one.
    ///
    /// # Safety
    /// The driver is started, and the stream outlives the result.
    pub unsafe fn of_stream(stream: Handle) -> Result<Self, Failure> {
        let context = output(|context| call!(cuStreamGetCtx(stream as _, context)))?;
        let mut found = Self { context: context as Handle, device: 0, is_retained: false };
        let previous = found.enter()?;
        let device = output(|device| call!(cuCtxGetDevice(device)));
        // SAFETY: the context was entered above.
        unsafe { found.leave(previous) };
        found.device = device?;
        Ok(found)
    }

    /// Left to itself, the driver would allocate a larger stack at a launch, and wait there.
    fn reserve_stack(&self, bytes: usize) -> Result<(), Failure> {
        const STACK: CUlimit = CUlimit::CU_LIMIT_STACK_SIZE;
        if bytes <= output(|present| call!(cuCtxGetLimit(present, STACK)))? {
            return Ok(());
        }
        let limit = |limit| discovery::attribute(self.device, limit).map(|it| it as usize);
        let threads = limit(Limit::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?
            * limit(Limit::CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR)?;
        call!(cuCtxSetLimit(STACK, bytes),
            CUDA_ERROR_OUT_OF_MEMORY => Failure::out_of_memory(bytes * threads))
    }
}

impl Drop for Cuda {
    fn drop(&mut self) {
        if self.is_retained {
            drop(call!(cuDevicePrimaryCtxRelease_v2(self.device)));
        }
    }
}

impl Driver for Cuda {
    fn enter(&self) -> Result<Handle, Failure> {
        call!(cuCtxPushCurrent_v2(self.context as _)).map(|()| 0)
    }

    unsafe fn leave(&self, _: Handle) {
        drop(output(|popped| call!(cuCtxPopCurrent_v2(popped))));
    }

    unsafe fn adopt_stream(&self, stream: Handle) -> Result<Handle, Failure> {
        let context = output(|context| call!(cuStreamGetCtx(stream as _, context)))?;
        let foreign = || Failure::input("the stream belongs to another context".to_owned());
        (context as Handle == self.context).then_some(stream).ok_or_else(foreign)
    }

    unsafe fn create_stream(&self) -> Result<Handle, Failure> {
        let flags = CUstream_flags::CU_STREAM_NON_BLOCKING as u32;
        output(|stream| call!(cuStreamCreate(stream, flags))).map(|stream| stream as Handle)
    }

    unsafe fn destroy_stream(&self, stream: Handle) -> Result<(), Failure> {
        call!(cuStreamDestroy_v2(stream as _))
    }

    unsafe fn synchronize(&self, stream: Handle) -> Result<(), Failure> {
        call!(cuStreamSynchronize(stream as _))
    }

    unsafe fn is_busy(&self, stream: Handle) -> bool {
        // SAFETY: the context is current, and the stream is alive.
        unsafe { sys::cuStreamQuery(stream as _) == CUresult::CUDA_ERROR_NOT_READY }
    }

    unsafe fn allocate(&self, bytes: usize, stream: Option<Handle>) -> Result<Handle, Failure> {
        let full = Failure::out_of_memory(bytes);
        let address = output(|to| match stream {
            Some(it) => {
                call!(cuMemAllocAsync(to, bytes, it as _), CUDA_ERROR_OUT_OF_MEMORY => full)
            }
            None => call!(cuMemAlloc_v2(to, bytes), CUDA_ERROR_OUT_OF_MEMORY => full),
        });
        address.map(|address| address as Handle)
    }

    unsafe fn free(&self, address: Handle, stream: Option<Handle>) -> Result<(), Failure> {
        match stream {
            Some(stream) => call!(cuMemFreeAsync(address as _, stream as _)),
            None => call!(cuMemFree_v2(address as _)),
        }
    }

    unsafe fn allocation_around(&self, address: Handle) -> Result<Range<Handle>, Failure> {
        // Each of these attributes has the size of an address.
        let ask = |attribute, otherwise: &str| {
            let refusal = Failure::input(format!("the borrowed memory {otherwise}"));
            output::<Handle>(|to| {
                call!(cuPointerGetAttribute(to.cast(), attribute, address as _),
                    CUDA_ERROR_INVALID_VALUE => refusal)
            })
        };
        let start = ask(Pointer::CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, "is unknown to CUDA")?;
        let size = ask(Pointer::CU_POINTER_ATTRIBUTE_RANGE_SIZE, "is unknown to CUDA")?;
        ask(Pointer::CU_POINTER_ATTRIBUTE_DEVICE_POINTER, "belongs to another device")?;
        Ok(start..start + size)
    }

    unsafe fn write(&self, to: Handle, from: &[u8], stream: Handle) -> Result<(), Failure> {
        call!(cuMemcpyHtoDAsync_v2(to as _, from.as_ptr().cast(), from.len(), stream as _))
    }

    unsafe fn read(&self, to: *mut [u8], from: Handle, stream: Handle) -> Result<(), Failure> {
        call!(cuMemcpyDtoHAsync_v2(to.cast(), from as _, to.len(), stream as _))
    }

    unsafe fn clear(&self, address: Handle, bytes: usize, stream: Handle) -> Result<(), Failure> {
        call!(cuMemsetD8Async(address as _, 0, bytes, stream as _))
    }

    unsafe fn pin(&self, start: *mut c_void, bytes: usize) -> Result<(), Failure> {
        call!(cuMemHostRegister_v2(start, bytes, 0))
    }

    unsafe fn unpin(&self, start: *mut c_void) -> Result<(), Failure> {
        call!(cuMemHostUnregister(start))
    }

    unsafe fn load(&self, code: &[u8]) -> Result<Handle, Failure> {
        let module = output(|module| {
            call!(cuModuleLoadData(module, code.as_ptr().cast()),
                CUDA_ERROR_OUT_OF_MEMORY => Failure::out_of_memory(code.len()))
        });
        module.map(|module| module as Handle)
    }

    unsafe fn unload(&self, module: Handle) -> Result<(), Failure> {
        call!(cuModuleUnload(module as _))
    }

    unsafe fn function(&self, module: Handle, name: &CStr) -> Result<(Handle, u32), Failure> {
        let function = output(|it| call!(cuModuleGetFunction(it, module as _, name.as_ptr())))?;
        let ask = |property| output(|value| call!(cuFuncGetAttribute(value, property, function)));
        self.reserve_stack(ask(Property::CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES)? as usize)?;
        Ok((function as Handle, ask(Property::CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK)? as u32))
    }

    unsafe fn launch(&self, launch: &KernelLaunch<'_>, stream: Handle) -> Result<(), Failure> {
        let (&KernelLaunch { function, blocks, threads, .. }, mut all) =
            (launch, launch.arguments());
        let (function, stream, list) = (function as _, stream as _, all.as_mut_ptr());
        call!(cuLaunchKernel(function, blocks, 1, 1, threads, 1, 1, 0, stream, list, null_mut()))
    }

    unsafe fn create_event(&self) -> Result<Handle, Failure> {
        output(|event| call!(cuEventCreate(event, 0))).map(|event| event as Handle)
    }

    unsafe fn destroy_event(&self, event: Handle) -> Result<(), Failure> {
        call!(cuEventDestroy_v2(event as _))
    }

    unsafe fn record(&self, event: Handle, stream: Handle) -> Result<(), Failure> {
        call!(cuEventRecord(event as _, stream as _))
    }

    /// From CUDA 13 on, `cudarc` binds only a second version, which drivers before 12.8 lack.
    unsafe fn milliseconds(&self, start: Handle, end: Handle) -> Result<f32, Failure> {
        const CALL: &str = "cuEventElapsedTime";
        type Elapsed = unsafe extern "C" fn(*mut f32, CUevent, CUevent) -> CUresult;
        // SAFETY: that is the function's type, both events are alive, and the output is a local.
        output(|milliseconds| unsafe {
            let elapsed = gpu::function::<Elapsed>(discovery::started()?.library, CALL);
            let elapsed = elapsed.map_err(|error| Failure::vendor(CALL, error.to_string()))?;
            check(CALL, elapsed(milliseconds, start as _, end as _))
        })
    }
}
