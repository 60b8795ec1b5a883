//! The thread behind a queue. It does the waiting that the caller is spared.

use super::Flight;
use super::task::Task;
use crate::Failure;
use crate::event::QueueId;
use crate::lock::lock;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// A thread that runs this far ahead of its device is made to wait, so that memory stays flat.
const DEPTH: usize = 1024;

/// The CPU backend runs kernels on the launching thread too.
const STACK_SIZE: usize = 8 << 20;

/// How often it looks whether work that nobody waits for is over, to let go of its buffers.
const PATIENCE: Duration = Duration::from_millis(1);

/// Fields drop in order, and the thread ends once nobody can send it tasks.
pub(super) struct Worker {
    tasks: SyncSender<Task>,
    _thread: Joined,
}

/// Waits for the thread when it is dropped.
struct Joined(Option<JoinHandle<()>>);

impl Worker {
    pub fn start(flight: Arc<Mutex<Flight>>, id: QueueId) -> Result<Self, Failure> {
        let (tasks, receiver) = mpsc::sync_channel(DEPTH);
        let builder = thread::Builder::new().name(format!("isokern-queue-{}", id.0));
        match builder.stack_size(STACK_SIZE).spawn(move || serve(&flight, &receiver)) {
            Ok(thread) => Ok(Self { tasks, _thread: Joined(Some(thread)) }),
            Err(error) => {
                let reason = format!("a queue's thread could not start: {error}");
                Err(Failure::unavailable(reason, "use fewer queues"))
            }
        }
    }

    /// If the thread is gone, dropping the task fails its event.
    pub fn send(&self, task: Task) {
        drop(self.tasks.send(task));
    }
}

fn serve(flight: &Mutex<Flight>, tasks: &Receiver<Task>) {
    loop {
        let patience = if lock(flight).is_empty() { Duration::MAX } else { PATIENCE };
        match tasks.recv_timeout(patience) {
            Ok(task) => Flight::begin(flight, task),
            Err(RecvTimeoutError::Timeout) => lock(flight).land_if_idle(),
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}

impl Drop for Joined {
    fn drop(&mut self) {
        // A panic has failed the thread's events.
        drop(self.0.take().map(JoinHandle::join));
    }
}
