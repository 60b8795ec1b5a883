//! A merge sort. Each item gathers its own piece of the output, so no comparison can cause a race.
//!
//! Segments take the same passes as one long sequence, whatever their lengths: of two neighbouring
//! sorted runs, only the segment that crosses from one into the other has to be merged.

use super::counted::in_use;
use super::plan::{Hardware, Plan};
use super::segments::{CheckedSegments, Segments};
use super::{Counted, Launcher, Order};
use crate::prelude::*;
use crate::{Blocks, Error, KernelHandle, View, ViewMut};
use std::marker::PhantomData;
use std::ops::Range;

/// The first runs have this length or twice it, whichever makes the number of passes even.
const SHORTEST_RUN: usize = 8;

/// Sorts `values` by `order`. Equal ones keep their order.
///
/// If `order` contradicts itself, the result is an error or some permutation of the values, which
/// may differ between devices.
pub fn sort_by<'a, T: Plain, O: Order<T>>(
    on: impl Into<Launcher<'a>>,
    values: impl Into<Counted<'a, ViewMut<'a, T>>>,
    order: O,
) -> Result<(), Error> {
    on.into().job(|on| {
        let (values, count) = values.into().check(on)?;
        merge_sort(on, values, count.view(), None, order)
    })
}

/// Sorts each segment of `values` as [`sort_by`] does. Segment `i` runs from `offsets[i]` up to
/// `offsets[i + 1]`, and values in no segment stay where they are.
///
/// # Errors
/// If there are no offsets, or they fall or pass the end of the values.
pub fn segmented_sort_by<'a, T: Plain, O: Order<T>>(
    on: impl Into<Launcher<'a>>,
    values: ViewMut<'a, T>,
    offsets: impl Into<Counted<'a, View<'a, u32>>>,
    order: O,
) -> Result<(), Error> {
    on.into().job(|on| {
        let segments = Segments::check(on, offsets.into(), values.len())?;
        merge_sort(on, values, None, Some(&segments), order)
    })
}

struct MergePlan<T, O> {
    /// What one item writes. It is a power of two, so that no piece lies in two merges.
    longest_piece: usize,
    types: PhantomData<(T, O)>,
}

impl<T: Plain, O: Order<T>> Plan for MergePlan<T, O> {
    fn new(Hardware { blocks, .. }: Hardware) -> Self {
        let longest_piece = if blocks == Blocks::ManyThreads { SHORTEST_RUN } else { 2048 };
        Self { longest_piece, types: PhantomData }
    }

    fn kernels(&self) -> Vec<KernelHandle> {
        vec![KernelHandle::of::<sort_runs<T, O>>(), KernelHandle::of::<merge_runs<T, O>>()]
    }
}

fn merge_sort<T: Plain, O: Order<T>>(
    on: &mut Launcher<'_>,
    mut values: ViewMut<'_, T>,
    count: Option<View<'_, u32>>,
    segments: Option<&CheckedSegments<'_>>,
    order: O,
) -> Result<(), Error> {
    let (len, plan) = (values.len(), MergePlan::<T, O>::of(on)?);
    let doublings = len.div_ceil(SHORTEST_RUN).next_power_of_two().ilog2();
    let first_run = SHORTEST_RUN << (doublings % 2);
    let arguments =
        (first_run, extent(len, count, segments), order, values.reborrow().chunks(first_run));
    on.launch::<sort_runs<T, O>>(len.div_ceil(first_run), arguments)?;

    let mut spare = on.zeroed(len)?;
    let (mut from, mut to) = (values.reborrow(), spare.view_mut());
    for pass in 0..doublings - doublings % 2 {
        let run = first_run << pass;
        let piece = plan.longest_piece.min(run);
        let pass = Pass { run, piece, is_first: pass == 0 };
        let extent = extent(len, count, segments);
        let arguments = (pass, extent, order, from.view(), to.reborrow().chunks(piece));
        on.launch::<merge_runs<T, O>>(len.div_ceil(piece), arguments)?;
        (from, to) = (to, from);
    }
    Ok(())
}

#[derive(Clone, Copy, DeviceType)]
struct Pass {
    /// The length of the sorted runs that it reads.
    run: usize,
    /// What one item writes.
    piece: usize,
    is_first: bool,
}

/// What is sorted: the elements in use, or each of some segments.
#[derive(Clone, Copy, DeviceType, Arguments)]
struct Extent<'a> {
    len: usize,
    count: Option<&'a [u32]>,
    segments: Option<Segments<'a>>,
}

