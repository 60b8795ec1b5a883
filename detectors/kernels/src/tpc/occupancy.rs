//! Cluster density over time: a histogram for each sector and row, folded into one number for each
//! time slice.

use super::clusters::{Clusters, GROUPS, LAST_TIME_BIN, time_bin};
use core::num::NonZeroU16;
use core::ops::Range;
use isokern_core::prelude::*;

/// The groups that one block of [`fill`] counts. They lie side by side in the histogram, so the
/// block writes a word for each slice instead of scattered counters.
pub const BLOCK_GROUPS: usize = 4;

/// The slices that a block counts in one pass over its clusters.
const PASS_SLICES: usize = 1024;

/// The counters of a block's groups in one time slice. They wrap.
pub type Counters = [u16; BLOCK_GROUPS];

/// Cuts time into slices of equal width.
#[derive(Clone, Copy, Debug, DeviceType)]
pub struct Slicing {
    /// Of the width, with so many bits after the point that it divides any time exactly.
    reciprocal: u32,
    fraction_bits: u32,
}

impl Slicing {
    /// Slices of `width` time bins.
    pub fn new(width: NonZeroU16) -> Self {
        let width = u64::from(width.get());
        let fraction_bits = (LAST_TIME_BIN + 1).ilog2() + width.next_power_of_two().ilog2();
        Self { reciprocal: (1u64 << fraction_bits).div_ceil(width) as u32, fraction_bits }
    }
}

#[gpu_hd]
impl Slicing {
    /// The slice of a cluster.
    pub fn slice(self, time_flags: u32) -> u32 {
        (time_bin(time_flags) as u64 * self.reciprocal as u64).wrapping_shr(self.fraction_bits)
            as u32
    }
}

/// Counts the clusters of [`BLOCK_GROUPS`] groups in each slice. `first_late[0]` is raised to the
/// inverted index of any cluster that lies beyond the last slice.
#[kernel]
pub fn fill(
    block: Block,
    #[shared] tallies: &mut [[u32; PASS_SLICES]; BLOCK_GROUPS],
    clusters: Clusters<'_>,
    slicing: Slicing,
    counts: Column<'_, Counters>,
    first_late: Atomics<'_, u32>,
) {
    let mut counts = counts;
    let slices = counts.len();
    let offsets = &clusters.offsets[block.index() * BLOCK_GROUPS..][..BLOCK_GROUPS + 1];
    let times = |groups: Range<usize>| {
        &clusters.time_flags[offsets[groups.start] as usize..offsets[groups.end] as usize]
    };
    let mut uncounted = times(0..BLOCK_GROUPS).len() as u32;
    for first_slice in (0..slices).step_by(PASS_SLICES) {
        let len = PASS_SLICES.min(slices - first_slice);
        for (group, tally) in tallies.iter_mut().enumerate() {
            let (times, slice) = (times(group..group + 1), |time: &u32| {
                slicing.slice(*time).wrapping_sub(first_slice as u32)
            });
            if first_slice > 0 {
                block.for_each_mut(&mut *tally, |_, count| *count = 0);
            }
            uncounted -= times.len() as u32 - block.histogram(&mut tally[..len], times, slice);
        }
        block.for_each_mut(counts.rows(first_slice, len), |slice, counters| {
            *counters = core::array::from_fn(|group| tallies[group][slice] as u16);
        });
    }
    if uncounted > 0 {
        let times = times(0..BLOCK_GROUPS);
        block.for_each(times.len(), |i| {
            if slicing.slice(times[i]) as usize >= slices {
                first_late.max(0, !(offsets[0] + i as u32));
            }
        });
    }
}

/// Adds up the counters of one slice.
#[kernel(block_size = 64)]
pub fn sum_slice(block: Block, counts: &[Counters], total: &mut u32) {
    const BLOCKS: usize = GROUPS / BLOCK_GROUPS;
    let counts = &counts[block.index() * BLOCKS..][..BLOCKS];
    *total = block.sum(BLOCKS, |i| counts[i].into_iter().map(u32::from).sum());
}

/// Averages over the slices within `reach` of one. `sums_before` has the wrapped sum of all
/// counters before each slice, and then that of all.
#[kernel]
pub fn fold(item: Item, sums_before: &[u32], reach: usize, occupancy: &mut u32) {
    let first = item.index().saturating_sub(reach);
    let end = item.count().min(item.index() + reach + 1);
    *occupancy = sums_before[end].wrapping_sub(sums_before[first]) / (end - first) as u32;
}
