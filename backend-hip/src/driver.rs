//! The calls of the HIP runtime.

use crate::runtime::{self, NOT_READY, OUT_OF_MEMORY, call, is_sticky};
use isokern_runtime::Failure;
use isokern_runtime::gpu::{Driver, Handle, KernelLaunch, output};
use std::ffi::{CStr, c_int, c_void};
use std::ops::Range;
use std::ptr::null_mut;

/// One device.
pub(crate) struct Hip {
    pub device: c_int,
}

impl Hip {
    /// The device of a stream. That of a default stream is the thread's current one.
    ///
    /// # Safety
    /// The stream is alive.
    pub unsafe fn of_stream(stream: Handle) -> Result<Self, Failure> {
        let stream = if stream == runtime::STREAM_PER_THREAD { 0 } else { usable(stream) };
        Ok(Self { device: output(|device| call!(hipStreamGetDevice(stream, device)))? })
    }
}

/// ROCm 6.3 takes `hipStreamLegacy` for a pointer. It means the null stream.
fn usable(stream: Handle) -> Handle {
    if stream == runtime::STREAM_LEGACY { 0 } else { stream }
}

impl Driver for Hip {
    fn enter(&self) -> Result<Handle, Failure> {
        let previous = output(|device| call!(hipGetDevice(device)))?;
        call!(hipSetDevice(self.device)).map(|()| previous as Handle)
    }

    unsafe fn leave(&self, previous: Handle) {
        let restore = || call!(hipSetDevice(previous as c_int));
        drop(restore());
    }

    unsafe fn adopt_stream(&self, stream: Handle) -> Result<Handle, Failure> {
        // SAFETY: the stream is alive.
        let is_own = unsafe { Self::of_stream(stream) }?.device == self.device;
        let foreign = || Failure::input("the stream belongs to another device".to_owned());
        is_own.then_some(usable(stream)).ok_or_else(foreign)
    }

    unsafe fn create_stream(&self) -> Result<Handle, Failure> {
        output(|stream| call!(hipStreamCreateWithFlags(stream, runtime::STREAM_NON_BLOCKING)))
    }

    unsafe fn destroy_stream(&self, stream: Handle) -> Result<(), Failure> {
        call!(hipStreamDestroy(stream))
    }

    unsafe fn synchronize(&self, stream: Handle) -> Result<(), Failure> {
        call!(hipStreamSynchronize(stream))
    }

    unsafe fn is_busy(&self, stream: Handle) -> bool {
        let mut is_busy = false;
        let mut ask = || call!(hipStreamQuery(stream), NOT_READY => { is_busy = true; Ok(()) });
        ask().is_ok() && is_busy
    }

    unsafe fn allocate(&self, bytes: usize, stream: Option<Handle>) -> Result<Handle, Failure> {
        let full = Err(Failure::out_of_memory(bytes));
        output(|address| match stream {
            Some(stream) => call!(hipMallocAsync(address, bytes, stream), OUT_OF_MEMORY => full),
            None => call!(hipMalloc(address, bytes), OUT_OF_MEMORY => full),
        })
    }

    unsafe fn free(&self, address: Handle, stream: Option<Handle>) -> Result<(), Failure> {
        match stream {
            Some(stream) => call!(hipFreeAsync(address, stream)),
            None => call!(hipFree(address)),
        }
    }

    unsafe fn allocation_around(&self, address: Handle) -> Result<Range<Handle>, Failure> {
        let refuse = |why| Err(Failure::input(format!("the borrowed memory {why}")));
        let (mut start, mut size) = (0, 0);
        // The status for an unknown address differs between versions.
        call!(hipMemGetAddressRange(&mut start, &mut size, address),
            status if !is_sticky(status) => refuse("is unknown to HIP"))?;
        let ask = |attribute| output(|to| call!(hipPointerGetAttribute(to, attribute, address)));
        // Every device can reach managed memory and the host's.
        if ask(runtime::POINTER_MEMORY_TYPE)? == runtime::MEMORY_TYPE_DEVICE
            && ask(runtime::POINTER_IS_MANAGED)? == 0
            && ask(runtime::POINTER_DEVICE_ORDINAL)? != self.device
        {
            refuse("belongs to another device")?;
        }
        Ok(start..start + size)
    }

    unsafe fn write(&self, to: Handle, from: &[u8], stream: Handle) -> Result<(), Failure> {
        call!(hipMemcpyHtoDAsync(to, from.as_ptr().cast(), from.len(), stream))
    }

    unsafe fn read(&self, to: *mut [u8], from: Handle, stream: Handle) -> Result<(), Failure> {
        call!(hipMemcpyDtoHAsync(to.cast(), from, to.len(), stream))
    }

    unsafe fn clear(&self, address: Handle, bytes: usize, stream: Handle) -> Result<(), Failure> {
        call!(hipMemsetD8Async(address, 0, bytes, stream))
    }

    unsafe fn pin(&self, start: *mut c_void, bytes: usize) -> Result<(), Failure> {
        call!(hipHostRegister(start, bytes, 0))
    }

    unsafe fn unpin(&self, start: *mut c_void) -> Result<(), Failure> {
        call!(hipHostUnregister(start))
    }

    unsafe fn load(&self, code: &[u8]) -> Result<Handle, Failure> {
        let full = Err(Failure::out_of_memory(code.len()));
        output(|it| call!(hipModuleLoadData(it, code.as_ptr().cast()), OUT_OF_MEMORY => full))
    }

    unsafe fn unload(&self, module: Handle) -> Result<(), Failure> {
        call!(hipModuleUnload(module))
    }

    unsafe fn function(&self, module: Handle, name: &CStr) -> Result<(Handle, u32), Failure> {
        let function = output(|it| call!(hipModuleGetFunction(it, module, name.as_ptr())))?;
        let attribute = runtime::FUNCTION_MAX_THREADS_PER_BLOCK;
        Ok((function, output(|it| call!(hipFuncGetAttribute(it, attribute, function)))? as u32))
    }

    unsafe fn launch(&self, launch: &KernelLaunch<'_>, stream: Handle) -> Result<(), Failure> {
        let (&KernelLaunch { function, blocks, threads, .. }, mut all) =
            (launch, launch.arguments());
        let (list, extra) = (all.as_mut_ptr(), null_mut());
        call!(hipModuleLaunchKernel(function, blocks, 1, 1, threads, 1, 1, 0, stream, list, extra))
    }

    unsafe fn create_event(&self) -> Result<Handle, Failure> {
        output(|event| call!(hipEventCreate(event)))
    }

    unsafe fn destroy_event(&self, event: Handle) -> Result<(), Failure> {
        call!(hipEventDestroy(event))
    }

    unsafe fn record(&self, event: Handle, stream: Handle) -> Result<(), Failure> {
        call!(hipEventRecord(event, stream))
    }

    unsafe fn milliseconds(&self, start: Handle, end: Handle) -> Result<f32, Failure> {
        output(|milliseconds| call!(hipEventElapsedTime(milliseconds, start, end)))
    }
}