fn extent<'a>(
    len: usize,
    count: Option<View<'a, u32>>,
    segments: Option<&'a CheckedSegments<'_>>,
) -> ExtentHost<'a> {
    ExtentHost { len, count, segments: segments.map(CheckedSegments::argument) }
}

#[gpu_hd]
impl Extent<'_> {
    /// What is sorted together with a position. It is empty for one that stays.
    fn around(self, position: usize) -> Range<usize> {
        let len = in_use(self.count, 0, self.len);
        match self.segments {
            Some(segments) => segments.around(position),
            None if position < len => 0..len,
            None => position..position,
        }
    }

    /// The start, the middle and the end of the merge for the two runs around a position.
    fn merge_at(self, position: usize, run: usize) -> (usize, usize, usize) {
        let middle = (position & !(2 * run - 1)) + run;
        let crossing = self.around(middle);
        if crossing.start == middle {
            return (middle, middle, middle);
        }
        (crossing.start.max(middle - run), middle, crossing.end.min(middle + run))
    }
}

#[kernel]
fn sort_runs<T: Plain, O: Order<T>>(
    item: Item,
    run: usize,
    extent: Extent<'_>,
    order: O,
    values: &mut [T],
) {
    let origin = item.index() * run;
    let mut first = 0;
    while first < values.len() {
        let end = (extent.around(origin + first).end - origin).clamp(first + 1, values.len());
        for sorted in first + 1..end {
            let (value, mut place) = (values[sorted], sorted);
            while place > first && order.precedes(&value, &values[place - 1]) {
                values[place] = values[place - 1];
                place -= 1;
            }
            values[place] = value;
        }
        first = end;
    }
}

#[kernel]
fn merge_runs<T: Plain, O: Order<T>>(
    item: Item,
    pass: Pass,
    extent: Extent<'_>,
    order: O,
    from: &[T],
    piece: &mut [T],
) {
    let origin = item.index() * pass.piece;
    let limit = origin + in_use(extent.count, origin, piece.len());
    let (start, middle, end) = extent.merge_at(origin, pass.run);
    let (first, last) = (start.clamp(origin, limit), end.clamp(origin, limit));
    if first < last {
        let (left, right) = (&from[start..middle], &from[middle..end]);
        merge_part(order, left, right, first - start, &mut piece[first - origin..last - origin]);
    }

    // The two buffers differ only where the last pass merged, so short segments are soon left be.
    if last - first < limit - origin {
        let (start, _, end) = extent.merge_at(origin, pass.run / 2);
        if pass.is_first || (start < limit && origin < end) {
            piece[..first - origin].copy_from_slice(&from[origin..first]);
            piece[last - origin..limit - origin].copy_from_slice(&from[last..limit]);
        }
    }
}

/// Fills `part` with the merge of `left` and `right`, from its element `skipped` on.
#[gpu_hd]
fn merge_part<T: Plain, O: Order<T>>(
    order: O,
    left: &[T],
    right: &[T],
    skipped: usize,
    part: &mut [T],
) {
    // Neighbouring parts agree on the cut between them, so no value is lost or doubled.
    let mut i = cut_of_left(order, left, right, skipped);
    let left_end = cut_of_left(order, left, right, skipped + part.len());
    assert!(i <= left_end && left_end - i <= part.len(), "the order of a sort contradicts itself");
    let (left, right) = (&left[..left_end], &right[..skipped + part.len() - left_end]);
    let mut j = skipped - i;
    while i < left.len() && j < right.len() {
        let takes_right = order.precedes(&right[j], &left[i]);
        part[i + j - skipped] = if takes_right { right[j] } else { left[i] };
        i += usize::from(!takes_right);
        j += usize::from(takes_right);
    }
    let rest = if i < left.len() { &left[i..] } else { &right[j..] };
    part[i + j - skipped..].copy_from_slice(rest);
}

/// How many of the first `count` values of the merge come from `left`.
#[gpu_hd]
fn cut_of_left<T: Plain, O: Order<T>>(order: O, left: &[T], right: &[T], count: usize) -> usize {
    let (mut least, mut most) = (count.saturating_sub(right.len()), count.min(left.len()));
    while least < most {
        let guess = least + (most - least) / 2;
        let is_over = order.precedes(&right[count - 1 - guess], &left[guess]);
        (least, most) = if is_over { (least, guess) } else { (guess + 1, most) };
    }
    least
}
