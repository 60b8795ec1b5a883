use super::counted::{Count, span_of};
use super::geometry::{LANES, RUN, SPAN, TILE};
use super::segments::Segments;
use super::serial::{fold_halves, is_serial, read_following};
use super::{Counted, Launcher, Monoid};
use crate::prelude::*;
use crate::{Error, View};

/// The values that a lane takes in one phase. Their loads are in flight together.
const ROWS: usize = 8;

/// A long segment is cut into pieces of this many values, and a block reduces each.
const PIECE: usize = ROWS * LANES;

/// Combines all of `values`, into a buffer of one element. Of none it gives the neutral value.
pub fn reduce<'a, T: Plain, M: Monoid<T>>(
    on: impl Into<Launcher<'a>>,
    values: impl Into<Counted<'a, View<'a, T>>>,
    monoid: M,
) -> Result<Buffer<T>, Error> {
    on.into().job(|on| {
        let (values, count) = values.into().check(on)?;
        let mut totals = span_totals(on, values, &count, monoid)?;
        while totals.len() > 1 {
            totals = span_totals(on, totals.view(), &Count(None), monoid)?;
        }
        Ok(totals)
    })
}

/// Combines the values of each segment. Segment `i` runs from `offsets[i]` up to `offsets[i + 1]`.
///
/// A segment's result depends on its values alone, not on where it lies. One of fewer than 1024
/// values is combined from left to right, as a loop would. With a count of the offsets, the results
/// past the last segment are neutral.
///
/// # Errors
/// If there are no offsets, or they fall or pass the end of the values.
pub fn segmented_reduce<'a, T: Plain, M: Monoid<T>>(
    on: impl Into<Launcher<'a>>,
    values: View<'a, T>,
    offsets: impl Into<Counted<'a, View<'a, u32>>>,
    monoid: M,
) -> Result<Buffer<T>, Error> {
    on.into().job(|on| {
        let checked = Segments::check(on, offsets.into(), values.len())?;
        let (pieces, segments) = (values.len() / PIECE, checked.most());
        let (mut piece_totals, mut totals) = (on.zeroed(pieces + 1)?, on.zeroed(segments)?);
        let arguments = (monoid, values, checked.argument(), piece_totals.view_mut());
        on.launch::<total_pieces<T, M>>(pieces + 1, arguments)?;
        let arguments =
            (monoid, values, checked.argument(), piece_totals.view(), totals.view_mut());
        on.launch::<total_segments<T, M>>(segments, arguments)?;
        Ok(totals)
    })
}

/// The total of each span, of which there is at least one.
pub(super) fn span_totals<T: Plain, M: Monoid<T>>(
    on: &mut Launcher<'_>,
    values: View<'_, T>,
    count: &Count,
    monoid: M,
) -> Result<Buffer<T>, Error> {
    // SAFETY: each block writes its total.
    let mut totals = unsafe { on.uncleared(values.len().div_ceil(SPAN).max(1))? };
    let spans = totals.len();
    on.launch::<total_spans<T, M>>(spans, (monoid, values, count.view(), totals.view_mut()))?;
    Ok(totals)
}

#[kernel(block_size = LANES as u32)]
pub(super) fn total_spans<T: Plain, M: Monoid<T>>(
    block: Block,
    #[shared] lanes: &mut [T; LANES],
    monoid: M,
    values: &[T],
    count: Option<&[u32]>,
    total: &mut T,
) {
    let values = &values[span_of(block, SPAN, values.len(), count)];
    *total = if is_serial(block) && M::EXACT {
        total_serially(monoid, values)
    } else {
        block_total(block, lanes, monoid, values)
    };
}

#[gpu_hd]
pub(super) fn total_serially<T: Plain, M: Monoid<T>>(monoid: M, values: &[T]) -> T {
    let add = |total: T, value: &T| monoid.combine(total, *value);
    let [early, late] = fold_halves(values, monoid.neutral(), add);
    monoid.combine(early, late)
}

/// Each whole piece holds one multiple of [`PIECE`] among its positions, and that names its block.
#[kernel(block_size = LANES as u32)]
fn total_pieces<T: Plain, M: Monoid<T>>(
    block: Block,
    #[shared] lanes: &mut [T; LANES],
    monoid: M,
    values: &[T],
    segments: Segments<'_>,
    total: &mut T,
) {
    let position = block.index() * PIECE;
    let segment = segments.around(position);
    let start = position - (position - segment.start) % PIECE;
    if start + PIECE <= segment.end {
        *total = block_total(block, lanes, monoid, &values[start..start + PIECE]);
    }
}

