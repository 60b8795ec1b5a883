//! Finds out, on a kernel's first few thousand items, whether [staging](crate::stage) pays.
//!
//! It does if LLVM has vectorised the loop and the kernel uses most of its rows, and only the clock
//! can tell that. Both loops give the same bits.

use crate::entry::Units;
use crate::stage::LANES;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::time::Instant;

/// The most items of one timing.
const TURN: usize = 16 * LANES;
/// The two loops take so many turns between them.
const TURNS: usize = 32;

pub(crate) struct Trial {
    /// The plain loop, and the staged one.
    loops: [Units; 2],
    turns: AtomicUsize,
    /// The least time that each has taken for a batch, in nanoseconds.
    best: [AtomicU64; 2],
}

impl Trial {
    pub fn new(plain: Units, staged: Units) -> Self {
        Self {
            loops: [plain, staged],
            turns: AtomicUsize::new(0),
            best: [const { AtomicU64::new(u64::MAX) }; 2],
        }
    }

    /// # Safety
    /// As for [`Units`].
    pub unsafe fn run(&self, bound: *const (), units: Range<usize>, count: usize) {
        // SAFETY: each unit is run once, and the staged loop is given whole batches.
        let run = |side: usize, units| unsafe { self.loops[side](bound, units, count) };
        let (mut next, end) = (units.start, units.end - units.len() % LANES);
        while next < end && self.turns.load(Ordering::Relaxed) < TURNS {
            let (side, len) =
                (self.turns.fetch_add(1, Ordering::Relaxed) % 2, TURN.min(end - next));
            let started = Instant::now();
            run(side, next..next + len);
            let each = started.elapsed().as_nanos() as u64 / (len / LANES) as u64;
            self.best[side].fetch_min(each, Ordering::Relaxed);
            next += len;
        }
        let [plain, staged] = self.best.each_ref().map(|it| it.load(Ordering::Relaxed));
        if staged < plain - plain / 8 {
            run(1, next..end);
            next = end;
        }
        run(0, next..units.end);
    }
}
