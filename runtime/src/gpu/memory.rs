use super::Handle;
use super::context::Context;
use crate::lock::lock;
use crate::{Failure, Memory};
use std::any::Any;
use std::ptr::NonNull;
use std::sync::Arc;

pub(super) struct Allocation {
    address: Handle,
    is_own: bool,
    context: Arc<Context>,
}

impl Allocation {
    pub fn new(context: &Arc<Context>, bytes: usize) -> Result<Self, Failure> {
        // CUDA refuses a size of zero, and HIP gives the null pointer of an absent buffer.
        let size = bytes.max(1);
        // SAFETY: the device is entered, and the host's stream outlives the context.
        let address = context.enter(|it| unsafe { it.allocate(size, context.host_stream) })?;
        Ok(Self { address, is_own: true, context: Arc::clone(context) })
    }

    /// Memory that something else frees.
    pub fn borrowed(context: &Arc<Context>, address: Handle) -> Self {
        Self { address, is_own: false, context: Arc::clone(context) }
    }

    pub fn address_of(memory: &dyn Memory) -> Handle {
        let own: Option<&Self> = (memory as &dyn Any).downcast_ref();
        own.expect("a dispatch holds buffers of its own backend").address
    }
}

impl Memory for Allocation {
    unsafe fn write(&self, offset: usize, bytes: &[u8]) -> Result<(), Failure> {
        if bytes.is_empty() {
            return Ok(());
        }
        // SAFETY: the range lies inside the allocation.
        unsafe { self.context.upload(self.address + offset, bytes) }
    }

    unsafe fn read(&self, offset: usize, bytes: *mut [u8]) -> Result<(), Failure> {
        if bytes.is_empty() {
            return Ok(());
        }
        // SAFETY: the range lies inside the allocation, and `bytes` can be written.
        unsafe { self.context.download(bytes, self.address + offset) }
    }

    unsafe fn clear(&self, bytes: usize) -> Result<(), Failure> {
        if bytes == 0 {
            return Ok(());
        }
        // SAFETY: the range lies inside the allocation, and later work comes after the fill.
        self.context.order(|it, stream| unsafe { it.clear(self.address, bytes, stream) })
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        if self.is_own {
            // SAFETY: this value owns it, and all work on it is over or ahead in the host's stream.
            drop(
                self.context.enter(|it| unsafe { it.free(self.address, self.context.host_stream) }),
            );
        }
    }
}

/// Host memory that stays page-locked until this is dropped.
pub(super) struct PinnedPages {
    start: usize,
    context: Arc<Context>,
}

impl PinnedPages {
    /// # Safety
    /// The memory outlives the result.
    pub unsafe fn new(
        context: &Arc<Context>,
        start: NonNull<u8>,
        bytes: usize,
    ) -> Result<Self, Failure> {
        // SAFETY: the device is entered, and the memory is unpinned before it is freed.
        context.enter(|driver| unsafe { driver.pin(start.as_ptr().cast(), bytes) })?;
        let start = start.as_ptr() as usize;
        lock(&context.staging.pinned).push(start..start + bytes);
        Ok(Self { start, context: Arc::clone(context) })
    }
}

impl Drop for PinnedPages {
    fn drop(&mut self) {
        lock(&self.context.staging.pinned).retain(|range| range.start != self.start);
        // SAFETY: this value pinned the address, and every copy was waited for.
        drop(self.context.enter(|driver| unsafe { driver.unpin(self.start as _) }));
    }
}
