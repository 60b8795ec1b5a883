use crate::{Dispatch, Failure, Memory, Module};

/// The bytes in which a launch records a failed check.
pub const STATUS_SIZE: usize = isokern_codegen::Status::SIZE;

/// Launches that a device runs in order, while the host goes on. Its modules and memory come from
/// the backend that made it, or from one [`beside`](crate::Backend::beside) that.
pub trait Stream: Send + Sync {
    /// Enqueues a kernel and returns.
    ///
    /// # Safety
    /// As for [`Module::run`], until [`wait`](Self::wait) has returned. The module lives that long.
    unsafe fn launch(&self, module: &dyn Module, dispatch: &Dispatch<'_>) -> Result<(), Failure>;

    /// Waits for all that has been enqueued.
    fn wait(&self) -> Result<(), Failure>;

    /// Whether all launches are over, or have failed. It does not wait.
    fn is_idle(&self) -> bool;

    /// What the offset of a [`word`](Self::word) is a multiple of.
    fn word_spacing(&self) -> usize {
        STATUS_SIZE
    }

    /// [`STATUS_SIZE`] bytes of an allocation, as something that a kernel can be given.
    ///
    /// # Safety
    /// The word lies inside the allocation, which outlives it.
    unsafe fn word(&self, whole: &dyn Memory, offset: usize) -> Result<Box<dyn Memory>, Failure>;
}
