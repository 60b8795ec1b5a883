use crate::runtime::{Handle, Runtime, Status};
use isokern_runtime::Failure;
use std::ptr;
use std::time::Duration;

/// A mark in a stream, which takes the device's time when the stream reaches it.
pub(crate) struct Event {
    raw: Handle,
    hip: &'static Runtime,
}

impl Event {
    /// An event of the current device.
    pub fn new(hip: &'static Runtime) -> Result<Self, Failure> {
        let mut raw = ptr::null_mut();
        // SAFETY: the pointer is to a local.
        hip.check("hipEventCreate", unsafe { (hip.hipEventCreate)(&mut raw) })?;
        Ok(Self { raw, hip })
    }

    /// # Safety
    /// The stream belongs to the event's device.
    pub unsafe fn record(&self, stream: Handle) -> Status {
        // SAFETY: the caller's promise.
        unsafe { (self.hip.hipEventRecord)(self.raw, stream) }
    }

    /// The stream has passed both events.
    pub fn since(&self, start: &Self) -> Result<Duration, Failure> {
        let (hip, mut milliseconds) = (self.hip, 0.0);
        // SAFETY: both events are alive, and the pointer is to a local.
        let status = unsafe { (hip.hipEventElapsedTime)(&mut milliseconds, start.raw, self.raw) };
        hip.check("hipEventElapsedTime", status)?;
        Ok(Duration::try_from_secs_f32(milliseconds / 1e3).unwrap_or_default())
    }
}

impl Drop for Event {
    fn drop(&mut self) {
        // SAFETY: this value owns the event.
        unsafe { (self.hip.hipEventDestroy)(self.raw) };
    }
}
