//! What a block does differently where it is one thread of a processor. No result depends on it.

use crate::prefetch;
use crate::prelude::*;

const CACHE_LINE: usize = 64;

/// A page: the processor's own prefetcher stops at the end of each.
const READ_AHEAD: usize = 4096;

/// A core reads this many places in memory at once a quarter faster than it reads one.
const STREAMS: usize = 4;

/// The bytes that can wait in a core's second cache while it reads as many others.
const LONGEST_FOLLOWING: usize = 128 << 10;

/// The values of one unrolled step of a loop that cannot be vectorised.
pub(super) const GROUP: usize = 16;

#[gpu_d]
pub(super) fn is_serial(block: Block) -> bool {
    // SAFETY: each algorithm has one result on both paths, which its tests compare.
    unsafe { block.is_single_thread() }
}

/// Asks for as many elements as `part` has, from `distance` elements after its start.
#[gpu_hd]
pub(super) fn prefetch_after<T>(part: &[T], distance: usize) {
    let per_line = (CACHE_LINE / size_of::<T>().max(1)).max(1);
    for line in 0..part.len().div_ceil(per_line) {
        prefetch(part, distance + line * per_line);
    }
}

/// For a loop that goes through memory one `part` at a time.
#[gpu_hd]
pub(super) fn read_ahead<T>(part: &[T]) {
    prefetch_after(part, READ_AHEAD / size_of::<T>().max(1));
}

/// Step number `step` of a loop that takes `width` of `values` at a time asks for that much of what
/// follows them, which the thread's next block will read.
#[gpu_hd]
pub(super) fn read_following<T>(values: &[T], step: usize, width: usize) {
    if values.len() <= LONGEST_FOLLOWING / size_of::<T>().max(1) {
        let (part, apart) = (&values[..width / STREAMS], values.len() / STREAMS);
        for stream in 0..STREAMS {
            prefetch_after(part, values.len() + stream * apart + step * part.len());
        }
    }
}

/// Folds each half of `values` with `step`. A core reads two streams faster than one.
#[gpu_hd]
pub(super) fn fold_halves<T, A: Copy>(values: &[T], first: A, step: impl Fn(A, &T) -> A) -> [A; 2] {
    let (early, late) = values.split_at(values.len() / 2);
    let (mut early_total, mut late_total) = (first, first);
    for i in 0..early.len() {
        early_total = step(early_total, &early[i]);
        late_total = step(late_total, &late[..early.len()][i]);
    }
    if late.len() > early.len() {
        late_total = step(late_total, &late[early.len()]);
    }
    [early_total, late_total]
}
