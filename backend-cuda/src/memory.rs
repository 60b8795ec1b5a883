use crate::context::Context;
use crate::status::check;
use cudarc::driver::sys::{self, CUdeviceptr, CUpointer_attribute as Attribute, CUresult};
use isokern_runtime::{Failure, Loan, Memory};
use std::any::Any;
use std::ffi::c_void;
use std::sync::Arc;

pub(crate) struct Allocation {
    address: CUdeviceptr,
    is_own: bool,
    context: Arc<Context>,
}

impl Allocation {
    pub fn zeroed(context: &Arc<Context>, bytes: usize) -> Result<Self, Failure> {
        // The driver refuses a size of zero.
        let size = bytes.max(1);
        let _current = context.enter()?;
        let mut address = 0;
        // Plain allocating and freeing may wait for the whole device.
        // SAFETY: a context is current, and the pointer is to a local.
        let (call, status) = unsafe {
            match context.host_stream() {
                Some(stream) => {
                    ("cuMemAllocAsync", sys::cuMemAllocAsync(&mut address, size, stream))
                }
                None => ("cuMemAlloc", sys::cuMemAlloc_v2(&mut address, size)),
            }
        };
        if status == CUresult::CUDA_ERROR_OUT_OF_MEMORY {
            return Err(Failure::out_of_memory(bytes));
        }
        check(call, status)?;
        let allocation = Self { address, is_own: true, context: Arc::clone(context) };
        // SAFETY: the range is the whole allocation.
        unsafe { allocation.clear(size)? };
        Ok(allocation)
    }

    /// Memory that something else frees.
    pub fn at(context: &Arc<Context>, address: CUdeviceptr) -> Self {
        Self { address, is_own: false, context: Arc::clone(context) }
    }

    pub fn borrow(context: &Arc<Context>, address: usize) -> Result<Loan, Failure> {
        let _current = context.enter()?;
        let ask = |attribute| {
            let mut value = 0_usize;
            let to = (&raw mut value).cast::<c_void>();
            // SAFETY: both attributes have the size of an address, and any address may be asked about.
            match unsafe { sys::cuPointerGetAttribute(to, attribute, address as CUdeviceptr) } {
                CUresult::CUDA_ERROR_INVALID_VALUE => {
                    Err(Failure::input("the borrowed memory is unknown to CUDA".to_owned()))
                }
                status => check("cuPointerGetAttribute", status).map(|()| value),
            }
        };
        let start = ask(Attribute::CU_POINTER_ATTRIBUTE_RANGE_START_ADDR)?;
        let end = start + ask(Attribute::CU_POINTER_ATTRIBUTE_RANGE_SIZE)?;
        let memory = Box::new(Self::at(context, address as CUdeviceptr));
        Ok(Loan { memory, address, room: end.saturating_sub(address) })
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

    unsafe fn clear(&self, bytes: usize) -> Result<(), Failure> {
        if bytes == 0 {
            return Ok(());
        }
        // SAFETY: the caller vouches for the range, and later work comes after the fill.
        self.context.enter()?.order("cuMemsetD8Async", |stream| unsafe {
            sys::cuMemsetD8Async(self.address, 0, bytes, stream)
        })
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        if self.is_own
            && let Ok(_current) = self.context.enter()
        {
            // SAFETY: this value owns the allocation, and all work on it is over or ahead in the stream.
            unsafe {
                match self.context.host_stream() {
                    Some(stream) => sys::cuMemFreeAsync(self.address, stream),
                    None => sys::cuMemFree_v2(self.address),
                }
            };
        }
    }
}
