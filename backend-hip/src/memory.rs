use crate::context::Context;
use crate::runtime::{Handle, OUT_OF_MEMORY};
use isokern_runtime::{Failure, Memory};
use std::any::Any;
use std::ptr;
use std::sync::Arc;

pub(crate) struct Allocation {
    address: Handle,
    context: Arc<Context>,
}

// SAFETY: the address is never dereferenced on the host, and is valid on every thread.
unsafe impl Send for Allocation {}
// SAFETY: as above.
unsafe impl Sync for Allocation {}

impl Allocation {
    pub fn zeroed(context: &Arc<Context>, bytes: usize) -> Result<Self, Failure> {
        // A size of zero gives a null pointer, which kernels take for an absent buffer.
        let size = bytes.max(1);
        let current = context.enter()?;
        let mut address = ptr::null_mut();
        // SAFETY: the pointer is to a local.
        let status = unsafe { (context.hip.hipMalloc)(&mut address, size) };
        context.hip.check("hipMalloc", status).map_err(|failure| match status {
            OUT_OF_MEMORY => Failure::out_of_memory(bytes),
            _ => failure,
        })?;
        let allocation = Self { address, context: Arc::clone(context) };
        // SAFETY: the range is the whole allocation.
        current.run("hipMemsetD8Async", |hip, stream| unsafe {
            (hip.hipMemsetD8Async)(address, 0, size, stream)
        })?;
        Ok(allocation)
    }

    /// What a kernel receives for `memory`.
    pub fn argument(memory: Option<&dyn Memory>) -> Handle {
        memory.map_or(ptr::null_mut(), |memory| {
            let own: Option<&Self> = (memory as &dyn Any).downcast_ref();
            own.expect("a dispatch holds buffers of its own backend").address
        })
    }
}

impl Memory for Allocation {
    unsafe fn write(&self, offset: usize, bytes: &[u8]) -> Result<(), Failure> {
        if bytes.is_empty() {
            return Ok(());
        }
        let to = self.address.wrapping_byte_add(offset);
        // SAFETY: the caller vouches for the range, and `run` waits for the copy.
        self.context.enter()?.run("hipMemcpyHtoDAsync", |hip, stream| unsafe {
            (hip.hipMemcpyHtoDAsync)(to, bytes.as_ptr().cast(), bytes.len(), stream)
        })
    }

    unsafe fn read(&self, offset: usize, bytes: &mut [u8]) -> Result<(), Failure> {
        if bytes.is_empty() {
            return Ok(());
        }
        let from = self.address.wrapping_byte_add(offset);
        // SAFETY: the caller vouches for the range, and `run` waits for the copy.
        self.context.enter()?.run("hipMemcpyDtoHAsync", |hip, stream| unsafe {
            (hip.hipMemcpyDtoHAsync)(bytes.as_mut_ptr().cast(), from, bytes.len(), stream)
        })
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        if let Ok(_current) = self.context.enter() {
            // SAFETY: this value owns the allocation, and all work on it was waited for.
            unsafe { (self.context.hip.hipFree)(self.address) };
        }
    }
}
