//! Collectives that give the same in any order, so that warps can work them out in registers.
//!
//! The code between their phases is the one place where the threads of a block hold different
//! values. All reach each warp function there, since nothing between two phases can fail.

use super::scratch;
use crate::span::Span;
use crate::{Block, BlockAtomics, Chunks, Plain, Thread, bits, gpu_d};

/// A block has 1024 threads at most where it has warps.
const MOST_WARPS: usize = 32;

#[gpu_d]
impl Block {
    /// The wrapping sum of `value(i)` for each index below `count`.
    pub fn sum(self, count: usize, value: impl Fn(usize) -> u32 + Sync) -> u32 {
        self.sum_threads(self.fold_own_steps(count, 0, |sum: u32, i| sum.wrapping_add(value(i))))
    }

    /// The greatest `value(i)` for an index below `count`, or 0 if there is none.
    pub fn max(self, count: usize, value: impl Fn(usize) -> u32 + Sync) -> u32 {
        let own = self.fold_own_steps(count, 0, |most: u32, i| most.max(value(i)));
        self.fold_threads(own, |a, b| a.max(b), |cell, own| cell.max(0, own))
    }

    /// The least `value(i)` for an index below `count`, or `u32::MAX` if there is none.
    pub fn min(self, count: usize, value: impl Fn(usize) -> u32 + Sync) -> u32 {
        !self.max(count, |i| !value(i))
    }

    /// A mask whose bit `i` is `holds(i)`, for each index below `count`. Fails the launch if that
    /// is above 32.
    #[track_caller]
    pub fn mask(self, count: usize, holds: impl Fn(usize) -> bool + Sync) -> u32 {
        assert!(count <= 32, "a mask has 32 bits, not {}", { count });
        if is_one_warp() && Thread::own_count() >= 32 {
            return Thread::votes(self.fold_own_steps(count, false, |_, i| holds(i))) as u32;
        }
        let own = self
            .fold_own_steps(count, 0, |bits, i| bits | u32::from(holds(i)).wrapping_shl(i as u32));
        // No two threads have the same bit.
        self.sum_threads(own)
    }

    /// Copies each of `values` that is to be kept to the start of `kept`, in order, and gives their
    /// number. `kept` lies in shared memory or in the block's own output. Fails the launch if it is too
    /// short.
    #[track_caller]
    pub fn compact<T: Plain>(
        self,
        values: &[T],
        kept: &mut [T],
        keeps: impl Fn(&T) -> bool + Sync,
    ) -> usize {
        if Thread::own_count() > 1 {
            return self.compact_with(values.len(), kept, |i| keeps(&values[i]), |i, _| values[i]);
        }
        let mut len = 0;
        for run in values.chunks(32) {
            let mask = self.mask(run.len(), |i| keeps(&run[i]));
            len += bits::compact(run, [u64::from(mask)], room(kept, len, mask));
        }
        len
    }

    /// Like [`compact`](Self::compact), for the indices below `count`. The value of each that is kept is
    /// `value(i, place)`, where `place` is its index in `kept`.
    #[track_caller]
    pub fn compact_with<T: Plain>(
        self,
        count: usize,
        kept: &mut [T],
        keeps: impl Fn(usize) -> bool + Sync,
        value: impl Fn(usize, usize) -> T + Sync,
    ) -> usize {
        let (mut first, mut len) = (0, 0);
        while first < count {
            let run = (count - first).min(32);
            let mask = self.mask(run, |i| keeps(first + i));
            let places = Span::of(room(kept, len, mask));
            self.for_each(run, |i| {
                let bit = 1u32.wrapping_shl(i as u32);
                if mask & bit != 0 {
                    let rank = (mask & bit.wrapping_sub(1)).count_ones() as usize;
                    let value = value(first + i, len + rank);
                    // SAFETY: each set bit has a rank of its own, and there is a place for each.
                    unsafe { *places.element_mut(rank) = value };
                }
            });
            (first, len) = (first + run, len + places.len());
        }
        len
    }

    /// Whether `holds(i)` for some index below `count`. It is asked of every one.
    pub fn any(self, count: usize, holds: impl Fn(usize) -> bool + Sync) -> bool {
        let own = self.fold_own_steps(count, false, |found, i| found | holds(i));
        if is_one_warp() {
            return Thread::votes(own) != 0;
        }
        self.sum_threads(u32::from(own)) != 0
    }

    /// Whether `holds(i)` for every index below `count`. It is asked of every one.
    pub fn all(self, count: usize, holds: impl Fn(usize) -> bool + Sync) -> bool {
        !self.any(count, |i| !holds(i))
    }

