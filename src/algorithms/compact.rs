use super::counted::span_of;
use super::geometry::{LANES, TILE};
use super::plan::{Hardware, Plan, Spans};
use super::scan::ScanPlan;
use super::serial::{GROUP, fold_halves, is_serial, read_ahead};
use super::serial_scan::Kind;
use super::{Counted, Launcher, Sum};
use crate::prelude::*;
use crate::{Error, KernelHandle, View, ViewMut};
use std::marker::PhantomData;

/// A test of which values to keep.
#[gpu_hd]
pub trait Predicate<T: Plain>: Plain {
    /// Whether to keep `value`.
    fn keeps(self, value: &T) -> bool;
}

/// Copies the values that `predicate` keeps to the start of `kept`, in their order, and gives their
/// number in a buffer of one element. The rest of `kept` is unchanged.
///
/// # Errors
/// If `kept` is too short for them.
pub fn compact<'a, T: Plain, P: Predicate<T>>(
    on: impl Into<Launcher<'a>>,
    values: impl Into<Counted<'a, View<'a, T>>>,
    predicate: P,
    kept: ViewMut<'_, T>,
) -> Result<Buffer<u32>, Error> {
    on.into().job(|on| {
        let (values, count) = values.into().check(on)?;
        on.require_u32("the length of a compaction", values.len())?;
        let plan = CompactPlan::<T, P>::of(on)?;
        let span = plan.spans.length(values.len());
        let spans = values.len().div_ceil(span).max(1);
        let (mut ends, mut total) = (on.zeroed(spans)?, on.zeroed(1)?);
        let arguments = (span, predicate, values, count.view(), ends.view_mut());
        on.launch::<count_kept<T, P>>(spans, arguments)?;
        plan.ends.scan(on, Kind::Inclusive, ends.view_mut().into(), Sum)?;
        let (count, ends) = (count.view(), ends.view());
        let arguments = (span, predicate, values, count, ends, kept, total.view_mut());
        on.launch::<place_kept<T, P>>(spans, arguments)?;
        Ok(total)
    })
}

struct CompactPlan<T, P> {
    spans: Spans,
    ends: ScanPlan<u32, Sum>,
    types: PhantomData<(T, P)>,
}

impl<T: Plain, P: Predicate<T>> Plan for CompactPlan<T, P> {
    fn new(hardware: Hardware) -> Self {
        Self {
            spans: Spans::new(hardware.blocks),
            ends: ScanPlan::new(hardware),
            types: PhantomData,
        }
    }

    fn kernels(&self) -> Vec<KernelHandle> {
        let own = [KernelHandle::of::<count_kept<T, P>>(), KernelHandle::of::<place_kept<T, P>>()];
        [&own[..], &self.ends.kernels()].concat()
    }
}

#[kernel(block_size = LANES as u32)]
fn count_kept<T: Plain, P: Predicate<T>>(
    block: Block,
    span: usize,
    predicate: P,
    values: &[T],
    count: Option<&[u32]>,
    kept: &mut u32,
) {
    let values = &values[span_of(block, span, values.len(), count)];
    let flag = |value: &T| u32::from(predicate.keeps(value));
    *kept = if is_serial(block) {
        let [early, late] = fold_halves(values, 0, |kept: u32, value: &T| kept + flag(value));
        early + late
    } else {
        block.sum(values.len(), |i| flag(&values[i]))
    };
}

#[kernel(block_size = LANES as u32)]
fn place_kept<T: Plain, P: Predicate<T>>(
    block: Block,
    #[shared] places: &mut [u32; TILE],
    span: usize,
    predicate: P,
    values: &[T],
    count: Option<&[u32]>,
    ends: &[u32],
    kept: Scatter<'_, T>,
    total: Atomics<'_, u32>,
) {
    let values = &values[span_of(block, span, values.len(), count)];
    let end = ends[block.index()];
    assert!(end as usize <= kept.len(), "more values are kept than the output has room for");
    let mut next = if block.index() == 0 { 0 } else { ends[block.index() - 1] };
    if block.index() + 1 == block.count() {
        total.add(0, end);
    }

    if is_serial(block) {
        // SAFETY: the scan gives each block a range of its own.
        let own = unsafe { kept.slice(next as usize, (end - next) as usize) };
        return place_in_turn(values, predicate, own);
    }
    for tile in values.chunks(TILE) {
        let places = &mut places[..tile.len()];
        block.for_each_mut(&mut *places, |i, flag| *flag = u32::from(predicate.keeps(&tile[i])));
        let first = next as usize;
        next += block.exclusive_sum(places);
        block.for_each(tile.len(), |i| {
            if predicate.keeps(&tile[i]) {
                // SAFETY: the scans give each kept value a place of its own.
                unsafe { kept.write(first + places[i] as usize, tile[i]) };
            }
        });
    }
}

/// While there is room, it writes every value and lets the next overwrite one that is not kept,
/// since a branch on the predicate would be mispredicted.
#[gpu_hd]
fn place_in_turn<T: Plain, P: Predicate<T>>(values: &[T], predicate: P, kept: &mut [T]) {
    let (mut seen, mut placed) = (0, 0);
    for group in values.chunks_exact(GROUP) {
        if placed + GROUP > kept.len() {
            break;
        }
        let (room, mut taken) = (&mut kept[placed..placed + GROUP], 0);
        read_ahead(group);
        read_ahead(room);
        for value in group {
            room[taken] = *value;
            taken += usize::from(predicate.keeps(value));
        }
        (seen, placed) = (seen + GROUP, placed + taken);
    }
    for value in &values[seen..] {
        if placed == kept.len() {
            break;
        }
        kept[placed] = *value;
        placed += usize::from(predicate.keeps(value));
    }
}
