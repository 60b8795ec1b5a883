//! Cluster density over time: a histogram for each sector and row, folded into one number for each
//! time slice.

use super::clusters::{Clusters, GROUPS, time_bin};
use core::num::NonZeroU16;
use isokern_core::{prefetch, prelude::*};

/// The groups that one block of [`fill`] counts. They lie side by side in the histogram, so the
/// block writes a word for each slice instead of scattered counters.
pub const BLOCK_GROUPS: usize = 4;

/// A block tallies each cluster in one of these rows, so that counting needs no branch.
const TALLY_ROWS: usize = 1024;
/// The last row is for clusters beyond the last slice.
const LATE_ROW: usize = TALLY_ROWS - 1;
/// The clusters of other passes are spread over these, so that few wait for one counter.
const SPARE_ROWS: usize = 16;
/// The slices that a block counts in one pass over its clusters.
const PASS_SLICES: usize = LATE_ROW - SPARE_ROWS;

/// The clusters whose cells are worked out at a time, which a CPU does with vectors.
const RUN: usize = 1024;
/// Neighbouring clusters often share a cell, and a CPU would wait for one increment to start the
/// next. So a step counts this many that lie far apart.
const STREAMS: usize = 4;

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

/// Counts the clusters of [`BLOCK_GROUPS`] groups in each slice. `first_late[0]` is raised to the
/// inverted index of any cluster that lies beyond the last slice.
#[kernel]
pub fn fill(
    block: Block,
    #[shared] tally: &mut [u32; TALLY_ROWS * BLOCK_GROUPS],
    #[shared] cells: &mut [u16; RUN],
    clusters: Clusters<'_>,
    slicing: Slicing,
    counts: Column<'_, Counters>,
    first_late: Atomics<'_, u32>,
) {
    let mut counts = counts;
    let slices = counts.len();
    let offsets = &clusters.offsets[block.index() * BLOCK_GROUPS..][..BLOCK_GROUPS + 1];
    for first_slice in (0..slices).step_by(PASS_SLICES) {
        if first_slice > 0 {
            block.for_each_mut(&mut *tally, |_, count| *count = 0);
        }
        for lane in 0..BLOCK_GROUPS {
            let times = &clusters.time_flags[offsets[lane] as usize..offsets[lane + 1] as usize];
            for run in times.chunks(RUN) {
                let cells = &mut cells[..run.len()];
                block.for_each_mut(&mut *cells, |i, cell| {
                    let slice = slicing.slice(run[i]);
                    let in_pass = slice.wrapping_sub(first_slice as u32);
                    let spare = PASS_SLICES as u32 + i as u32 % SPARE_ROWS as u32;
                    let row =
                        if slice < slices as u32 { in_pass.min(spare) } else { LATE_ROW as u32 };
                    *cell = (row * BLOCK_GROUPS as u32 + lane as u32) as u16;
                });
                count(block, cells, tally, run);
            }
        }
        let rows = counts.rows(first_slice, PASS_SLICES.min(slices - first_slice));
        block.for_each_mut(rows, |slice, counters| {
            for lane in 0..BLOCK_GROUPS {
                counters[lane] = tally[slice * BLOCK_GROUPS + lane] as u16;
            }
        });
    }
    if tally[LATE_ROW * BLOCK_GROUPS..].iter().any(|late| *late > 0) {
        let times = &clusters.time_flags[offsets[0] as usize..offsets[BLOCK_GROUPS] as usize];
        block.for_each(times.len(), |i| {
            if slicing.slice(times[i]) as usize >= slices {
                first_late.max(0, !(offsets[0] + i as u32));
            }
        });
    }
}

/// Adds one to each of `cells`, and meanwhile loads the clusters that follow `run`.
#[gpu_d]
fn count(block: Block, cells: &[u16], tally: &mut [u32; TALLY_ROWS * BLOCK_GROUPS], run: &[u32]) {
    let (apart, tally) = (cells.len() / STREAMS, block.atomics(tally));
    let add = |cell: u16| tally.add(cell as usize % (TALLY_ROWS * BLOCK_GROUPS), 1);
    let stream = |number: usize| &cells[number * apart..][..apart];
    // hiprtc would keep these in memory if a loop went through them.
    let [first, second, third, fourth]: [_; STREAMS] = [stream(0), stream(1), stream(2), stream(3)];
    block.for_each(apart, |step| {
        prefetch(run, RUN + step * STREAMS);
        add(first[step]);
        add(second[step]);
        add(third[step]);
        add(fourth[step]);
    });
    block.for_each(cells.len() % STREAMS, |i| add(cells[STREAMS * apart + i]));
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
