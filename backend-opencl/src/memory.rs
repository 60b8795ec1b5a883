use crate::context::Context;
use crate::handle::Handle;
use crate::query;
use crate::queue::Enqueue;
use crate::status::CallError;
use isokern_runtime::{Failure, Loan, Memory};
use ocl::ffi::{self, cl_mem};
use std::any::Any;
use std::ptr::{null, null_mut};
use std::sync::Arc;

pub(crate) const FILL: &str = "clEnqueueFillBuffer";
pub(crate) const WRITE: &str = "clEnqueueWriteBuffer";
pub(crate) const READ: &str = "clEnqueueReadBuffer";

pub(crate) struct Allocation {
    buffer: Handle,
    context: Arc<Context>,
}

impl Allocation {
    pub fn new(context: &Arc<Context>, bytes: usize) -> Result<Self, CallError> {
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
        Ok(Self { buffer, context: Arc::clone(context) })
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

    /// What a kernel receives for `memory`.
    pub fn argument(memory: Option<&dyn Memory>) -> cl_mem {
        memory.map_or(null_mut(), |memory| {
            let own: Option<&Self> = (memory as &dyn Any).downcast_ref();
            own.expect("a dispatch holds buffers of its own backend").buffer.raw()
        })
    }
}

/// # Safety
/// The range lies inside the memory, and nothing else uses it until the command is over.
pub(crate) unsafe fn clearing(memory: &dyn Memory, bytes: usize) -> impl Enqueue {
    let (buffer, zero) = (Allocation::argument(Some(memory)), 0_u8);
    // SAFETY: the call copies the pattern, which is one byte.
    move |queue, event| unsafe {
        let pattern = (&raw const zero).cast();
        ffi::clEnqueueFillBuffer(queue, buffer, pattern, 1, 0, bytes, 0, null(), event)
    }
}

/// # Safety
/// Both sides have the bytes, and keep them until the command is over.
pub(crate) unsafe fn writing(to: &dyn Memory, offset: usize, from: &[u8]) -> impl Enqueue {
    let (buffer, size, from) = (Allocation::argument(Some(to)), from.len(), from.as_ptr().cast());
    // SAFETY: both sides have the bytes.
    move |queue, event| unsafe {
        ffi::clEnqueueWriteBuffer(
            queue,
            buffer,
            ffi::CL_FALSE,
            offset,
            size,
            from,
            0,
            null(),
            event,
        )
    }
}

/// # Safety
/// As for [`writing`].
pub(crate) unsafe fn reading(from: &dyn Memory, offset: usize, to: *mut [u8]) -> impl Enqueue {
    let (buffer, size, to) = (Allocation::argument(Some(from)), to.len(), to.cast());
    // SAFETY: both sides have the bytes.
    move |queue, event| unsafe {
        ffi::clEnqueueReadBuffer(queue, buffer, ffi::CL_FALSE, offset, size, to, 0, null(), event)
    }
}

// Platforms allocate lazily, so it is often the first write that finds the memory short.
impl Memory for Allocation {
    unsafe fn write(&self, offset: usize, bytes: &[u8]) -> Result<(), Failure> {
        if bytes.is_empty() {
            return Ok(());
        }
        // SAFETY: the caller vouches for the range, and the transfer waits.
        let outcome = self.context.transfer(WRITE, unsafe { writing(self, offset, bytes) });
        outcome.map_err(|error| error.while_allocating(bytes.len()))
    }

    unsafe fn read(&self, offset: usize, bytes: *mut [u8]) -> Result<(), Failure> {
        if bytes.is_empty() {
            return Ok(());
        }
        // SAFETY: the caller vouches for the range, and the transfer waits.
        Ok(self.context.transfer(READ, unsafe { reading(self, offset, bytes) })?)
    }

    unsafe fn clear(&self, bytes: usize) -> Result<(), Failure> {
        if bytes == 0 {
            return Ok(());
        }
        // SAFETY: the caller vouches for the range, and later work comes after the fill.
        let outcome = self.context.order(FILL, unsafe { clearing(self, bytes) });
        outcome.map_err(|error| error.while_allocating(bytes))
    }
}
