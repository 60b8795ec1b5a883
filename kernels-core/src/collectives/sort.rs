//! A merge sort in which each step gathers its own piece of the output, so that not even a
//! comparison that contradicts itself can make two steps write one place.

use crate::{Block, Chunks, Plain, gpu_d};
use core::cmp::Ordering;

/// The elements that one step sorts, and then merges.
const PIECE: usize = 8;

#[gpu_d]
impl Block {
    /// Sorts `values`, keeping equal ones in their order.
    ///
    /// `spare` is at least as long, and is overwritten. Each lies in shared memory or in the
    /// block's own output.
    #[track_caller]
    pub fn sort_by<T: Plain>(
        self,
        values: &mut [T],
        spare: &mut [T],
        compare: impl Fn(&T, &T) -> Ordering + Sync,
    ) {
        assert!(spare.len() >= values.len(), "the spare room of a sort is shorter than its values");
        let spare = &mut spare[..values.len()];
        let precedes = |a: &T, b: &T| compare(a, b).is_lt();
        self.for_each_mut(Chunks::new(values, PIECE), |_, piece| insertion_sort(piece, precedes));
        let mut run = PIECE;
        while run < values.len() {
            self.merge_runs(values, run, spare, precedes);
            self.merge_runs(spare, 2 * run, values, precedes);
            run *= 4;
        }
    }

    /// Merges each pair of sorted runs of the length `run`.
    fn merge_runs<T: Plain>(
        self,
        from: &[T],
        run: usize,
        to: &mut [T],
        precedes: impl Fn(&T, &T) -> bool + Sync,
    ) {
        self.for_each_mut(Chunks::new(to, PIECE), |index, piece| {
            let skipped = index * PIECE % (2 * run);
            let pair = &from[index * PIECE - skipped..];
            let (left, right) = pair[..pair.len().min(2 * run)].split_at(pair.len().min(run));
            let mut i = taken_from_left(left, right, skipped, &precedes);
            let mut j = skipped - i;
            for slot in piece {
                if i == left.len() || (j < right.len() && precedes(&right[j], &left[i])) {
                    (*slot, j) = (right[j], j + 1);
                } else {
                    (*slot, i) = (left[i], i + 1);
                }
            }
        });
    }
}

#[gpu_d]
fn insertion_sort<T: Plain>(values: &mut [T], precedes: impl Fn(&T, &T) -> bool) {
    for sorted in 1..values.len() {
        let mut at = sorted;
        while at > 0 && precedes(&values[at], &values[at - 1]) {
            values.swap(at, at - 1);
            at -= 1;
        }
    }
}

/// How many of the first `count` elements of the merge come from `left`.
#[gpu_d]
fn taken_from_left<T>(
    left: &[T],
    right: &[T],
    count: usize,
    precedes: impl Fn(&T, &T) -> bool,
) -> usize {
    let (mut low, mut high) = (count.saturating_sub(right.len()), count.min(left.len()));
    while low < high {
        let middle = low + (high - low) / 2;
        if precedes(&right[count - middle - 1], &left[middle]) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    low
}