    /// Replaces each of `values` by the wrapping sum of those before it, and gives that of all. They
    /// lie in shared memory or in the block's own output.
    pub fn exclusive_sum(self, values: &mut [u32]) -> u32 {
        let add = |a: u32, b: u32| a.wrapping_add(b);
        let (threads, width) = (Thread::own_count(), Thread::own_warp_size());
        if threads > 1 && !has_whole_warps() {
            return self.exclusive_scan(values, 0, add);
        }
        if is_one_warp() && values.len() <= threads as usize {
            let own = values.get(lane() as usize).map_or(0, |value| *value);
            let through = scan_warp(own);
            self.for_each_mut(values, |_, value| *value = through.wrapping_sub(own));
            return Thread::exchange(through, width.wrapping_sub(1));
        }
        // An odd length keeps neighbouring threads in different banks of shared memory.
        let run = values.len().div_ceil(threads.max(1) as usize) | 1;
        let mut own = 0;
        let copy = Span::of_one(&mut own);
        self.for_each_mut(Chunks::new(values, run), |_, run| {
            // SAFETY: the local is lent to this phase, in which a thread has one step at most.
            let sum = unsafe { copy.own_copy() };
            for value in run {
                (*value, *sum) = (*sum, add(*sum, *value));
            }
        });
        if !Thread::warps_are_real() || threads == 1 {
            return own;
        }

        let mut through = scan_warp(own);
        let mut total = Thread::exchange(through, width.wrapping_sub(1));
        if threads > width {
            let mut local = [0; MOST_WARPS];
            let totals = scratch(&mut local);
            let (slots, shift) = (Span::of(&mut *totals), width.trailing_zeros());
            self.for_each(threads as usize, |thread| {
                if lane() == 0 {
                    // SAFETY: each warp has a slot, and this is its first thread.
                    unsafe { *slots.element_mut(thread.wrapping_shr(shift)) = total };
                }
            });
            let (warp, warps) =
                (Thread::own_index().wrapping_shr(shift), threads.wrapping_shr(shift));
            let of_warp = totals[lane() as usize % MOST_WARPS];
            let through_warp = scan_warp(if lane() < warps { of_warp } else { 0 });
            through = add(through, Thread::exchange(through_warp, warp).wrapping_sub(total));
            total = Thread::exchange(through_warp, width.wrapping_sub(1));
        }
        let before = through.wrapping_sub(own);
        self.for_each_mut(Chunks::new(values, run), |_, run| {
            run.iter_mut().for_each(|value| *value = add(before, *value));
        });
        total
    }

    /// A phase in which each thread folds its own steps.
    fn fold_own_steps<T: Plain>(
        self,
        count: usize,
        first: T,
        step: impl Fn(T, usize) -> T + Sync,
    ) -> T {
        let mut own = first;
        let copy = Span::of_one(&mut own);
        self.for_each(count, |i| {
            // SAFETY: the local is lent to this phase, and `step` cannot reach it.
            let own = unsafe { copy.own_copy() };
            *own = step(*own, i);
        });
        own
    }

    /// Masks and votes are sums too, since a kernel with one kind of atomic is quicker to check.
    fn sum_threads(self, own: u32) -> u32 {
        self.fold_threads(own, |a, b| a.wrapping_add(b), |cell, own| cell.add(0, own))
    }

    /// Combines a value from each thread. `update` does the same to a cell, and 0 changes nothing.
    fn fold_threads(
        self,
        own: u32,
        combine: impl Fn(u32, u32) -> u32,
        update: impl Fn(BlockAtomics<'_, u32>, u32) + Sync,
    ) -> u32 {
        let (mut own, mut width) = (own, 1);
        if has_whole_warps() {
            width = Thread::own_warp_size();
            for step in 0..6 {
                if 1u32.wrapping_shl(step) < width {
                    own = combine(own, Thread::exchange(own, lane() ^ 1u32.wrapping_shl(step)));
                }
            }
        }
        if Thread::own_count() == width {
            return own;
        }
        let mut local = [own];
        let total = scratch(&mut local);
        total[0] = 0;
        let cell = self.atomics(total);
        self.for_each(Thread::own_count() as usize, |thread| {
            if thread as u32 & width.wrapping_sub(1) == 0 {
                update(cell, own);
            }
        });
        total[0]
    }
}

/// A place in `kept` for each bit of `mask`, after the first `len`.
#[gpu_d]
#[track_caller]
fn room<T>(kept: &mut [T], len: usize, mask: u32) -> &mut [T] {
    let (count, rest) = (mask.count_ones() as usize, &mut kept[len..]);
    assert!(
        count <= rest.len(),
        "at least {} values are kept, but there is room for {}",
        len + count,
        len + rest.len()
    );
    &mut rest[..count]
}

#[gpu_d]
fn lane() -> u32 {
    Thread::own_index() & Thread::own_warp_size().wrapping_sub(1)
}

#[gpu_d]
fn has_whole_warps() -> bool {
    Thread::warps_are_real() && Thread::own_count() & Thread::own_warp_size().wrapping_sub(1) == 0
}

#[gpu_d]
fn is_one_warp() -> bool {
    Thread::warps_are_real() && Thread::own_count() == Thread::own_warp_size()
}

/// The sum of the lanes up to and including this one.
#[gpu_d]
fn scan_warp(own: u32) -> u32 {
    let mut sum = own;
    for step in 0..6 {
        let distance = 1u32.wrapping_shl(step);
        if distance < Thread::own_warp_size() {
            let earlier = Thread::exchange(sum, lane().saturating_sub(distance));
            sum = sum.wrapping_add(if lane() >= distance { earlier } else { 0 });
        }
    }
    sum
}
