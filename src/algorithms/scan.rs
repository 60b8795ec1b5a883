//! Reduce, then scan: the totals of the spans are scanned first, so that each block knows what
//! comes before it without waiting for another.

use super::counted::in_use;
use super::geometry::{LANES, RUN, SPAN, TILE};
use super::reduce::{scan_run_totals, span_totals, total_spans};
use super::serial::is_serial;
use super::serial_scan::{scan_serially, start_parts};
use super::{Counted, Launcher, Monoid};
use crate::prelude::*;
use crate::{Chunks, Error, KernelHandle, ViewMut};

/// A tile of larger values would crowd shared memory, and they fill a GPU's sectors unaided.
const LARGEST_STAGED: usize = 8;

#[derive(Clone, Copy, PartialEq, DeviceType)]
pub(super) enum Kind {
    Inclusive,
    Exclusive,
}

/// Replaces each value by the combination of all before it.
///
/// The last value enters no result. So counts with one more element become the offsets of ragged
/// data, which end in the total.
///
/// ```
/// use isokern::algorithms::{Sum, exclusive_scan};
/// use isokern::prelude::*;
///
/// let device = Device::open("cpu")?;
/// let mut counts = device.upload(&[3u32, 0, 2, 0])?;
/// exclusive_scan(&device, &mut counts, Sum)?;
/// assert_eq!(counts.to_vec()?, [0, 3, 3, 5]);
/// # Ok::<(), isokern::Error>(())
/// ```
pub fn exclusive_scan<'a, T: Plain, M: Monoid<T>>(
    on: impl Into<Launcher<'a>>,
    values: impl Into<Counted<'a, ViewMut<'a, T>>>,
    monoid: M,
) -> Result<(), Error> {
    scan(&mut on.into(), Kind::Exclusive, values.into(), monoid)
}

/// Replaces each value by the combination of all before it and itself.
pub fn inclusive_scan<'a, T: Plain, M: Monoid<T>>(
    on: impl Into<Launcher<'a>>,
    values: impl Into<Counted<'a, ViewMut<'a, T>>>,
    monoid: M,
) -> Result<(), Error> {
    scan(&mut on.into(), Kind::Inclusive, values.into(), monoid)
}

pub(super) fn scan<T: Plain, M: Monoid<T>>(
    on: &mut Launcher<'_>,
    kind: Kind,
    values: Counted<'_, ViewMut<'_, T>>,
    monoid: M,
) -> Result<(), Error> {
    let (values, count) = values.check(on)?;
    let threads = on.device().info().native_threads;
    if M::EXACT && threads > 0 && count.0.is_none() && values.len() > (threads + 1) * SPAN {
        list_span_totals::<T, M>(on, values.len())?;
        return scan_in_parts(on, kind, values, monoid, threads);
    }
    let spans = values.len().div_ceil(SPAN);
    let mut before = None;
    if spans > 1 {
        let totals = before.insert(span_totals(on, values.view(), &count, monoid)?);
        scan(on, Kind::Exclusive, totals.into(), monoid)?;
    }
    let before = before.as_ref().map(Buffer::view);
    let arguments = (kind, monoid, before, values.chunks(SPAN), count.view());
    if const { size_of::<T>() <= LARGEST_STAGED } {
        on.launch::<scan_spans<T, M, TILE>>(spans, arguments)
    } else {
        on.launch::<scan_spans<T, M, 1>>(spans, arguments)
    }
}

/// With one more part than the CPU has threads, the first part and the last are read only once.
fn scan_in_parts<T: Plain, M: Monoid<T>>(
    on: &mut Launcher<'_>,
    kind: Kind,
    mut values: ViewMut<'_, T>,
    monoid: M,
    threads: usize,
) -> Result<(), Error> {
    const INSIDE: &str = "all parts but the last are whole";
    let (len, part) = (values.len(), values.len().div_ceil(threads + 1));
    let mut totals = on.zeroed(threads)?;
    let early = values.reborrow().get(0..threads * part).expect(INSIDE).chunks(part);
    on.launch::<start_parts<T, M>>(threads, (kind, monoid, early, totals.view_mut()))?;
    scan(on, Kind::Inclusive, (&mut totals).into(), monoid)?;
    let late = values.get(part..len).expect(INSIDE).chunks(part);
    on.launch::<scan_spans<T, M, TILE>>(threads, (kind, monoid, Some(totals.view()), late, None))
}

/// Has the CPU list the kernel that other devices add for a scan of `len` values. Users take a
/// bundle's kernels from a run on the CPU.
pub(super) fn list_span_totals<T: Plain, M: Monoid<T>>(
    on: &Launcher<'_>,
    len: usize,
) -> Result<(), Error> {
    if len > SPAN {
        on.device().preload(&[KernelHandle::of::<total_spans<T, M>>()])?;
    }
    Ok(())
}

/// The kernels of either scan.
pub fn kernels<T: Plain, M: Monoid<T>>() -> Vec<KernelHandle> {
    let scan = if const { size_of::<T>() <= LARGEST_STAGED } {
        KernelHandle::of::<scan_spans<T, M, TILE>>()
    } else {
        KernelHandle::of::<scan_spans<T, M, 1>>()
    };
    vec![KernelHandle::of::<total_spans<T, M>>(), scan]
}

#[kernel(block_size = LANES as u32)]
fn scan_spans<T: Plain, M: Monoid<T>, const STAGE: usize>(
    block: Block,
    #[shared] lanes: &mut [T; LANES],
    #[shared] stage: &mut [T; STAGE],
    kind: Kind,
    monoid: M,
    before: Option<&T>,
    span: &mut [T],
    count: Option<&[u32]>,
) {
    let len = in_use(count, block.index() * SPAN, span.len());
    let mut before = before.map_or(monoid.neutral(), |before| *before);
    if is_serial() && M::EXACT {
        scan_serially(kind, monoid, before, &mut span[..len]);
        return;
    }
    for tile in span[..len].chunks_mut(TILE) {
        if STAGE == TILE && !is_serial() {
            let stage = &mut stage[..tile.len()];
            block.for_each_mut(&mut *stage, |i, slot| *slot = tile[i]);
            before = scan_tile(block, lanes, kind, monoid, before, stage);
            block.for_each_mut(tile, |i, slot| *slot = stage[i]);
        } else {
            before = scan_tile(block, lanes, kind, monoid, before, tile);
        }
    }
}

/// Returns what comes before the next tile.
#[gpu_d]
pub(super) fn scan_tile<T: Plain, M: Monoid<T>>(
    block: Block,
    lanes: &mut [T; LANES],
    kind: Kind,
    monoid: M,
    before: T,
    tile: &mut [T],
) -> T {
    let total = scan_run_totals(block, lanes, monoid, tile);
    block.for_each_mut(Chunks::new(tile, RUN), |lane, run| {
        scan_run(kind, monoid, monoid.combine(before, lanes[lane]), run);
    });
    monoid.combine(before, total)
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
