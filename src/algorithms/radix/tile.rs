//! Orders a tile by digit in shared memory, so that neighbouring threads write neighbouring places.

use crate::algorithms::geometry::{LANES, RUN, TILE};
use crate::prelude::*;

/// A digit is sorted by each half in turn, which keeps a lane's counters few.
const HALF_BITS: u32 = 4;
const HALVES: usize = 1 << HALF_BITS;
pub(super) const DIGIT_BITS: u32 = 2 * HALF_BITS;

/// An entry is a digit above an index into the tile. So its size does not depend on the keys'.
const INDEX_BITS: u32 = 16;

type Counters = [u16; HALVES];

#[derive(Clone, Copy, DeviceType)]
pub(super) struct SortedTile {
    entries: [u32; TILE],
    spare: [u32; TILE],
    counters: [Counters; LANES],
}

#[gpu_d]
impl SortedTile {
    /// Orders the indices below `len` by their digits, stably.
    pub fn sort(&mut self, block: Block, len: usize, digit: impl Fn(usize) -> usize + Sync) {
        let (entries, spare) = (&mut self.entries[..len], &mut self.spare[..len]);
        block.for_each_mut(&mut *entries, |i, entry| *entry = (digit(i) << INDEX_BITS | i) as u32);
        sort_by_half(block, &mut self.counters, INDEX_BITS, entries, spare);
        sort_by_half(block, &mut self.counters, INDEX_BITS + HALF_BITS, spare, entries);
    }

    /// Calls `put` with each index and the next place of its digit, and moves `next` on.
    pub fn deal(
        &self,
        block: Block,
        len: usize,
        next: &mut [u32],
        put: impl Fn(usize, u32) + Sync,
    ) {
        let entries = &self.entries[..len];
        let digit = |rank: usize| (entries[rank] >> INDEX_BITS) as usize;

        // Less the rank at which a digit starts, its next place needs only an entry's rank added.
        let cells = block.atomics(next);
        block.for_each(len, |rank| {
            if rank > 0 && digit(rank - 1) != digit(rank) {
                cells.add(digit(rank), (rank as u32).wrapping_neg());
            }
        });
        block.for_each(len, |rank| {
            put(usize::from(entries[rank] as u16), next[digit(rank)].wrapping_add(rank as u32));
        });
        let cells = block.atomics(next);
        block.for_each(len, |rank| {
            if rank + 1 == len || digit(rank + 1) != digit(rank) {
                cells.add(digit(rank), rank as u32 + 1);
            }
        });
    }
}

/// A counting sort by the half digit at `shift`.
#[gpu_d]
fn sort_by_half(
    block: Block,
    counters: &mut [Counters; LANES],
    shift: u32,
    from: &[u32],
    to: &mut [u32],
) {
    let half = |entry: u32| (entry >> shift) as usize % HALVES;
    let run = |lane: usize| lane * RUN..from.len().min((lane + 1) * RUN);
    block.for_each_mut(&mut *counters, |lane, counts| {
        *counts = [0; HALVES];
        for i in run(lane) {
            counts[half(from[i])] += 1;
        }
    });
    let add = |a: Counters, b: Counters| -> Counters { core::array::from_fn(|i| a[i] + b[i]) };
    let totals = block.exclusive_scan(counters, [0; HALVES], add);

    // Setting bits in a cleared cell is the safe way to write to a computed place.
    block.for_each_mut(&mut *to, |_, entry| *entry = 0);
    let cells = block.atomics(to);
    block.for_each_mut(counters, |lane, next| {
        let mut lower = 0;
        for i in 0..HALVES {
            next[i] += lower;
            lower += totals[i];
        }
        for i in run(lane) {
            let place = &mut next[half(from[i])];
            cells.or(usize::from(*place), from[i]);
            *place += 1;
        }
    });
}
