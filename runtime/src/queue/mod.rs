mod worker;

use crate::allocation::Use;
use crate::bound::BoundArguments;
use crate::event::{Promise, QueueId};
use crate::hazards::{Access, Dependencies};
use crate::lock::lock;
use crate::overlays::Overlay;
use crate::{Context, Error, Event, Failure, NativeCode, Pinned, elements};
use isokern_core::__private::{Host, Mismatch};
use isokern_core::{Kernel, Plain, View, ViewMut};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::{fmt, mem};
use worker::{Faults, Runner, Task, Work};

/// Copies between a view, with the floats that it exposes, and a host array.
type Copier<T> = fn(&Use, &mut [T], &[Overlay]) -> Result<(), Failure>;

/// Work that is done in order. The `isokern` crate has the public type.
pub struct Queue {
    context: Arc<Context>,
    id: QueueId,
    runner: Runner,
    last: Option<Event>,
    faults: Faults,
}

/// A copy on a queue, which holds its host array until it is over.
#[must_use = "only `wait` gives the array back"]
pub struct Pending<T> {
    event: Event,
    values: Arc<Mutex<Option<Pinned<T>>>>,
}

impl<T> Pending<T> {
    /// The end of the copy.
    pub fn event(&self) -> &Event {
        &self.event
    }

    /// Waits for the copy, and gives the array back.
    pub fn wait(self) -> Result<Pinned<T>, Error> {
        self.event.wait()?;
        Ok(lock(&self.values).take().expect("a copy that succeeds leaves its array"))
    }
}

impl<T> fmt::Debug for Pending<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Pending").field(&self.event).finish()
    }
}

#[allow(missing_docs, reason = "the public type has the documentation")]
impl Queue {
    pub fn new(context: &Arc<Context>) -> Result<Self, Error> {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        context.require_process()?;
        let id = QueueId(NEXT.fetch_add(1, Ordering::Relaxed));
        let faults = Faults::default();
        let runner = Runner::start(context, Arc::clone(&faults), id)
            .map_err(|failure| context.error(failure))?;
        Ok(Self { context: Arc::clone(context), id, runner, last: None, faults })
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
        let bound: Box<dyn BoundArguments + '_> = Box::new(bound);
        // SAFETY: all that the arguments borrow is buffers, which the launch keeps alive and
        // `submit` keeps from any conflicting use.
        let bound: Box<dyn BoundArguments + 'static> = unsafe { mem::transmute(bound) };
        let uses = launch.views.clone();
        Ok(self.submit(uses, Dependencies::default(), Work::Launch(launch, bound)))
    }

    pub fn upload<T: Plain>(
        &mut self,
        from: Pinned<T>,
        to: ViewMut<'_, T>,
    ) -> Result<Pending<T>, Error> {
        // SAFETY: the view is of `T` and for writing, and `submit` gives the copy its turn.
        self.copy(to.view(), from, |view, values, _| unsafe {
            elements::write(&view.allocation, view.byte_offset(), values)
        })
    }

    pub fn download<T: Plain>(
        &mut self,
        from: View<'_, T>,
        to: Pinned<T>,
    ) -> Result<Pending<T>, Error> {
        // SAFETY: the view is of `T`, `submit` gives the copy its turn, and values stay valid.
        self.copy(from, to, |view, values, exposed| unsafe {
            elements::read(
                &view.allocation,
                view.byte_offset(),
                elements::as_uninit(values),
                exposed,
            )
        })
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
        self.context.require_process()?;
        let last = self.last.take().and_then(|last| last.outcome().err());
        let faults = lock(&self.faults);
        let fault = faults.iter().chain(&last).find(|fault| !fault.is_reported());
        fault.map_or_else(|| self.context.finish(), |fault| Err(fault.report()))
    }

    fn copy<T: Plain>(
        &mut self,
        view: View<'_, T>,
        mut array: Pinned<T>,
        copy: Copier<T>,
    ) -> Result<Pending<T>, Error> {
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
        let exposed = view.exposed_floats();
        let values = Arc::default();
        let slot = Arc::clone(&values);
        let uses = vec![view.clone()];
        let work = Work::Copy(Box::new(move || {
            if view.access == Access::Read {
                context.finish()?;
            }
            copy(&view, &mut array[..len], &exposed).map_err(|failure| context.error(failure))?;
            *lock(&slot) = Some(array);
            Ok(())
        }));
        // On a borrowed stream, the copy is over by now.
        let event =
            self.submit(uses, Dependencies::default(), work).without_stream_of(&self.context);
        Ok(Pending { event, values })
    }

    fn submit(&mut self, uses: Vec<Use>, mut dependencies: Dependencies, work: Work) -> Event {
        let promise = Promise::new(self.id);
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

        self.runner.send(Task { work, uses, dependencies, promise });
        if borrows {
            drop(event.outcome());
        }
        self.last.insert(event).clone().with_stream_of(&self.context)
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        if !self.context.process.is_current() {
            return mem::forget(mem::replace(&mut self.runner, Runner::Abandoned));
        }
        // The fault stays unreported, for whatever reads the failed work's output.
        self.last.iter().for_each(|last| drop(last.outcome()));
        lock(&self.context.queues).remove(&self.id);
        if lock(&self.faults).iter().any(|fault| !fault.is_reported()) {
            tracing::warn!(device = %self.context.info(), "a queue with failed work was dropped");
        }
    }
}
