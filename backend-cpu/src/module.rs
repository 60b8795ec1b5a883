use crate::entry::Units;
use crate::job::Job;
use crate::order::Order;
use crate::panics::{self, Panic};
use crate::task::{Stop, Task};
use crate::trial::Trial;
use crate::workers::Workers;
use isokern_runtime::{Dispatch, Failure, KernelHandle, Module, Schedule, StandardFloatMode};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

/// A launch that ends within this time is over before a sleeping worker could join it.
const HEAD_START: Duration = Duration::from_micros(5);

/// Handing a launch to a queue's thread, and learning that it is over, takes about as long.
const BRIEF: Duration = Duration::from_micros(20);

/// From this many units on, not even the cheapest kernel ends within the head start.
const SURELY_LONG: usize = 1 << 15;

pub(crate) struct Kernel {
    pub units: Units,
    pub trial: Option<Trial>,
    pub schedule: Schedule,
    pub workers: Arc<Workers>,
    pub handle: KernelHandle,
    /// In bytes.
    pub stack: usize,
    /// Whether a queue has asked how long it takes. Other kernels are spared the clock.
    pub is_watched: AtomicBool,
    /// The most units that should be [brief](BRIEF), by the last runs that were timed.
    pub brief_units: AtomicUsize,
}

impl Module for Kernel {
    fn max_block_size(&self) -> u32 {
        1
    }

    fn is_brief(&self, units: usize) -> bool {
        self.is_watched.store(true, Ordering::Relaxed);
        units <= self.brief_units.load(Ordering::Relaxed)
    }

    unsafe fn run(&self, dispatch: &Dispatch<'_>) -> Result<(), Failure> {
        // SAFETY: the parameter block of native code is one pointer.
        let bound = unsafe { dispatch.parameters.as_ptr().cast::<*const ()>().read_unaligned() };
        let count = dispatch.blocks as usize;
        let order = Order::new(self.schedule, count);
        let trial = self.trial.as_ref().map(std::ptr::from_ref);
        let task = Task { units: self.units, trial, bound, count, order, stack: self.stack };
        let started = self.is_watched.load(Ordering::Relaxed).then(Instant::now);
        // SAFETY: the arguments that `bound` points to outlive this call.
        let outcome = unsafe { self.run_all(task) };
        if let Some(started) = started {
            let runs = BRIEF.as_nanos() as u64 / (started.elapsed().as_nanos() as u64).max(1);
            // One slow run may have been interrupted, so it only halves the estimate.
            let least = self.brief_units.load(Ordering::Relaxed) / 2;
            self.brief_units
                .store(count.saturating_mul(runs as usize).max(least), Ordering::Relaxed);
        }
        outcome.map_err(|stop| match stop {
            Stop::Panic(panic) => self.explain(panic),
            Stop::NoStack(failure) => failure,
        })
    }
}

impl Kernel {
    /// # Safety
    /// As for [`Module::run`].
    unsafe fn run_all(&self, task: Task) -> Result<(), Stop> {
        panics::listen();
        // It ends before a host's pool is called, which may run other tasks on this thread.
        let mode = StandardFloatMode::enter();
        let count = task.count;

        // SAFETY: this call waits for all parts, and they do not overlap.
        unsafe {
            if self.workers.threads() == 1 || count == 1 {
                return task.run(0..count, count);
            }
            let done = head_start(&task, self.workers.threads())?;
            drop(mode);
            if done == count { Ok(()) } else { Job::share(task, done..count, &self.workers) }
        }
    }

    /// Not all of `core` tracks its caller, so a panic may have a line that is not the user's.
    fn explain(&self, Panic { unit, mut message, file, line }: Panic) -> Failure {
        let (lines, kind) = self.handle.generate(|it| (it.user_lines(), it.description.unit));
        let behind = lines.map(|lines| lines.behind(&message, &file)).unwrap_or_default();
        if let [_, others @ ..] = &behind[..]
            && !others.is_empty()
        {
            let others: Vec<_> = others.iter().map(ToString::to_string).collect();
            message += &format!(" (or at {})", others.join(", "));
        }
        let (file, line) = behind.first().map_or((&*file, line), |at| (at.file, at.line));
        Failure::check(kind, unit, message, file, line)
    }
}

/// Starts alone on a launch that may be short, and tells how many units that finished.
///
/// The other threads idle during the first step of a long launch, so that step is tiny.
unsafe fn head_start(task: &Task, threads: usize) -> Result<usize, Stop> {
    // In an unusual order, a failure at the start need not be the lowest.
    if task.order.is_some() || task.count < 8 * threads || task.count >= SURELY_LONG {
        return Ok(0);
    }
    let mut step = task.count.div_ceil(256 * threads);
    let (started, mut done) = (Instant::now(), 0);
    loop {
        let end = task.count.min(done + step);
        // SAFETY: the arguments are alive, and no other call has these units.
        unsafe { task.run(done..end, end)? };
        done = end;
        if done == task.count || started.elapsed() > HEAD_START {
            return Ok(done);
        }
        step = (4 * step).min(task.count / 4);
    }
}
