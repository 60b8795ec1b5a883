use crate::context::{Current, STREAM};
use crate::status::check;
use cudarc::driver::sys::{self, CUevent, CUresult};
use isokern_runtime::Failure;
use std::ptr;
use std::time::Duration;

/// A mark in a stream, which takes the device's time when the stream reaches it.
pub(crate) struct Event<'a> {
    raw: CUevent,
    _current: &'a Current<'a>,
}

impl<'a> Event<'a> {
    pub fn new(current: &'a Current<'a>) -> Result<Self, Failure> {
        let mut raw = ptr::null_mut();
        // SAFETY: a context is current, and the pointer is to a local.
        check("cuEventCreate", unsafe { sys::cuEventCreate(&mut raw, 0) })?;
        Ok(Self { raw, _current: current })
    }

    /// Puts the event in this thread's stream.
    pub fn record(&self) -> CUresult {
        // SAFETY: the event is alive, and its context is current.
        unsafe { sys::cuEventRecord(self.raw, STREAM) }
    }

    /// The stream has passed both events.
    pub fn since(&self, start: &Self) -> Result<Duration, Failure> {
        const CALL: &str = "cuEventElapsedTime";
        type Elapsed = unsafe extern "C" fn(*mut f32, CUevent, CUevent) -> CUresult;
        let mut milliseconds = 0.0;
        // SAFETY: that is the function's type, both events are alive, and the pointer is to a local.
        check(CALL, unsafe {
            // `cudarc` binds only the second version, which drivers before CUDA 12.8 lack.
            let elapsed = sys::culib().get::<Elapsed>(CALL.as_bytes());
            let elapsed = elapsed.map_err(|error| Failure::vendor(CALL, error.to_string()))?;
            elapsed(&mut milliseconds, start.raw, self.raw)
        })?;
        Ok(Duration::try_from_secs_f32(milliseconds / 1e3).unwrap_or_default())
    }
}

impl Drop for Event<'_> {
    fn drop(&mut self) {
        // SAFETY: this value owns the event, and its context is current.
        unsafe { sys::cuEventDestroy_v2(self.raw) };
    }
}
