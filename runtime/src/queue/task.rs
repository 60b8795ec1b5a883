use super::copy::HostCopy;
use crate::allocation::Use;
use crate::bound::BoundArguments;
use crate::event::{Fault, Outcome, Promise};
use crate::hazards::Dependencies;
use crate::launch::Launch;
use crate::lock::lock;
use crate::{Context, Error, spoilt};
use std::sync::{Arc, Mutex};

/// Later failures of a queue are returned only by their events, so that memory stays flat.
const MAX_FAULTS: usize = 1024;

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
    Copy(Box<dyn HostCopy>),
    /// A launch that has been run at once.
    Failed(Error),
    Nothing,
}

impl Task {
    /// Waits for its dependencies, and gives it back unless they or its buffers rule it out.
    pub fn when_ready(self, faults: &Faults) -> Option<Self> {
        let admit = |()| spoilt::admit(&self.uses).map_err(Fault::new);
        let Err(fault) = self.dependencies.wait().and_then(admit) else { return Some(self) };
        // An upload was to replace its view, and the floats there have been forgotten.
        let clears = matches!(self.work, Work::Copy(_));
        self.end(faults, Err(fault), clears);
        None
    }

    /// Does work that is [ready](Self::when_ready), by itself.
    pub fn run(mut self, context: &Context, faults: &Faults) {
        // SAFETY: what conflicts with it is over.
        let outcome = unsafe {
            match &mut self.work {
                Work::Launch(launch, bound) => launch.run(context, &**bound),
                Work::Copy(copy) => copy.run(),
                Work::Failed(error) => Err(error.clone()),
                Work::Nothing => Ok(()),
            }
        };
        self.end(faults, outcome.map_err(Fault::new), true);
    }

    pub fn end(self, faults: &Faults, outcome: Outcome, has_run: bool) {
        let Self { work, uses, promise, .. } = self;
        match (work, &outcome) {
            (Work::Copy(copy), Ok(())) => copy.hand_back(),
            (_, Ok(())) => {}
            (_, Err(fault)) => {
                // SAFETY: what conflicts with the work is over, or waits for its promise.
                unsafe { spoilt::spoil(&uses, fault.error(), has_run) };
                let mut faults = lock(faults);
                faults.retain(|known| !known.is_reported());
                if faults.len() < MAX_FAULTS && !faults.iter().any(|it| Arc::ptr_eq(it, fault)) {
                    faults.push(Arc::clone(fault));
                }
            }
        }
        drop(uses);
        promise.keep(outcome);
    }
}