#[kernel]
fn total_segments<T: Plain, M: Monoid<T>>(
    item: Item,
    monoid: M,
    values: &[T],
    segments: Segments<'_>,
    piece_totals: &[T],
    total: &mut T,
) {
    let segment = segments.at(item.index());
    let (first, pieces) = (segment.start.div_ceil(PIECE), (segment.end - segment.start) / PIECE);
    let whole_pieces = fold_run(monoid, monoid.neutral(), &piece_totals[first..first + pieces]);
    *total = fold_run(monoid, whole_pieces, &values[segment.start + pieces * PIECE..segment.end]);
}

#[gpu_d]
fn block_total<T: Plain, M: Monoid<T>>(
    block: Block,
    lanes: &mut [T; LANES],
    monoid: M,
    values: &[T],
) -> T {
    if !M::COMMUTATIVE {
        let mut total = monoid.neutral();
        for tile in values.chunks(TILE) {
            total = monoid.combine(total, scan_run_totals(block, lanes, monoid, tile));
        }
        return total;
    }

    // A lane takes a column, so a GPU's reads coalesce and the CPU's additions vectorise.
    let (whole, rest) = values.split_at(values.len() / PIECE * PIECE);
    block.for_each_mut(&mut *lanes, |_, total| *total = monoid.neutral());
    if is_serial(block) {
        add_columns_by_rows(lanes, monoid, whole);
    } else {
        for piece in whole.chunks_exact(PIECE) {
            block.for_each_mut(&mut *lanes, |lane, total| {
                let mut column = piece[lane];
                for row in 1..ROWS {
                    column = monoid.combine(column, piece[row * LANES + lane]);
                }
                *total = monoid.combine(*total, column);
            });
        }
    }
    // The tree is that of a whole piece which ends in neutral values, so a count changes no bit.
    block.for_each_mut(&mut lanes[..rest.len().min(LANES)], |lane, total| {
        let below = (lane + LANES..rest.len()).step_by(LANES);
        let column = below.fold(rest[lane], |column, i| monoid.combine(column, rest[i]));
        *total = monoid.combine(*total, column);
    });
    block.exclusive_scan(lanes, monoid.neutral(), |a, b| monoid.combine(a, b))
}

/// The same tree as when each lane takes its column, but memory is read in order. With a loop of
/// its own for each piece, the compiler would unroll that and go by columns again.
#[gpu_hd]
fn add_columns_by_rows<T: Plain, M: Monoid<T>>(lanes: &mut [T; LANES], monoid: M, pieces: &[T]) {
    let add = |totals: &mut [T; LANES], row: &[T]| {
        for lane in 0..LANES {
            totals[lane] = monoid.combine(totals[lane], row[lane]);
        }
    };
    let mut columns = *lanes;
    for (index, row) in pieces.chunks_exact(LANES).enumerate() {
        read_following(pieces, index, LANES);
        if index % ROWS == 0 {
            columns.copy_from_slice(row);
        } else {
            add(&mut columns, row);
        }
        if index % ROWS == ROWS - 1 {
            add(lanes, &columns);
        }
    }
}

/// Gives each lane the total of the runs before its own, and returns that of the tile.
#[gpu_d]
pub(super) fn scan_run_totals<T: Plain, M: Monoid<T>>(
    block: Block,
    lanes: &mut [T; LANES],
    monoid: M,
    tile: &[T],
) -> T {
    block.for_each_mut(&mut *lanes, |lane, total| {
        let start = lane * RUN;
        *total = if start + RUN <= tile.len() {
            fold_run(monoid, monoid.neutral(), &tile[start..start + RUN])
        } else {
            fold_run(monoid, monoid.neutral(), &tile[start.min(tile.len())..])
        };
    });
    block.exclusive_scan(lanes, monoid.neutral(), |a, b| monoid.combine(a, b))
}

#[gpu_hd]
fn fold_run<T: Plain, M: Monoid<T>>(monoid: M, before: T, run: &[T]) -> T {
    let mut total = before;
    for value in run {
        total = monoid.combine(total, *value);
    }
    total
}
