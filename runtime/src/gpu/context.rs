use super::staging::Staging;
use super::{Driver, Handle};
use crate::Failure;
use crate::lock::lock;
use std::sync::{Arc, Mutex};

/// A device, and the streams that isokern uses on it.
pub(super) struct Context {
    pub driver: Arc<dyn Driver>,
    /// If there is one, all work goes on it.
    pub host_stream: Option<Handle>,
    /// Each operation takes a stream to itself, so the work of several threads overlaps.
    idle_streams: Mutex<Vec<Handle>>,
    pub staging: Staging,
}

impl Context {
    pub fn new(driver: Arc<dyn Driver>, host_stream: Option<Handle>) -> Arc<Self> {
        Arc::new(Self {
            driver,
            host_stream,
            idle_streams: Mutex::default(),
            staging: Staging::default(),
        })
    }

    /// Makes calls while the device is current on this thread.
    pub fn enter<T>(
        &self,
        calls: impl FnOnce(&dyn Driver) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let previous = self.driver.enter()?;
        let result = calls(&*self.driver);
        // SAFETY: the device was entered above.
        unsafe { self.driver.leave(previous) };
        result
    }

    /// Enqueues work and waits for it.
    pub fn run(
        &self,
        enqueue: impl FnOnce(&dyn Driver, Handle) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let stream = self.take_stream()?;
        let outcome = self.enter(|driver| {
            let enqueued = enqueue(driver, stream);
            // SAFETY: the device is entered, and the stream is alive.
            enqueued.and(unsafe { driver.synchronize(stream) })
        });
        self.give_back(stream);
        outcome
    }

    /// Puts work ahead of all later work. On the host's stream that takes no wait.
    pub fn order(
        &self,
        enqueue: impl FnOnce(&dyn Driver, Handle) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        match self.host_stream {
            Some(stream) => self.enter(|driver| enqueue(driver, stream)),
            None => self.run(enqueue),
        }
    }

    pub fn take_stream(&self) -> Result<Handle, Failure> {
        let spare = self.host_stream.or_else(|| lock(&self.idle_streams).pop());
        // SAFETY: the device is entered.
        spare.map_or_else(|| self.enter(|driver| unsafe { driver.create_stream() }), Ok)
    }

    /// Takes back a stream that has no work of isokern's left.
    pub fn give_back(&self, stream: Handle) {
        if self.host_stream.is_none() {
            lock(&self.idle_streams).push(stream);
        }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        self.unpin_stages();
        for &stream in lock(&self.idle_streams).iter() {
            // SAFETY: this value owns the stream, which has no work left.
            drop(self.enter(|driver| unsafe { driver.destroy_stream(stream) }));
        }
    }
}
