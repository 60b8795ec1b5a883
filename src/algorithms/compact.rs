use super::counted::{Count, span_of};
use super::geometry::{Geometry, LANES, TILE};
use super::scan::{Kind, scan, scan_tile};
use super::{Counted, Launcher, Sum};
use crate::prelude::*;
use crate::{Error, View, ViewMut};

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
    let on = &mut on.into();
    let (values, count) = values.into().check(on)?;
    on.require_u32("the length of a compaction", values.len())?;
    let geometry = Geometry::of(on);
    let span = geometry.span(values.len());
    let spans = values.len().div_ceil(span).max(1);
    let (mut ends, mut total) = (on.zeroed(spans)?, on.zeroed(1)?);
    let arguments = (geometry, span, predicate, values, count.view(), ends.view_mut());
    on.launch::<count_kept<T, P>>(spans, arguments)?;
    scan(on, Kind::Inclusive, ends.view_mut(), &Count(None), Sum)?;
    let (count, ends) = (count.view(), ends.view());
    let arguments = (geometry, span, predicate, values, count, ends, kept, total.view_mut());
    on.launch::<place_kept<T, P>>(spans, arguments)?;
    Ok(total)
}

#[kernel(block_size = LANES as u32)]
fn count_kept<T: Plain, P: Predicate<T>>(
    block: Block,
    geometry: Geometry,
    span: usize,
    predicate: P,
    values: &[T],
    count: Option<&[u32]>,
    kept: &mut u32,
) {
    let values = &values[span_of(block, span, values.len(), count)];
    let flag = |value: &T| u32::from(predicate.keeps(value));
    *kept = match geometry {
        Geometry::Serial => values.iter().map(flag).sum(),
        Geometry::Coalesced => block.reduce(values.len(), 0, |i| flag(&values[i]), |a, b| a + b),
    };
}

#[kernel(block_size = LANES as u32)]
fn place_kept<T: Plain, P: Predicate<T>>(
    block: Block,
    #[shared] lanes: &mut [u32; LANES],
    #[shared] places: &mut [u32; TILE],
    geometry: Geometry,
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

    if geometry == Geometry::Serial {
        return place_in_turn(values, predicate, kept, next as usize, end as usize);
    }
    for tile in values.chunks(TILE) {
        let places = &mut places[..tile.len()];
        block.for_each_mut(&mut *places, |i, flag| *flag = u32::from(predicate.keeps(&tile[i])));
        next = scan_tile(block, lanes, Kind::Exclusive, Sum, next, places);
        block.for_each(tile.len(), |i| {
            if predicate.keeps(&tile[i]) {
                // SAFETY: the scans give each kept value a place of its own.
                unsafe { kept.write(places[i] as usize, tile[i]) };
            }
        });
    }
}

/// Writes every value and lets the next overwrite one that is not kept, since a branch on the
/// predicate would be mispredicted.
#[gpu_hd]
fn place_in_turn<T: Plain, P: Predicate<T>>(
    values: &[T],
    predicate: P,
    kept: Scatter<'_, T>,
    start: usize,
    end: usize,
) {
    let mut place = start;
    for value in values {
        if place >= end {
            break;
        }
        // SAFETY: the places from `start` up to `end` are this block's.
        unsafe { kept.write(place, *value) };
        place += usize::from(predicate.keeps(value));
    }
}
