//! Cluster density over time: a histogram for each sector and row, folded into one number for each
//! time slice.

use super::clusters::{Clusters, GROUPS, time_bin};
use core::num::NonZeroU16;
use isokern_core::prelude::*;

/// The groups that one block of [`fill`] counts. They lie side by side in the histogram, so the
/// block writes a word for each slice instead of scattered counters.
pub const BLOCK_GROUPS: usize = 4;

/// The slices that a block counts in one pass over its clusters.
const PASS_SLICES: usize = 1024;
const SUM_LANES: usize = 57;
const LANE_WORDS: usize = 24;
const _: () = assert!(SUM_LANES * LANE_WORDS * BLOCK_GROUPS == GROUPS);

/// The counters of a block's groups in one time slice. They wrap.
pub type Counters = [u16; BLOCK_GROUPS];

/// Cuts time into slices of equal width.
#[derive(Clone, Copy, Debug, DeviceType)]
pub struct Slicing {
    reciprocal_width: u64,
}

/// With 18 bits of time and 16 of width, a reciprocal of this precision divides exactly.
const RECIPROCAL_BITS: u32 = 34;

impl Slicing {
    /// Slices of `width` time bins.
    pub fn new(width: NonZeroU16) -> Self {
        Self { reciprocal_width: (1u64 << RECIPROCAL_BITS).div_ceil(width.get().into()) }
    }
}

#[gpu_hd]
impl Slicing {
    /// The slice of a cluster.
    pub fn slice(self, time_flags: u32) -> u32 {
        ((time_bin(time_flags) as u64 * self.reciprocal_width) >> RECIPROCAL_BITS) as u32
    }
}

/// Counts the clusters of [`BLOCK_GROUPS`] groups in each slice. `first_late[0]` is lowered to the
/// index of any cluster that lies beyond the last slice.
#[kernel]
pub fn fill(
    block: Block,
    #[shared] tally: &mut [u32; BLOCK_GROUPS * PASS_SLICES],
    clusters: Clusters<'_>,
    slicing: Slicing,
    counts: Column<'_, Counters>,
    first_late: Atomics<'_, u32>,
) {
    let mut counts = counts;
    let slices = counts.len();
    for pass in 0..slices.div_ceil(PASS_SLICES) {
        let first_slice = pass * PASS_SLICES;
        let pass_slices = PASS_SLICES.min(slices - first_slice);
        if pass > 0 {
            block.for_each_mut(&mut *tally, |_, count| *count = 0);
        }
        for lane in 0..BLOCK_GROUPS {
            let group = block.index() * BLOCK_GROUPS + lane;
            let (start, end) = (clusters.offsets[group], clusters.offsets[group + 1]);
            let times = &clusters.time_flags[start as usize..end as usize];
            let tally = block.atomics(tally);
            block.for_each(times.len(), |i| {
                let slice = slicing.slice(times[i]) as usize;
                let in_pass = slice.wrapping_sub(first_slice);
                if in_pass < pass_slices {
                    tally.add(in_pass * BLOCK_GROUPS + lane, 1);
                } else if slice >= slices {
                    first_late.min(0, start + i as u32);
                }
            });
        }
        block.for_each_mut(counts.rows(first_slice, pass_slices), |slice, counters| {
            for lane in 0..BLOCK_GROUPS {
                counters[lane] = tally[slice * BLOCK_GROUPS + lane] as u16;
            }
        });
    }
}

/// Adds up the counters of one slice.
#[kernel(block_size = 64)]
pub fn sum_slice(
    block: Block,
    #[shared] partial_sums: &mut [u32; SUM_LANES],
    counts: &[Counters],
    total: &mut u32,
) {
    let slice_start = block.index() * (GROUPS / BLOCK_GROUPS);
    block.for_each_mut(&mut *partial_sums, |lane, partial_sum| {
        let start = slice_start + lane * LANE_WORDS;
        let mut sum = 0;
        for counters in counts[start..start + LANE_WORDS].iter() {
            for count in counters.iter() {
                sum += *count as u32;
            }
        }
        *partial_sum = sum;
    });
    let mut sum = 0;
    for partial_sum in partial_sums.iter() {
        sum += *partial_sum;
    }
    *total = sum;
}

/// Averages over the slices within `reach` of one. `sums_before` has the wrapped sum of all
/// counters before each slice, and then that of all.
#[kernel]
pub fn fold(item: Item, sums_before: &[u32], reach: usize, occupancy: &mut u32) {
    let first = item.index().saturating_sub(reach);
    let end = item.count().min(item.index() + reach + 1);
    *occupancy = sums_before[end].wrapping_sub(sums_before[first]) / (end - first) as u32;
}
