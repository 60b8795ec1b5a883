use crate::event::Event;
use crate::runtime::{Handle, Runtime, STREAM_NON_BLOCKING, STREAM_PER_THREAD, SUCCESS, Status};
use isokern_runtime::Failure;
use std::ffi::c_int;
use std::ptr;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// A device, and the streams that were made on it.
pub(crate) struct Context {
    pub hip: &'static Runtime,
    pub device: c_int,
    /// If there is one, all work goes on it.
    pub host_stream: Option<Handle>,
    /// Each operation takes a stream to itself, so the work of several threads overlaps.
    idle_streams: Mutex<Vec<Handle>>,
}

// SAFETY: streams belong to a device, not to a thread.
unsafe impl Send for Context {}
// SAFETY: the streams are behind a lock, and the HIP runtime is thread-safe.
unsafe impl Sync for Context {}

impl Context {
    pub fn new(index: usize) -> Result<Self, Failure> {
        let (hip, idle_streams) = (Runtime::get()?, Mutex::default());
        Ok(Self { hip, device: index as c_int, host_stream: None, idle_streams })
    }

    /// The device of a stream. That of the null stream is the thread's current one.
    ///
    /// # Safety
    /// The stream outlives the result.
    pub unsafe fn of_stream(stream: Handle) -> Result<Self, Failure> {
        if stream == STREAM_PER_THREAD {
            let reason =
                "hipStreamPerThread is another stream on each thread, so it keeps no order";
            return Err(Failure::input(reason.to_owned()));
        }
        let (hip, mut device) = (Runtime::get()?, 0);
        // SAFETY: the caller's promise, and the pointer is to a local.
        hip.check("hipStreamGetDevice", unsafe { (hip.hipStreamGetDevice)(stream, &mut device) })?;
        Ok(Self { hip, device, host_stream: Some(stream), idle_streams: Mutex::default() })
    }

    /// Makes the device current on this thread until the result is dropped. The host program
    /// then has its own device back.
    pub fn enter(&self) -> Result<Current<'_>, Failure> {
        let (hip, mut previous) = (self.hip, 0);
        // SAFETY: the pointer is to a local, and the device exists.
        unsafe {
            hip.check("hipGetDevice", (hip.hipGetDevice)(&mut previous))?;
            hip.check("hipSetDevice", (hip.hipSetDevice)(self.device))?;
        }
        Ok(Current { context: self, previous })
    }

    /// Takes back a stream that has no work of isokern's left.
    pub fn give_back(&self, stream: Handle) {
        if self.host_stream.is_none() {
            self.idle_streams().push(stream);
        }
    }

    fn idle_streams(&self) -> MutexGuard<'_, Vec<Handle>> {
        self.idle_streams.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        if let Ok(_current) = self.enter() {
            for stream in self.idle_streams().drain(..) {
                // SAFETY: this value owns the stream, which has no work left.
                unsafe { (self.hip.hipStreamDestroy)(stream) };
            }
        }
    }
}

/// Proof that a device is current on this thread.
pub(crate) struct Current<'a> {
    context: &'a Context,
    previous: c_int,
}

impl Current<'_> {
    /// Enqueues one operation and waits for it.
    pub fn run(
        &self,
        call: &'static str,
        enqueue: impl FnOnce(&Runtime, Handle) -> Status,
    ) -> Result<(), Failure> {
        let hip = self.context.hip;
        let stream = self.take_stream()?;
        let outcome = hip.check(call, enqueue(hip, stream)).and_then(|()| {
            // SAFETY: the stream is alive.
            hip.check(call, unsafe { (hip.hipStreamSynchronize)(stream) })
        });
        self.context.give_back(stream);
        outcome
    }

    /// Puts one operation ahead of all later ones. On the host's stream that takes no wait.
    pub fn order(
        &self,
        call: &'static str,
        enqueue: impl FnOnce(&Runtime, Handle) -> Status,
    ) -> Result<(), Failure> {
        let hip = self.context.hip;
        match self.context.host_stream {
            Some(stream) => hip.check(call, enqueue(hip, stream)),
            None => self.run(call, enqueue),
        }
    }

    /// Like [`run`](Self::run), and tells how long the device took.
    pub fn run_timed(
        &self,
        call: &'static str,
        enqueue: impl FnOnce(Handle) -> Status,
    ) -> Result<Duration, Failure> {
        let (start, end) = (Event::new(self.context.hip)?, Event::new(self.context.hip)?);
        let mut recorded = [SUCCESS; 2];
        // SAFETY: the stream and the events were made while this device was current.
        self.run(call, |_, stream| unsafe {
            recorded[0] = start.record(stream);
            let status = enqueue(stream);
            recorded[1] = end.record(stream);
            status
        })?;
        let hip = self.context.hip;
        recorded.into_iter().try_for_each(|status| hip.check("hipEventRecord", status))?;
        end.since(&start)
    }

    pub fn take_stream(&self) -> Result<Handle, Failure> {
        if let Some(stream) = self.context.host_stream.or_else(|| self.context.idle_streams().pop())
        {
            return Ok(stream);
        }
        let (hip, mut stream) = (self.context.hip, ptr::null_mut());
        // SAFETY: the pointer is to a local.
        let status = unsafe { (hip.hipStreamCreateWithFlags)(&mut stream, STREAM_NON_BLOCKING) };
        hip.check("hipStreamCreateWithFlags", status).map(|()| stream)
    }
}

impl Drop for Current<'_> {
    fn drop(&mut self) {
        // SAFETY: the runtime itself reported this device.
        unsafe { (self.context.hip.hipSetDevice)(self.previous) };
    }
}
