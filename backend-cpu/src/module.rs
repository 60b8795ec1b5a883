use crate::entry::Units;
use crate::job::Job;
use crate::order::Order;
use crate::panics;
use crate::workers::Workers;
use isokern_runtime::{Dispatch, Failure, Module, Schedule, StandardFloatMode};
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A launch that ends within this time is over before a sleeping worker could join it.
const HEAD_START: Duration = Duration::from_micros(5);

/// From this many units on, not even the cheapest kernel ends within the head start.
const SURELY_LONG: usize = 1 << 15;

pub(crate) struct Kernel {
    pub units: Units,
    pub schedule: Schedule,
    pub workers: Arc<Workers>,
}

/// One launch, of which any thread can run a part.
#[derive(Clone, Copy)]
pub(crate) struct Task {
    units: Units,
    bound: *const (),
    count: usize,
    order: Option<Order>,
}

// SAFETY: bound arguments are `Sync`.
unsafe impl Send for Task {}
// SAFETY: as for `Send`.
unsafe impl Sync for Task {}

impl Task {
    pub fn forward(units: Units, bound: *const (), count: usize) -> Self {
        Self { units, bound, count, order: None }
    }

    /// # Safety
    /// The launch is still running, and no position is given twice.
    pub unsafe fn run(&self, positions: Range<usize>) -> Result<(), Failure> {
        // SAFETY: the caller's promise, and an order takes each unit once.
        let run = |units| unsafe { (self.units)(self.bound, units, self.count) };
        panics::catch(|| match self.order {
            None => run(positions),
            Some(order) => {
                positions.map(|at| order.unit_at(at)).for_each(|unit| run(unit..unit + 1))
            }
        })
    }
}

impl Module for Kernel {
    fn max_block_size(&self) -> u32 {
        1
    }

    unsafe fn run(&self, dispatch: &Dispatch<'_>) -> Result<(), Failure> {
        // SAFETY: the parameter block of native code is one pointer.
        let bound = unsafe { dispatch.parameters.as_ptr().cast::<*const ()>().read_unaligned() };
        let count = dispatch.blocks as usize;
        let task =
            Task { units: self.units, bound, count, order: Order::new(self.schedule, count) };
        panics::listen();
        // It ends before a host's pool is called, which may run other tasks on this thread.
        let mode = StandardFloatMode::enter();

        // SAFETY: this call waits for all parts, and they do not overlap.
        unsafe {
            if self.workers.threads() == 1 || count == 1 {
                return task.run(0..count);
            }
            let done = head_start(&task, self.workers.threads())?;
            drop(mode);
            if done == count { Ok(()) } else { Job::share(task, done..count, &self.workers) }
        }
    }
}

/// Starts alone on a launch that may be short, and tells how many units that finished.
///
/// The other threads idle during the first step of a long launch, so that step is tiny.
unsafe fn head_start(task: &Task, threads: usize) -> Result<usize, Failure> {
    if task.count < 8 * threads || task.count >= SURELY_LONG {
        return Ok(0);
    }
    let mut step = task.count.div_ceil(256 * threads);
    let (started, mut done) = (Instant::now(), 0);
    loop {
        let end = task.count.min(done + step);
        // SAFETY: the caller's promise.
        unsafe { task.run(done..end)? };
        done = end;
        if done == task.count || started.elapsed() > HEAD_START {
            return Ok(done);
        }
        step = (4 * step).min(task.count / 4);
    }
}
