mod copy;
mod flight;
mod task;
mod worker;

pub use copy::Pending;
pub(crate) use flight::Flight;

use crate::allocation::Use;
use crate::bound::BoundArguments;
use crate::event::{Promise, QueueId};
use crate::hazards::{Access, Dependencies};
use crate::launch::Launch;
use crate::loaded::Ready;
use crate::lock::lock;
use crate::{Context, Error, Event, Failure, NativeCode, Pinned, spoilt};
use copy::Copier;
use isokern_core::__private::{Host, Mismatch};
use isokern_core::{Kernel, Plain, View, ViewMut};
use std::mem;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Weak};
use task::{Faults, Task, Work};
use worker::Worker;

/// Work that is done in order. The `isokern` crate has the public type.
pub struct Queue {
    context: Arc<Context>,
    id: QueueId,
    /// Without one, the caller puts work on the stream, or does it.
    worker: Option<Worker>,
    flight: Arc<Mutex<Flight>>,
    last: Option<Event>,
    /// It stands for all work that has been done at once.
    success: Event,
    faults: Faults,
}

#[allow(missing_docs, reason = "the public type has the documentation")]
impl Queue {
    pub fn new(context: &Arc<Context>) -> Result<Self, Error> {
        let mut queue = Self::without_thread(context)?;
        if !context.backend.is_guest() {
            let worker = Worker::start(Arc::clone(&queue.flight), queue.id);
            queue.worker = Some(worker.map_err(|failure| context.error(failure))?);
        }
        Ok(queue)
    }

    pub fn without_thread(context: &Arc<Context>) -> Result<Self, Error> {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        context.require_process()?;
        let (id, faults) = (QueueId(NEXT.fetch_add(1, Ordering::Relaxed)), Faults::default());
        let flight = Flight::new(context, Arc::clone(&faults)).map_err(|it| context.error(it))?;
        let flight = Arc::new(Mutex::new(flight));
        let promise = Promise::new(id, Weak::new());
        let success = promise.event();
        promise.keep(Ok(()));
        Ok(Self {
            context: Arc::clone(context),
            id,
            worker: None,
            flight,
            last: None,
            success,
            faults,
        })
    }

    /// # Safety
    /// `native` makes the entry points of `K`.
    pub unsafe fn launch<K: Kernel>(
        &mut self,
        native: NativeCode,
        units: usize,
        arguments: Host<'_, K>,
    ) -> Result<Event, Error> {
        self.context.require_process()?;
        if units == 0 {
            return Ok(self.submit(Vec::new(), Dependencies::default(), Work::Nothing));
        }
        let (launch, bound) = self.context.prepare::<K>(native, units, arguments)?;
        if self.may_run_at_once(&launch) {
            // SAFETY: nothing queued conflicts, and the views are borrowed until this returns.
            let Err(error) = (unsafe { launch.run(&self.context, &bound) }) else {
                return Ok(self.success.clone());
            };
            return Ok(self.submit(launch.views, Dependencies::default(), Work::Failed(error)));
        }
        let bound: Box<dyn BoundArguments + '_> = Box::new(bound);
        // SAFETY: all that the arguments borrow is buffers, which the launch keeps alive and
        // `submit` keeps from any conflicting use.
        let bound: Box<dyn BoundArguments + 'static> = unsafe { mem::transmute(bound) };
        let uses = launch.views.clone();
        Ok(self.submit(uses, Dependencies::default(), Work::Launch(launch, bound)))
    }

    /// On the CPU, a launch that nothing holds up needs no event of its own. Nor is it handed to the
    /// queue's thread if it should be over sooner than that could wake.
    fn may_run_at_once(&self, launch: &Launch) -> bool {
        let Ready::Native(module) = &launch.ready else { return false };
        (self.worker.is_none() || module.is_brief(launch.units))
            && self.last.as_ref().is_none_or(Event::has_succeeded)
            && launch
                .views
                .iter()
                .all(|view| view.allocation.conflicts(view.access).are_met_in_order(|_| false))
            && spoilt::admit(&launch.views).is_ok()
    }

    pub fn upload<T: Plain>(
        &mut self,
        from: Pinned<T>,
        to: ViewMut<'_, T>,
    ) -> Result<Pending<T>, Error> {
        self.copy(to.view(), from)
    }

