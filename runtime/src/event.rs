use crate::lock::lock;
use crate::queue::Flight;
use crate::{Context, Error, Failure, Process};
use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, Weak};

/// The end of one piece of work on a [`Queue`](crate::Queue).
#[derive(Clone)]
pub struct Event {
    state: Arc<State>,
    /// The device on whose borrowed stream the work goes on, after its queue is done with it.
    stream: Option<Arc<AssertUnwindSafe<Arc<Context>>>>,
}

struct State {
    queue: QueueId,
    process: Process,
    outcome: OnceLock<Outcome>,
    /// Where the work goes on a stream. Whoever waits for it there waits for the stream.
    flight: Weak<Mutex<Flight>>,
    is_awaited: AtomicBool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct QueueId(pub u64);

pub(crate) type Outcome = Result<(), Arc<Fault>>;

/// An error that nobody was waiting for. Until a call has returned it, whatever uses the failed
/// work's output fails with it too, so that it cannot go unnoticed.
pub(crate) struct Fault {
    error: Error,
    /// When a call first returned it, or `u64::MAX`.
    reported: AtomicU64,
}

/// Counts the errors that calls have returned.
static REPORTS: AtomicU64 = AtomicU64::new(0);

/// A point in the program's order, so that what a fault stops does not depend on a queue's speed.
#[derive(Clone, Copy)]
pub(crate) struct Moment(u64);

impl Moment {
    pub fn now() -> Self {
        Self(REPORTS.load(Ordering::Relaxed))
    }
}

impl Fault {
    pub fn new(error: Error) -> Arc<Self> {
        Arc::new(Self { error, reported: AtomicU64::new(u64::MAX) })
    }

    pub fn report(&self) -> Error {
        self.reported.fetch_min(REPORTS.fetch_add(1, Ordering::Relaxed), Ordering::Relaxed);
        self.error.clone()
    }

    pub fn is_reported(&self) -> bool {
        self.reported.load(Ordering::Relaxed) != u64::MAX
    }

    pub fn was_reported_by(&self, moment: Moment) -> bool {
        self.reported.load(Ordering::Relaxed) < moment.0
    }

    pub fn error(&self) -> &Error {
        &self.error
    }
}

impl Event {
    /// Waits for the work, and tells how it went.
    pub fn wait(&self) -> Result<(), Error> {
        self.outcome().map_err(|fault| fault.report())
    }

    /// Whether [`wait`](Self::wait) would return at once.
    pub fn is_done(&self) -> bool {
        if !self.is_over()
            && let Some(flight) = self.state.flight.upgrade()
            && let Ok(mut flight) = flight.try_lock()
        {
            flight.land_if_idle();
        }
        self.is_over()
    }

    /// The same, as far as anyone has looked.
    pub(crate) fn is_over(&self) -> bool {
        !self.state.process.is_current()
            || self.state.outcome.get().is_some()
                && self.stream.as_ref().is_none_or(|it| it.is_stream_idle())
    }

    pub(crate) fn outcome(&self) -> Outcome {
        self.state.process.require().map_err(|failure| Fault::new(failure.into()))?;
        if self.state.outcome.get().is_none()
            && let Some(flight) = self.state.flight.upgrade()
        {
            // Work that is not aboard yet sees this when it gets there, under the same lock.
            self.state.is_awaited.store(true, Ordering::Relaxed);
            lock(&flight).land_with(self);
        }
        self.state.outcome.wait().clone()?;
        self.stream.as_ref().map_or(Ok(()), |context| context.finish().map_err(Fault::new))
    }

    /// The event as a program sees it, which includes the context's borrowed stream.
    pub(crate) fn with_stream_of(mut self, context: &Arc<Context>) -> Self {
        self.stream =
            context.host_stream.as_ref().map(|_| Arc::new(AssertUnwindSafe(Arc::clone(context))));
        self
    }

    /// The event as a context's own work sees it, which is behind it in the stream anyway.
    pub(crate) fn without_stream_of(mut self, context: &Arc<Context>) -> Self {
        self.stream.take_if(|own| Arc::ptr_eq(&own.0, context));
        self
    }

    pub(crate) fn has_succeeded(&self) -> bool {
        self.state.outcome.get().is_some_and(Result::is_ok)
    }

    /// Whether later work can ignore it.
    pub(crate) fn is_settled(&self) -> bool {
        self.state
            .outcome
            .get()
            .is_some_and(|it| it.as_ref().err().is_none_or(|it| it.is_reported()))
    }

    pub(crate) fn queue(&self) -> QueueId {
        self.state.queue
    }
}

impl fmt::Debug for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Event").field("done", &self.is_done()).finish()
    }
}

/// The working end of an event. Nobody is left waiting if it is dropped.
pub(crate) struct Promise(Event);

impl Promise {
    pub fn new(queue: QueueId, flight: Weak<Mutex<Flight>>) -> Self {
        let (outcome, is_awaited) = Default::default();
        let state = State { queue, process: Process::current(), outcome, flight, is_awaited };
        Self(Event { state: Arc::new(state), stream: None })
    }

    pub fn event(&self) -> Event {
        self.0.clone()
    }

    pub fn is_of(&self, event: &Event) -> bool {
        Arc::ptr_eq(&self.0.state, &event.state)
    }

    pub fn is_awaited(&self) -> bool {
        self.0.state.is_awaited.load(Ordering::Relaxed)
    }

    pub fn keep(self, outcome: Outcome) {
        self.0.state.outcome.get_or_init(|| outcome);
    }
}

impl Drop for Promise {
    fn drop(&mut self) {
        let lost = || Failure::unavailable("the queue's thread has panicked", "make a new queue");
        self.0.state.outcome.get_or_init(|| Err(Fault::new(lost().into())));
    }
}
