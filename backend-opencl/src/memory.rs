use crate::context::Context;
use crate::handle::Handle;
use crate::status::CallError;
use isokern_runtime::{Failure, Memory};
use ocl::ffi::{self, cl_mem};
use std::any::Any;
use std::ptr::{null, null_mut};
use std::sync::Arc;

pub(crate) struct Allocation {
    buffer: Handle,
    context: Arc<Context>,
}

impl Allocation {
    pub fn zeroed(context: &Arc<Context>, bytes: usize) -> Result<Self, CallError> {
        // OpenCL has no empty buffers.
        let bytes = bytes.max(1);
        // SAFETY: the context is alive, and no host pointer is involved.
        let buffer = unsafe {
            Handle::create("clCreateBuffer", ffi::clReleaseMemObject, |status| {
                ffi::clCreateBuffer(
                    context.raw(),
                    ffi::CL_MEM_READ_WRITE,
                    bytes,
                    null_mut(),
                    status,
                )
            })?
        };
        // Platforms allocate lazily, so it is often the fill that finds the memory short.
        let zero = 0_u8;
        // SAFETY: the pattern is one byte, and the range is the whole buffer.
        context.transfer("clEnqueueFillBuffer", |queue, event| unsafe {
            let pattern = (&raw const zero).cast();
            ffi::clEnqueueFillBuffer(queue, buffer.raw(), pattern, 1, 0, bytes, 0, null(), event)
        })?;
        Ok(Self { buffer, context: Arc::clone(context) })
    }

    /// What a kernel receives for `memory`.
    pub fn argument(memory: Option<&dyn Memory>) -> cl_mem {
        memory.map_or(null_mut(), |memory| {
            let own: Option<&Self> = (memory as &dyn Any).downcast_ref();
            own.expect("a dispatch holds buffers of its own backend").buffer.raw()
        })
    }
}

impl Memory for Allocation {
    unsafe fn write(&self, offset: usize, bytes: &[u8]) -> Result<(), Failure> {
        if bytes.is_empty() {
            return Ok(());
        }
        let (buffer, size, from) = (self.buffer.raw(), bytes.len(), bytes.as_ptr().cast());
        // SAFETY: the caller vouches for the range, and the call blocks.
        Ok(self.context.transfer("clEnqueueWriteBuffer", |queue, event| unsafe {
            let wait = ffi::CL_TRUE;
            ffi::clEnqueueWriteBuffer(queue, buffer, wait, offset, size, from, 0, null(), event)
        })?)
    }

    unsafe fn read(&self, offset: usize, bytes: &mut [u8]) -> Result<(), Failure> {
        if bytes.is_empty() {
            return Ok(());
        }
        let (buffer, size, to) = (self.buffer.raw(), bytes.len(), bytes.as_mut_ptr().cast());
        // SAFETY: the caller vouches for the range, and the call blocks.
        Ok(self.context.transfer("clEnqueueReadBuffer", |queue, event| unsafe {
            let wait = ffi::CL_TRUE;
            ffi::clEnqueueReadBuffer(queue, buffer, wait, offset, size, to, 0, null(), event)
        })?)
    }
}
