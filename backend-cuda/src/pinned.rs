use crate::context::Context;
use crate::status::check;
use cudarc::driver::sys;
use isokern_runtime::Failure;
use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::Arc;

/// Host memory that stays page-locked until this is dropped.
pub(crate) struct Pinned {
    start: *mut c_void,
    context: Arc<Context>,
}

// SAFETY: the address only names the registration to the driver, which is thread-safe.
unsafe impl Send for Pinned {}
// SAFETY: as above.
unsafe impl Sync for Pinned {}

impl Pinned {
    /// # Safety
    /// The memory outlives the result.
    pub unsafe fn new(
        context: &Arc<Context>,
        start: NonNull<u8>,
        bytes: usize,
    ) -> Result<Self, Failure> {
        let start = start.as_ptr().cast();
        let _current = context.enter()?;
        // SAFETY: a context is current, and the caller vouches for the range.
        check("cuMemHostRegister", unsafe { sys::cuMemHostRegister_v2(start, bytes, 0) })?;
        Ok(Self { start, context: Arc::clone(context) })
    }
}

impl Drop for Pinned {
    fn drop(&mut self) {
        if let Ok(_current) = self.context.enter() {
            // SAFETY: this value registered the address, and every copy was waited for.
            unsafe { sys::cuMemHostUnregister(self.start) };
        }
    }
}
