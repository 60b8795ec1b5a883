//! The thread behind a queue.
//!
//! It puts launches on the device's stream one behind another, and waits only when it must: to copy,
//! to follow other queues' work, to learn whether a launch's input is sound, or for want of tasks.

use crate::allocation::Use;
use crate::bound::BoundArguments;
use crate::event::{Fault, Outcome, Promise, QueueId};
use crate::hazards::Dependencies;
use crate::journal::Journal;
use crate::launch::Launch;
use crate::loaded::Ready;
use crate::lock::lock;
use crate::{Context, Error, Event, Failure, spoilt};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

/// A thread that runs this far ahead of its device is made to wait, so that memory stays flat.
const DEPTH: usize = 1024;

/// The CPU backend runs kernels on the launching thread too.
const STACK_SIZE: usize = 8 << 20;

/// Launches end together, so this bounds how late an event is, and how long a dropped buffer lives.
const MAX_IN_FLIGHT: usize = 64;

/// A queue's failures, the oldest first.
pub(super) type Faults = Arc<Mutex<Vec<Arc<Fault>>>>;

/// Fields drop in order, so even in a panic the work lets go of its buffers before it counts as over.
pub(super) struct Task {
    pub work: Work,
    pub uses: Vec<Use>,
    pub dependencies: Dependencies,
    pub promise: Promise,
}

pub(super) enum Work {
    /// The arguments were prepared with the launch, and its dependencies rule out every conflict.
    Launch(Launch, Box<dyn BoundArguments>),
    Copy(Box<dyn FnOnce() -> Result<(), Error> + Send>),
    Nothing,
}

/// Where a queue's work is done.
pub(super) enum Runner {
    /// Fields drop in order, and the thread ends once nobody can send it tasks.
    Thread { tasks: SyncSender<Task>, _thread: Joined },
    /// A guest starts no thread, so the caller does the work, or puts it on the host's stream.
    Caller(Worker),
    /// In a forked child, which lacks the thread.
    Abandoned,
}

/// Waits for the thread when it is dropped.
pub(super) struct Joined(Option<JoinHandle<()>>);

impl Runner {
    pub fn start(context: &Arc<Context>, faults: Faults, id: QueueId) -> Result<Self, Failure> {
        let mut worker =
            Worker { journal: None, in_flight: Vec::new(), context: Arc::clone(context), faults };
        if context.backend.is_guest() {
            return Ok(Self::Caller(worker));
        }
        // A profile times each launch by itself.
        if context.recorder.is_none() {
            worker.journal = context.backend.new_stream()?.map(Journal::new);
        }
        let (tasks, receiver) = mpsc::sync_channel(DEPTH);
        let builder = thread::Builder::new().name(format!("isokern-queue-{}", id.0));
        match builder.stack_size(STACK_SIZE).spawn(move || worker.serve(&receiver)) {
            Ok(thread) => Ok(Self::Thread { tasks, _thread: Joined(Some(thread)) }),
            Err(error) => {
                let reason = format!("a queue's thread could not start: {error}");
                Err(Failure::unavailable(reason, "use fewer queues"))
            }
        }
    }

    pub fn send(&mut self, task: Task) {
        match self {
            // If the thread is gone, dropping the task fails its event.
            Self::Thread { tasks, .. } => drop(tasks.send(task)),
            Self::Caller(worker) => worker.begin(task),
            Self::Abandoned => {}
        }
    }
}

impl Drop for Joined {
    fn drop(&mut self) {
        // A panic has failed the thread's events.
        drop(self.0.take().map(JoinHandle::join));
    }
}

/// Fields drop in order, so even in a panic the stream is idle before its launches are let go.
pub(super) struct Worker {
    journal: Option<Journal>,
    in_flight: Vec<InFlight>,
    context: Arc<Context>,
    faults: Faults,
}

/// Fields drop in order, as those of a [`Task`] do.
struct InFlight {
    launch: Launch,
    /// Its status word if it has checks, or why the stream refused it.
    word: Result<Option<usize>, Failure>,
    promise: Promise,
}

impl Worker {
    fn serve(mut self, tasks: &Receiver<Task>) {
        while let Ok(task) = tasks.try_recv().or_else(|_| {
            self.land();
            tasks.recv()
        }) {
            self.begin(task);
        }
    }

    fn begin(&mut self, task: Task) {
        let is_streamed = self.journal.is_some() && matches!(task.work, Work::Launch(..));
        let can_follow = is_streamed
            && self.in_flight.len() < MAX_IN_FLIGHT
            && task.dependencies.are_met_in_order(|event| self.may_fail(event));
        let mut inputs = Ok(());
        if !can_follow {
            self.land();
            inputs = task.dependencies.wait();
        }
        if let Err(fault) = inputs.and_then(|()| spoilt::admit(&task.uses).map_err(Fault::new)) {
            self.land();
            // An upload was to replace its view, and the floats there have been forgotten.
            let clears = matches!(task.work, Work::Copy(_));
            drop(task.work);
            return self.end(task.promise, task.uses, Err(fault), clears);
        }
        let outcome = match task.work {
            Work::Launch(launch, bound) => match (&mut self.journal, &launch.ready) {
                (Some(journal), Ready::Source(module)) => {
                    tracing::trace!(kernel = launch.kernel, units = launch.units, "enqueueing");
                    let backend = &*self.context.backend;
                    // SAFETY: what conflicts with it is over or ahead of it in the stream, and it
                    // stays in flight until the stream has been waited for.
                    let word = unsafe { journal.launch(backend, &launch, module, &*bound) };
                    return self.in_flight.push(InFlight { launch, word, promise: task.promise });
                }
                // SAFETY: what conflicts with it is over.
                _ => unsafe { launch.run(&self.context, &*bound) },
            },
            Work::Copy(copy) => copy(),
            Work::Nothing => Ok(()),
        };
        self.end(task.promise, task.uses, outcome.map_err(Fault::new), true);
    }

    /// `None` unless the event is that of a launch in flight.
    fn may_fail(&self, event: &Event) -> Option<bool> {
        let launch = self.in_flight.iter().rfind(|it| it.promise.is_of(event))?;
        Some(!matches!(launch.word, Ok(None)))
    }

    /// Waits for the launches in flight, and ends their events in order.
    fn land(&mut self) {
        let Some(journal) = self.journal.as_mut().filter(|_| !self.in_flight.is_empty()) else {
            return;
        };
        let failed = journal.collect();
        for InFlight { launch, word, promise } in std::mem::take(&mut self.in_flight) {
            let outcome = word.and_then(|word| {
                let own =
                    failed.as_ref().map_err(Clone::clone)?.iter().find(|it| Some(it.word) == word);
                own.map_or(Ok(()), |it| Err(it.failure.clone()))
            });
            let Launch { kernel, views, .. } = launch;
            let fault = |failure| Fault::new(self.context.error(failure).in_kernel(kernel));
            self.end(promise, views, outcome.map_err(fault), true);
        }
    }

    fn end(&self, promise: Promise, uses: Vec<Use>, outcome: Outcome, has_run: bool) {
        if let Err(fault) = &outcome {
            // SAFETY: what conflicts with the work is over, or waits for its promise.
            unsafe { spoilt::spoil(&uses, fault.error(), has_run) };
            let mut faults = lock(&self.faults);
            faults.retain(|known| !known.is_reported());
            if faults.len() < DEPTH && !faults.iter().any(|known| Arc::ptr_eq(known, fault)) {
                faults.push(Arc::clone(fault));
            }
        }
        drop(uses);
        promise.keep(outcome);
    }
}
