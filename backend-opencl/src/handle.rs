use crate::status::{CallError, check};
use ocl::ffi::{self, cl_int};
use std::ffi::c_void;

type Release = unsafe extern "system" fn(*mut c_void) -> cl_int;

/// One reference to an OpenCL object, given up on drop.
pub(crate) struct Handle {
    raw: *mut c_void,
    release: Option<Release>,
}

// SAFETY: OpenCL objects belong to no thread.
unsafe impl Send for Handle {}
// SAFETY: every OpenCL 1.2 call is thread-safe except `clSetKernelArg`, which is made under a lock.
unsafe impl Sync for Handle {}

impl Handle {
    /// Owns what `create` returns, if the status that it stores is a success.
    ///
    /// # Safety
    /// `release` is the release function of the kind of object that `create` makes.
    pub unsafe fn create(
        call: &'static str,
        release: Release,
        create: impl FnOnce(&mut cl_int) -> *mut c_void,
    ) -> Result<Self, CallError> {
        let mut status = ffi::CL_SUCCESS;
        let raw = create(&mut status);
        check(call, status)?;
        Ok(Self { raw, release: Some(release) })
    }

    /// An object that something else keeps alive and releases.
    pub fn borrowed(raw: *mut c_void) -> Self {
        Self { raw, release: None }
    }

    pub fn raw(&self) -> *mut c_void {
        self.raw
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        if let Some(release) = self.release {
            // SAFETY: this value owns one reference. A release fails only on a device that is lost.
            unsafe { release(self.raw) };
        }
    }
}