    pub fn download<T: Plain>(
        &mut self,
        from: View<'_, T>,
        to: Pinned<T>,
    ) -> Result<Pending<T>, Error> {
        self.copy(from, to)
    }

    pub fn after(&mut self, event: &Event) {
        if !self.context.process.is_current() {
            return;
        }
        let mut dependencies = Dependencies::default();
        dependencies.add(event.clone().without_stream_of(&self.context));
        self.submit(Vec::new(), dependencies, Work::Nothing);
    }

    pub fn finish(&mut self) -> Result<(), Error> {
        self.settle(1).and_then(|()| self.context.finish())
    }

    /// Like `finish`, but leaves a borrowed stream alone, and counts every failure as returned.
    pub fn end_job(&mut self) -> Result<(), Error> {
        self.settle(usize::MAX)
    }

    /// Waits for all work, reports up to `most` of its failures, and returns the first.
    fn settle(&mut self, most: usize) -> Result<(), Error> {
        self.context.require_process()?;
        let last = self.last.take().and_then(|last| last.outcome().err());
        let faults = lock(&self.faults);
        let fresh = faults.iter().chain(&last).filter(|fault| !fault.is_reported());
        fresh.take(most).map(|fault| Err(fault.report())).fold(Ok(()), Result::and)
    }

    fn copy<T: Plain>(&mut self, view: View<'_, T>, array: Pinned<T>) -> Result<Pending<T>, Error> {
        self.context.require_process()?;
        let context = Arc::clone(&self.context);
        let refuse = |mismatch: Mismatch| {
            let name = "view".to_owned();
            context.error(Failure::Argument { view: 1, name, reason: mismatch.to_string() })
        };
        // A view may lie over bytes, so its region need not count its elements nor be aligned.
        let len = view.len();
        let view = Use::of(view.region(), &context).ok_or_else(|| refuse(Mismatch::OtherDevice))?;
        let start = view.allocation.host_address().map_or(0, |start| start.addr().get());
        if !(start + view.byte_offset()).is_multiple_of(align_of::<T>()) {
            return Err(refuse(Mismatch::Misaligned { needed: align_of::<T>() }));
        }
        if len > array.len() {
            let failure = Failure::OutOfRange { first: 0, count: len, len: array.len() };
            return Err(context.error(failure));
        }
        if view.access == Access::Write {
            view.forget_floats().map_err(|failure| context.error(failure))?;
        }
        let (exposed, values, uses) = (view.exposed_floats(), Arc::default(), vec![view.clone()]);
        let slot = Arc::clone(&values);
        let work = Work::Copy(Box::new(Copier { view, len, exposed, array, is_raw: false, slot }));
        // On a borrowed stream, the copy is over by now.
        let event =
            self.submit(uses, Dependencies::default(), work).without_stream_of(&self.context);
        Ok(Pending { event, values })
    }

    fn submit(&mut self, uses: Vec<Use>, mut dependencies: Dependencies, work: Work) -> Event {
        let promise = Promise::new(self.id, Arc::downgrade(&self.flight));
        let event = promise.event();
        let borrows = uses.iter().any(|view| view.allocation.is_lent());

        // Under one lock all work has one order, in which each waits only for earlier work.
        let mut queues = lock(&self.context.queues);
        for view in &uses {
            lock(&view.allocation.users).conflicts(view.access, &mut dependencies);
        }
        for view in &uses {
            lock(&view.allocation.users).add(view.access, event.clone());
        }
        queues.insert(self.id, event.clone());
        drop(queues);

        let task = Task { work, uses, dependencies, promise };
        match &self.worker {
            Some(worker) => worker.send(task),
            None => Flight::begin(&self.flight, task),
        }
        if borrows {
            drop(event.outcome());
        }
        self.last.insert(event).clone().with_stream_of(&self.context)
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        if !self.context.process.is_current() {
            return mem::forget((self.worker.take(), Arc::clone(&self.flight)));
        }
        // The fault stays unreported, for whatever reads the failed work's output.
        self.last.iter().for_each(|last| drop(last.outcome()));
        lock(&self.context.queues).remove(&self.id);
        if lock(&self.faults).iter().any(|fault| !fault.is_reported()) {
            tracing::warn!(device = %self.context.info(), "a queue with failed work was dropped");
        }
    }
}
