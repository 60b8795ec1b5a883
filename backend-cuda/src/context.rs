use crate::event::Event;
use crate::status::check;
use cudarc::driver::sys::{self, CUcontext, CUdevice, CUresult, CUstream};
use isokern_runtime::Failure;
use std::ptr;
use std::time::Duration;

/// `CU_STREAM_PER_THREAD`: each host thread has its own stream, so their work overlaps.
pub(crate) const STREAM: CUstream = ptr::without_provenance_mut(2);

pub(crate) struct Context {
    pub raw: CUcontext,
    owner: Owner,
}

enum Owner {
    /// A share in this device's primary context, which the CUDA runtime of a host program also uses.
    Shared(CUdevice),
    /// The context is the host program's, and all work goes on this stream of it.
    Host(CUstream),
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
        Ok(Self { raw, owner: Owner::Shared(device) })
    }

    /// The context of a stream. That of the default stream is the thread's current one.
    ///
    /// # Safety
    /// The driver is started, and the stream outlives the result.
    pub unsafe fn of_stream(stream: CUstream) -> Result<Self, Failure> {
        if stream == STREAM {
            let reason =
                "cudaStreamPerThread is another stream on each thread, so it keeps no order";
            return Err(Failure::input(reason.to_owned()));
        }
        let mut raw = ptr::null_mut();
        // SAFETY: the caller's promise, and the pointer is to a local.
        check("cuStreamGetCtx", unsafe { sys::cuStreamGetCtx(stream, &mut raw) })?;
        Ok(Self { raw, owner: Owner::Host(stream) })
    }

    pub fn host_stream(&self) -> Option<CUstream> {
        if let Owner::Host(stream) = self.owner { Some(stream) } else { None }
    }

    /// Makes the context current on this thread until the result is dropped. The host program
    /// then has its own context back.
    pub fn enter(&self) -> Result<Current<'_>, Failure> {
        // SAFETY: the context is retained, or outlives this value.
        check("cuCtxPushCurrent", unsafe { sys::cuCtxPushCurrent_v2(self.raw) })?;
        Ok(Current { context: self })
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        if let Owner::Shared(device) = self.owner {
            // SAFETY: this value retained the context once.
            unsafe { sys::cuDevicePrimaryCtxRelease_v2(device) };
        }
    }
}

/// Proof that a context is current on this thread.
pub(crate) struct Current<'a> {
    context: &'a Context,
}

impl Current<'_> {
    /// Enqueues one operation and waits for it.
    pub fn run(
        &self,
        call: &'static str,
        enqueue: impl FnOnce(CUstream) -> CUresult,
    ) -> Result<(), Failure> {
        let stream = self.context.host_stream().unwrap_or(STREAM);
        check(call, enqueue(stream))?;
        // SAFETY: the stream's context is current.
        check(call, unsafe { sys::cuStreamSynchronize(stream) })
    }

    /// Puts one operation ahead of all later ones. On the host's stream that takes no wait.
    pub fn order(
        &self,
        call: &'static str,
        enqueue: impl FnOnce(CUstream) -> CUresult,
    ) -> Result<(), Failure> {
        match self.context.host_stream() {
            Some(stream) => check(call, enqueue(stream)),
            None => self.run(call, enqueue),
        }
    }

    pub fn device(&self) -> Result<CUdevice, Failure> {
        let mut device = 0;
        // SAFETY: a context is current, and the pointer is to a local.
        check("cuCtxGetDevice", unsafe { sys::cuCtxGetDevice(&mut device) }).map(|()| device)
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
