use crate::context::Context;
use crate::handle::Handle;
use crate::query;
use crate::status::CallError;
use isokern_runtime::{Failure, Loan, Memory};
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
        let allocation = Self { buffer, context: Arc::clone(context) };
        // Platforms allocate lazily, so it is often the fill that finds the memory short.
        allocation.fill(bytes)?;
        Ok(allocation)
    }

    /// # Safety
    /// The memory object outlives the result.
    pub unsafe fn borrow(context: &Arc<Context>, buffer: cl_mem) -> Result<Loan, Failure> {
        let ask = |name| {
            // SAFETY: the memory object is alive, and the buffer has the stated size.
            query::number::<usize>("clGetMemObjectInfo", |size, to, needed| unsafe {
                ffi::clGetMemObjectInfo(buffer, name, size, to, needed)
            })
        };
        let refuse = |why| Err(Failure::input(format!("the borrowed memory {why}")));
        if ask(ffi::CL_MEM_CONTEXT)? != context.raw().addr() {
            return refuse("belongs to another OpenCL context");
        }
        // The type is a `cl_uint`, which fills the low half on the little-endian hosts that isokern has.
        if ask(ffi::CL_MEM_TYPE)? != ffi::CL_MEM_OBJECT_BUFFER as usize {
            return refuse("is not a buffer");
        }
        let memory =
            Box::new(Self { buffer: Handle::borrowed(buffer), context: Arc::clone(context) });
        // Only a buffer over the host's own memory can be misaligned, and the others give null.
        Ok(Loan { memory, address: ask(ffi::CL_MEM_HOST_PTR)?, room: ask(ffi::CL_MEM_SIZE)? })
    }

    /// A sub-buffer. OpenCL refuses one that is out of range or misaligned.
    pub fn part(
        context: &Arc<Context>,
        whole: &dyn Memory,
        region: ffi::cl_buffer_region,
    ) -> Result<Self, CallError> {
        let (whole, kind) = (Self::argument(Some(whole)), ffi::CL_BUFFER_CREATE_TYPE_REGION);
        // SAFETY: the whole is alive, and that kind of part is described by a region.
        let buffer = unsafe {
            Handle::create("clCreateSubBuffer", ffi::clReleaseMemObject, |status| {
                ffi::clCreateSubBuffer(whole, 0, kind, (&raw const region).cast(), status)
            })?
        };
        Ok(Self { buffer, context: Arc::clone(context) })
    }

    fn fill(&self, bytes: usize) -> Result<(), CallError> {
        let (buffer, zero) = (self.buffer.raw(), 0_u8);
        // SAFETY: the call copies the pattern, which is one byte, and checks the range.
        self.context.order("clEnqueueFillBuffer", |queue, event| unsafe {
            let pattern = (&raw const zero).cast();
            ffi::clEnqueueFillBuffer(queue, buffer, pattern, 1, 0, bytes, 0, null(), event)
        })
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

    unsafe fn clear(&self, bytes: usize) -> Result<(), Failure> {
        if bytes == 0 { Ok(()) } else { Ok(self.fill(bytes)?) }
    }
}
