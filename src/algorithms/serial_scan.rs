//! How one thread scans a run of values.

use super::Monoid;
use super::reduce::total_serially;
use super::serial::{GROUP, read_ahead};
use crate::prelude::*;

/// The results in one vector.
const WIDTH: usize = 4;

/// The windows that are totalled at a time. They stay in the first cache.
const WINDOWS: usize = 512;
const STRETCH: usize = WINDOWS + WIDTH;

/// Wider values make too short a vector to pay for combining each four times.
const LARGEST_IN_VECTORS: usize = 4;

#[derive(Clone, Copy, PartialEq, DeviceType)]
pub(super) enum Kind {
    Inclusive,
    Exclusive,
}

/// Scans the first part, and totals each.
#[kernel]
pub(super) fn start_parts<T: Plain, M: Monoid<T>>(
    item: Item,
    kind: Kind,
    monoid: M,
    part: &mut [T],
    total: &mut T,
) {
    *total = if item.index() == 0 {
        scan_serially(kind, monoid, monoid.neutral(), part)
    } else {
        total_serially(monoid, part)
    };
}

/// Returns what comes after `values`.
#[gpu_hd]
pub(super) fn scan_serially<T: Plain, M: Monoid<T>>(
    kind: Kind,
    monoid: M,
    before: T,
    values: &mut [T],
) -> T {
    let mut before = before;
    let stretches = if size_of::<T>() <= LARGEST_IN_VECTORS { values.len() / STRETCH } else { 0 };
    let (in_vectors, rest) = values.split_at_mut(stretches * STRETCH);
    if stretches > 0 {
        let mut windows = [before; WINDOWS];
        for stretch in in_vectors.chunks_exact_mut(STRETCH) {
            before = scan_in_vectors(kind, monoid, before, stretch, &mut windows);
        }
    }
    let (whole, rest) = rest.split_at_mut(rest.len() / GROUP * GROUP);
    for group in whole.chunks_exact_mut(GROUP) {
        read_ahead(group);
        before = scan_run(kind, monoid, before, group);
    }
    scan_run(kind, monoid, before, rest)
}

/// Each result is the one four places earlier, with the window of values between the two. So no
/// step waits for its neighbour.
#[gpu_hd]
fn scan_in_vectors<T: Plain, M: Monoid<T>>(
    kind: Kind,
    monoid: M,
    before: T,
    stretch: &mut [T],
    windows: &mut [T; WINDOWS],
) -> T {
    let values = &stretch[(kind == Kind::Inclusive) as usize..][..STRETCH - 1];
    for i in 0..WINDOWS {
        let early = monoid.combine(values[i], values[i + 1]);
        windows[i] = monoid.combine(early, monoid.combine(values[i + 2], values[i + 3]));
    }
    let last_value = stretch[STRETCH - 1];
    let mut results: [T; WIDTH] = [stretch[0], stretch[1], stretch[2], stretch[3]];
    scan_run(kind, monoid, before, &mut results);
    let (groups, end) = stretch.split_at_mut(WINDOWS);
    for (group, windows) in groups.chunks_exact_mut(GROUP).zip(windows.chunks_exact(GROUP)) {
        read_ahead(group);
        for i in 0..GROUP {
            group[i] = results[i % WIDTH];
            results[i % WIDTH] = monoid.combine(results[i % WIDTH], windows[i]);
        }
    }
    end.copy_from_slice(&results);
    match kind {
        Kind::Inclusive => results[WIDTH - 1],
        Kind::Exclusive => monoid.combine(results[WIDTH - 1], last_value),
    }
}

/// Returns what comes before the next run.
#[gpu_hd]
pub(super) fn scan_run<T: Plain, M: Monoid<T>>(
    kind: Kind,
    monoid: M,
    before: T,
    run: &mut [T],
) -> T {
    let mut so_far = before;
    match kind {
        Kind::Inclusive => {
            for slot in run {
                so_far = monoid.combine(so_far, *slot);
                *slot = so_far;
            }
        }
        Kind::Exclusive => {
            for slot in run {
                (*slot, so_far) = (so_far, monoid.combine(so_far, *slot));
            }
        }
    }
    so_far
}
