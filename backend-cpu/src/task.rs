use crate::entry::Units;
use crate::order::Order;
use crate::panics::{self, Panic};
use crate::stack;
use crate::trial::Trial;
use isokern_runtime::Failure;
use std::ops::Range;

/// One launch, of which any thread can run a part.
#[derive(Clone, Copy)]
pub(crate) struct Task {
    pub units: Units,
    /// If there is another loop to try. It lives as long as the launch.
    pub trial: Option<*const Trial>,
    pub bound: *const (),
    pub count: usize,
    pub order: Option<Order>,
    /// In bytes. With 0 it runs on the thread's own.
    pub stack: usize,
}

// SAFETY: bound arguments and a trial are `Sync`.
unsafe impl Send for Task {}
// SAFETY: as for `Send`.
unsafe impl Sync for Task {}

/// Why a task was not done.
pub(crate) enum Stop {
    Panic(Panic),
    NoStack(Failure),
}

impl Stop {
    /// Of several, the lowest is reported. Units from this one on need not run.
    pub fn unit(&self) -> usize {
        match self {
            Self::Panic(panic) => panic.unit,
            Self::NoStack(_) => 0,
        }
    }
}

impl Task {
    /// Runs the units at these positions, or finds the lowest of them that fails. It may leave out
    /// those from `needless` on.
    ///
    /// # Safety
    /// The launch is still running, and no position is given twice.
    pub unsafe fn run(&self, mut positions: Range<usize>, needless: usize) -> Result<(), Stop> {
        // SAFETY: the arguments are alive, the range is this call's alone, and an order takes each
        // unit once.
        let run = |units| unsafe {
            match self.trial {
                Some(trial) => (*trial).run(self.bound, units, self.count),
                None => (self.units)(self.bound, units, self.count),
            }
        };
        let work = || {
            let Some(order) = self.order else {
                let start = positions.start;
                return panics::catch(|| run(start..positions.end.min(needless).max(start)));
            };
            let mut units =
                positions.by_ref().map(|at| order.unit_at(at)).filter(|&it| it < needless);
            let run_one = |unit| run(unit..unit + 1);
            let Err(first) = panics::catch(|| units.by_ref().for_each(run_one)) else {
                return Ok(());
            };
            // In ascending order it takes at most one more panic to find the lowest.
            let mut lower: Vec<_> = units.filter(|&unit| unit < first.unit).collect();
            lower.sort_unstable();
            panics::catch(|| lower.into_iter().for_each(run_one)).and(Err(first))
        };
        stack::run_on(self.stack, work).map_err(Stop::NoStack)?.map_err(Stop::Panic)
    }
}
