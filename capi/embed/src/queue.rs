use crate::abi::isokern_queue;
use crate::handle::{Kind, Object};
use crate::library::Library;
use crate::refusal::Refusal;
use crate::request::Launch;
use isokern::Device;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) struct Queue {
    pub order: Order,
    pub library: &'static Library,
}

pub(crate) enum Order {
    Queued(Mutex<isokern::Queue>),
    /// On the host's pool, where a thread that held a lock could steal work that needs it.
    AtOnce(Device),
}

// SAFETY: the kind is this type's alone.
unsafe impl Object for Queue {
    const KIND: Kind = Kind::Queue;
    type Opaque = isokern_queue;
}

impl Queue {
    /// # Safety
    /// The launch is as `isokern.h` asks.
    pub unsafe fn launch(&self, launch: Launch) -> Result<(), Refusal> {
        // SAFETY: the launch's name and arguments are alive for this call.
        unsafe {
            match &self.order {
                Order::Queued(queue) => self.library.launch((&mut *lock(queue)).into(), launch),
                Order::AtOnce(device) => self.library.launch(device.into(), launch),
            }
        }
    }

    pub fn finish(&self) -> Result<(), Refusal> {
        match &self.order {
            Order::Queued(queue) => Ok(lock(queue).finish()?),
            Order::AtOnce(_) => Ok(()),
        }
    }
}

/// An exported function that panics between two launches leaves the queue in order.
fn lock(queue: &Mutex<isokern::Queue>) -> MutexGuard<'_, isokern::Queue> {
    queue.lock().unwrap_or_else(PoisonError::into_inner)
}
