use crate::{Dispatch, Failure, Memory, Module};

/// Work that a device does in order, while the host goes on. Its modules and memory come from the
/// backend that made it, or from one [`beside`](crate::Backend::beside) that.
///
/// # Safety
/// Each `unsafe` method enqueues what its namesake of [`Module`] or [`Memory`] does, on at least one
/// byte. It asks the same of its caller, until [`wait`](Self::wait) has returned.
#[allow(clippy::missing_safety_doc, reason = "the trait states the one condition")]
pub trait Stream: Send + Sync {
    /// Enqueues a kernel.
    unsafe fn launch(&self, module: &dyn Module, dispatch: &Dispatch<'_>) -> Result<(), Failure>;

    /// Enqueues a fill of the first `bytes` with zeros.
    unsafe fn clear(&self, memory: &dyn Memory, bytes: usize) -> Result<(), Failure>;

    /// Enqueues a copy to the device.
    unsafe fn write(&self, to: &dyn Memory, offset: usize, from: &[u8]) -> Result<(), Failure>;

    /// Enqueues a copy to the host.
    unsafe fn read(&self, from: &dyn Memory, offset: usize, to: *mut [u8]) -> Result<(), Failure>;

    /// Waits for all that has been enqueued.
    fn wait(&self) -> Result<(), Failure>;

    /// Whether all work is over, or has failed. It does not wait.
    fn is_idle(&self) -> bool;

    /// Whether its work takes turns with that of the backend's other streams.
    fn is_shared(&self) -> bool {
        false
    }
}

/// The stream of a backend that has none.
pub(crate) struct Immediate;

impl Stream for Immediate {
    unsafe fn launch(&self, module: &dyn Module, dispatch: &Dispatch<'_>) -> Result<(), Failure> {
        // SAFETY: the dispatch matches the kernel, and nothing else uses what it writes.
        unsafe { module.run(dispatch) }
    }

    unsafe fn clear(&self, memory: &dyn Memory, bytes: usize) -> Result<(), Failure> {
        // SAFETY: the range lies inside the allocation, and no other use conflicts.
        unsafe { memory.clear(bytes) }
    }

    unsafe fn write(&self, to: &dyn Memory, offset: usize, from: &[u8]) -> Result<(), Failure> {
        // SAFETY: the range lies inside the allocation, and no other use conflicts.
        unsafe { to.write(offset, from) }
    }

    unsafe fn read(&self, from: &dyn Memory, offset: usize, to: *mut [u8]) -> Result<(), Failure> {
        // SAFETY: the range lies inside the allocation, and no other use conflicts.
        unsafe { from.read(offset, to) }
    }

    fn wait(&self) -> Result<(), Failure> {
        Ok(())
    }

    fn is_idle(&self) -> bool {
        true
    }
}
