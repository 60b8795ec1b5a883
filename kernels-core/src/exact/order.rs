//! Sorting a slice within one item, and searching a sorted one.
//!
//! `core` does not say which elements it compares, how an unstable sort orders ties, which match a
//! search finds, or what comes of an order that contradicts itself. So every backend runs these.

use crate::gpu_hd;
use core::cmp::Ordering;

/// The length up to which insertion is quickest.
const SHORT: usize = 20;

/// A stable merge sort that needs neither recursion nor memory, in O(n log² n) steps.
#[gpu_hd]
pub fn sort_with<T>(values: &mut [T], mut precedes: impl FnMut(&T, &T) -> bool) {
    let mut width = SHORT;
    loop {
        // Each block of `width` holds two sorted runs. So do its halves once it has been divided.
        let mut size = width;
        while size > SHORT {
            for block in values.chunks_mut(size) {
                divide(block, size / 2, |a, b| precedes(a, b));
            }
            size /= 2;
        }
        for block in values.chunks_mut(SHORT) {
            sort_by_insertion(block, |a, b| precedes(a, b));
        }
        if width >= values.len() {
            return;
        }
        width = width.saturating_mul(2);
    }
}

#[gpu_hd]
fn sort_by_insertion<T>(values: &mut [T], mut precedes: impl FnMut(&T, &T) -> bool) {
    for sorted in 1..values.len() {
        let mut at = sorted;
        while at > 0 && precedes(&values[at], &values[at - 1]) {
            values.swap(at, at - 1);
            at -= 1;
        }
    }
}

/// Of two sorted runs, moves the `count` least elements before the others, in the order they have.
#[gpu_hd]
fn divide<T>(runs: &mut [T], count: usize, mut precedes: impl FnMut(&T, &T) -> bool) {
    let mut second = 1;
    while second < runs.len() && !precedes(&runs[second], &runs[second - 1]) {
        second += 1;
    }
    if second >= runs.len() || count >= runs.len() {
        return;
    }
    // Finds how many of them the first run has.
    let (mut least, mut most) = (count.saturating_sub(runs.len() - second), count.min(second));
    while least < most {
        let taken = least + (most - least) / 2;
        if precedes(&runs[second + (count - taken) - 1], &runs[taken]) {
            most = taken;
        } else {
            least = taken + 1;
        }
    }
    runs[least..second + (count - least)].rotate_left(second - least);
}

#[gpu_hd]
pub fn sort<T: Ord>(values: &mut [T]) {
    sort_with(values, |a, b| *a < *b);
}

#[gpu_hd]
pub fn sort_by<T>(values: &mut [T], mut compare: impl FnMut(&T, &T) -> Ordering) {
    sort_with(values, |a, b| compare(a, b).is_lt());
}

#[gpu_hd]
pub fn sort_by_key<T, K: Ord>(values: &mut [T], mut key: impl FnMut(&T) -> K) {
    sort_with(values, |a, b| key(a) < key(b));
}

#[gpu_hd]
pub fn is_sorted<T: PartialOrd>(values: &[T]) -> bool {
    values.windows(2).all(|pair| pair[0] <= pair[1])
}

#[gpu_hd]
#[builtin(Select)]
fn without_branch(condition: bool, then: usize, otherwise: usize) -> usize {
    core::hint::select_unpredictable(condition, then, otherwise)
}

/// Among equal elements it finds the last.
#[gpu_hd]
pub fn binary_search_by<'a, T>(
    values: &'a [T],
    mut compare: impl FnMut(&'a T) -> Ordering,
) -> Result<usize, usize> {
    let (mut start, mut len) = (0usize, values.len());
    if len == 0 {
        return Err(0);
    }
    while len > 1 {
        let half = len >> 1;
        let middle = start.wrapping_add(half);
        // SAFETY: `start + len` is at most the slice's length, and `half` is less than `len`.
        let is_beyond = compare(unsafe { values.get_unchecked(middle) }).is_gt();
        start = without_branch(is_beyond, start, middle);
        len = len.wrapping_sub(half);
    }
    // SAFETY: as above, with a `len` of one.
    match compare(unsafe { values.get_unchecked(start) }) {
        Ordering::Equal => Ok(start),
        other => Err(start.wrapping_add(other.is_lt() as usize)),
    }
}

#[gpu_hd]
pub fn binary_search<T: Ord>(values: &[T], wanted: &T) -> Result<usize, usize> {
    binary_search_by(values, |value| Ord::cmp(value, wanted))
}

#[gpu_hd]
pub fn binary_search_by_key<'a, T, K: Ord>(
    values: &'a [T],
    wanted: &K,
    mut key: impl FnMut(&'a T) -> K,
) -> Result<usize, usize> {
    binary_search_by(values, |value| Ord::cmp(&key(value), wanted))
}

#[gpu_hd]
pub fn partition_point<T>(values: &[T], mut holds: impl FnMut(&T) -> bool) -> usize {
    let (Ok(index) | Err(index)) =
        binary_search_by(
            values,
            |value| {
                if holds(value) { Ordering::Less } else { Ordering::Greater }
            },
        );
    index
}
