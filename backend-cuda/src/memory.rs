use crate::context::Context;
use crate::status::check;
use cudarc::driver::sys::{self, CUdeviceptr, CUresult};
use isokern_runtime::{Failure, Memory};
use std::any::Any;
use std::sync::Arc;

pub(crate) struct Allocation {
    address: CUdeviceptr,
    context: Arc<Context>,
}

impl Allocation {
    pub fn zeroed(context: &Arc<Context>, bytes: usize) -> Result<Self, Failure> {
        // The driver refuses a size of zero.
        let size = bytes.max(1);
        let current = context.enter()?;
        let mut address = 0;
        // SAFETY: a context is current, and the pointer is to a local.
        match unsafe { sys::cuMemAlloc_v2(&mut address, size) } {
            CUresult::CUDA_ERROR_OUT_OF_MEMORY => return Err(Failure::out_of_memory(bytes)),
            status => check("cuMemAlloc", status)?,
        }
        let allocation = Self { address, context: Arc::clone(context) };
        // SAFETY: the range is the whole allocation.
        current.run("cuMemsetD8Async", |stream| unsafe {
            sys::cuMemsetD8Async(address, 0, size, stream)
        })?;
        Ok(allocation)
    }

    /// What a kernel receives for `memory`.
    pub fn argument(memory: Option<&dyn Memory>) -> CUdeviceptr {
        memory.map_or(0, |memory| {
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
        // Plain `cuMemcpyHtoD` may return while pageable memory is still being staged.
        let to = self.address + offset as u64;
        // SAFETY: the caller vouches for the range, and `run` waits for the copy.
        self.context.enter()?.run("cuMemcpyHtoDAsync", |stream| unsafe {
            sys::cuMemcpyHtoDAsync_v2(to, bytes.as_ptr().cast(), bytes.len(), stream)
        })
    }

    unsafe fn read(&self, offset: usize, bytes: &mut [u8]) -> Result<(), Failure> {
        if bytes.is_empty() {
            return Ok(());
        }
        let from = self.address + offset as u64;
        // SAFETY: the caller vouches for the range, and `run` waits for the copy.
        self.context.enter()?.run("cuMemcpyDtoHAsync", |stream| unsafe {
            sys::cuMemcpyDtoHAsync_v2(bytes.as_mut_ptr().cast(), from, bytes.len(), stream)
        })
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        if let Ok(_current) = self.context.enter() {
            // SAFETY: this value owns the allocation, and all work on it was waited for.
            unsafe { sys::cuMemFree_v2(self.address) };
        }
    }
}
