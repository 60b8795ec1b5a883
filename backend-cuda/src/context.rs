use crate::event::Event;
use crate::status::check;
use cudarc::driver::sys::{self, CUcontext, CUdevice, CUresult, CUstream};
use isokern_runtime::Failure;
use std::ptr;
use std::time::Duration;

/// `CU_STREAM_PER_THREAD`: each host thread has its own stream, so their work overlaps.
pub(crate) const STREAM: CUstream = ptr::without_provenance_mut(2);

/// A share in a device's primary context, which the CUDA runtime of a host program also uses.
pub(crate) struct Context {
    device: CUdevice,
    raw: CUcontext,
}

// SAFETY: a context can be current on any number of threads, and the driver is thread-safe.
unsafe impl Send for Context {}
// SAFETY: as above.
unsafe impl Sync for Context {}

impl Context {
    pub fn retain(device: CUdevice) -> Result<Self, Failure> {
        let mut raw = ptr::null_mut();
        // SAFETY: the device exists, and the pointer is to a local.
        let status = unsafe { sys::cuDevicePrimaryCtxRetain(&mut raw, device) };
        check("cuDevicePrimaryCtxRetain", status)?;
        Ok(Self { device, raw })
    }

    /// Makes the context current on this thread until the result is dropped. The host program
    /// then has its own context back.
    pub fn enter(&self) -> Result<Current<'_>, Failure> {
        // SAFETY: the context is retained.
        check("cuCtxPushCurrent", unsafe { sys::cuCtxPushCurrent_v2(self.raw) })?;
        Ok(Current { _context: self })
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: this value retained the context once.
        unsafe { sys::cuDevicePrimaryCtxRelease_v2(self.device) };
    }
}

/// Proof that a context is current on this thread.
pub(crate) struct Current<'a> {
    _context: &'a Context,
}

impl Current<'_> {
    /// Enqueues one operation and waits for it.
    pub fn run(
        &self,
        call: &'static str,
        enqueue: impl FnOnce(CUstream) -> CUresult,
    ) -> Result<(), Failure> {
        check(call, enqueue(STREAM))?;
        // SAFETY: a context is current.
        check(call, unsafe { sys::cuStreamSynchronize(STREAM) })
    }

    /// Like [`run`](Self::run), and tells how long the device took.
    pub fn run_timed(
        &self,
        call: &'static str,
        enqueue: impl FnOnce(CUstream) -> CUresult,
    ) -> Result<Duration, Failure> {
        let (start, end) = (Event::new(self)?, Event::new(self)?);
        check("cuEventRecord", start.record())?;
        let mut recorded = CUresult::CUDA_SUCCESS;
        self.run(call, |stream| {
            let status = enqueue(stream);
            recorded = end.record();
            status
        })?;
        check("cuEventRecord", recorded)?;
        end.since(&start)
    }
}

impl Drop for Current<'_> {
    fn drop(&mut self) {
        // SAFETY: this value pushed the context that is on top, and the pointer is to a temporary.
        unsafe { sys::cuCtxPopCurrent_v2(&mut ptr::null_mut()) };
    }
}
