//! The work that a queue has put on its stream, and has not waited for.
//!
//! Work goes *aboard* as soon as all that it follows is over or ahead of it in the stream. The flight
//! *lands* when somebody needs an outcome: it waits once, and ends the events in order.
//!
//! Every launch behind a failed one has skipped itself, whether or not it uses the failed output. The
//! landing gives each of those its turn again, so that other work goes on as if the host had waited.

use super::task::{Faults, Task, Work};
use crate::event::Fault;
use crate::hazards::Access;
use crate::journal::Journal;
use crate::loaded::Ready;
use crate::lock::lock;
use crate::{Context, Event, Failure, spoilt};
use std::sync::{Arc, Mutex};

/// Work ends together, so this bounds how late an event is, and how long a dropped buffer lives.
const MAX_ABOARD: usize = 256;

/// Fields drop in order, so even in a panic the stream is idle before its work is let go.
pub(crate) struct Flight {
    /// `None` where each piece of work runs by itself.
    journal: Option<Journal>,
    aboard: Vec<Passenger>,
    context: Arc<Context>,
    faults: Faults,
}

struct Passenger {
    task: Task,
    /// How many of the journal's entries are its own or ahead of it.
    entries: usize,
    /// Whether the stream took it.
    enqueued: Result<(), Failure>,
}

impl Flight {
    pub(super) fn new(context: &Arc<Context>, faults: Faults) -> Result<Self, Failure> {
        // A profile times each launch by itself, and a borrowed stream has its own journal.
        let has_stream =
            !context.is_native() && context.recorder.is_none() && context.host_stream.is_none();
        let journal = has_stream.then(|| context.take_journal()).transpose()?;
        Ok(Self { journal, aboard: Vec::new(), context: Arc::clone(context), faults })
    }

    /// Puts a task on the stream, or else does it.
    pub(super) fn begin(shared: &Mutex<Self>, task: Task) {
        let mut flight = lock(shared);
        if flight.can_follow(&task) && spoilt::admit(&task.uses).is_ok() {
            return flight.board(task);
        }
        flight.land();
        let (context, faults) = (Arc::clone(&flight.context), Arc::clone(&flight.faults));
        // What it waits for may be waiting for the lock.
        drop(flight);
        let Some(task) = task.when_ready(&faults) else { return };
        let mut flight = lock(shared);
        if flight.takes(&task.work) {
            return flight.board(task);
        }
        drop(flight);
        task.run(&context, &faults);
    }

    fn takes(&self, work: &Work) -> bool {
        self.journal.as_ref().is_some_and(|journal| match work {
            Work::Launch(launch, _) => launch.audit.is_none(),
            // By itself, it overlaps the kernels of other queues.
            Work::Copy(copy) => copy.is_plain() && !(journal.is_shared() && self.aboard.is_empty()),
            Work::Failed(_) => false,
            Work::Nothing => !self.aboard.is_empty(),
        })
    }

    fn can_follow(&self, task: &Task) -> bool {
        // An upload cannot skip itself, so it must not replace what a skipped launch is yet to use.
        let is_upload = matches!(task.work, Work::Copy(_)) && task.uses[0].access == Access::Write;
        let is_ahead =
            |event: &Event| self.find(event).is_some_and(|it| !is_upload || it.entries == 0);
        self.takes(&task.work)
            && self.aboard.len() < MAX_ABOARD
            && task.dependencies.are_met_in_order(is_ahead)
    }

    fn find(&self, event: &Event) -> Option<&Passenger> {
        self.aboard.iter().rfind(|it| it.task.promise.is_of(event))
    }

    fn board(&mut self, mut task: Task) {
        let journal = self.journal.as_mut().expect("only a stream takes work");
        // SAFETY: what conflicts with it is over or ahead of it in the stream, and it stays aboard
        // until the stream has been waited for.
        let enqueued = unsafe {
            match &mut task.work {
                Work::Launch(launch, bound) => {
                    let Ready::Source(module) = &launch.ready else {
                        unreachable!("native code has no stream")
                    };
                    tracing::trace!(kernel = launch.kernel, units = launch.units, "enqueueing");
                    journal.launch(&self.context, launch, (module, &**bound), None)
                }
                Work::Copy(copy) => copy.enqueue(journal.stream()),
                Work::Failed(_) | Work::Nothing => Ok(()),
            }
        };
        let must_land = enqueued.is_err() || task.promise.is_awaited();
        self.aboard.push(Passenger { task, entries: journal.entries(), enqueued });
        if must_land {
            self.land();
        }
    }

    pub fn land_with(&mut self, event: &Event) {
        if self.find(event).is_some() {
            self.land();
        }
    }

    pub fn land_if_idle(&mut self) {
        if self.journal.as_ref().is_some_and(Journal::is_idle) {
            self.land();
        }
    }

    pub fn is_empty(&self) -> bool {
        self.aboard.is_empty()
    }

    pub fn land(&mut self) {
        let Some(journal) = self.journal.as_mut().filter(|_| !self.aboard.is_empty()) else {
            return;
        };
        let (mut failed, mut is_skipped) = (journal.collect(), false);
        let Self { context, faults, .. } = self;
        for Passenger { task, entries, enqueued } in self.aboard.drain(..) {
            if is_skipped {
                task.when_ready(faults).into_iter().for_each(|task| task.run(context, faults));
                continue;
            }
            let outcome = enqueued.and_then(|()| {
                let own =
                    failed.as_mut().map_err(|it| it.clone())?.take_if(|it| it.entry < entries);
                is_skipped = own.is_some();
                own.map_or(Ok(()), |it| Err(it.failure))
            });
            let fault = |failure| match &task.work {
                Work::Launch(launch, _) => context.error(failure).in_kernel(launch.kernel),
                Work::Copy(_) | Work::Failed(_) | Work::Nothing => context.error(failure),
            };
            let outcome = outcome.map_err(fault).map_err(Fault::new);
            task.end(faults, outcome, true);
        }
    }
}

impl Drop for Flight {
    fn drop(&mut self) {
        self.journal.take().into_iter().for_each(|it| self.context.give_back_journal(it));
    }
}
