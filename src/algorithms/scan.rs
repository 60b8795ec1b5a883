//! Reduce, then scan: the totals of the spans are scanned first, so that each block knows what
//! comes before it without waiting for another. Where a block may wait, integers take
//! [one pass](super::look_back).

use super::counted::in_use;
use super::geometry::{LANES, RUN, SPAN, TILE};
use super::plan::{Hardware, Plan};
use super::reduce::{scan_run_totals, span_totals, total_spans};
use super::serial::is_serial;
use super::serial_scan::{Kind, scan_run, scan_serially, start_parts};
use super::{Counted, Launcher, Monoid, look_back};
use crate::prelude::*;
use crate::{Blocks, Chunks, Error, KernelHandle, ViewMut};
use std::marker::PhantomData;

/// A tile of larger values would crowd shared memory, and they fill a GPU's sectors unaided.
const LARGEST_STAGED: usize = 8;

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
    on.into().job(|on| ScanPlan::of(on)?.scan(on, Kind::Exclusive, values.into(), monoid))
}

/// Replaces each value by the combination of all before it and itself.
pub fn inclusive_scan<'a, T: Plain, M: Monoid<T>>(
    on: impl Into<Launcher<'a>>,
    values: impl Into<Counted<'a, ViewMut<'a, T>>>,
    monoid: M,
) -> Result<(), Error> {
    on.into().job(|on| ScanPlan::of(on)?.scan(on, Kind::Inclusive, values.into(), monoid))
}

/// The kernels of either scan.
pub fn kernels<T: Plain, M: Monoid<T>>() -> Vec<KernelHandle> {
    ScanPlan::<T, M>::kernels_everywhere()
}

pub(super) struct ScanPlan<T, M> {
    /// The threads among which a long scan is cut into parts, where its tree is free.
    threads: Option<usize>,
    may_wait: bool,
    types: PhantomData<(T, M)>,
}

impl<T: Plain, M: Monoid<T>> Plan for ScanPlan<T, M> {
    fn new(Hardware { blocks, keeps_progress }: Hardware) -> Self {
        let threads = match blocks {
            Blocks::SingleThread { at_once } if M::EXACT => Some(at_once),
            _ => None,
        };
        Self { threads, may_wait: keeps_progress, types: PhantomData }
    }

    fn kernels(&self) -> Vec<KernelHandle> {
        if const { M::WORD_BITS > 0 } && self.may_wait {
            return vec![look_back::kernel::<T, M>()];
        }
        let last = if const { Self::IS_STAGED } {
            KernelHandle::of::<scan_spans<T, M, TILE>>()
        } else {
            KernelHandle::of::<scan_spans<T, M, 1>>()
        };
        let parts = self.threads.map(|_| KernelHandle::of::<start_parts<T, M>>());
        [KernelHandle::of::<total_spans<T, M>>(), last].into_iter().chain(parts).collect()
    }
}

impl<T: Plain, M: Monoid<T>> ScanPlan<T, M> {
    const IS_STAGED: bool = size_of::<T>() <= LARGEST_STAGED;

    pub fn scan(
        &self,
        on: &mut Launcher<'_>,
        kind: Kind,
        values: Counted<'_, ViewMut<'_, T>>,
        monoid: M,
    ) -> Result<(), Error> {
        const INSIDE: &str = "all parts but the last are whole";
        let (mut values, count) = values.check(on)?;
        if const { M::WORD_BITS > 0 } && self.may_wait {
            return look_back::scan(on, kind, monoid, values, &count);
        }
        let len = values.len();
        let (span, before);
        if let Some(threads) = self.threads.filter(|it| count.0.is_none() && len > (it + 1) * SPAN)
        {
            // With one more part than threads, the first part and the last are read only once.
            span = len.div_ceil(threads + 1);
            let mut totals = on.zeroed(threads)?;
            let early = values.reborrow().get(0..threads * span).expect(INSIDE).chunks(span);
            on.launch::<start_parts<T, M>>(threads, (kind, monoid, early, totals.view_mut()))?;
            self.scan(on, Kind::Inclusive, (&mut totals).into(), monoid)?;
            (values, before) = (values.get(span..len).expect(INSIDE), Some(totals));
        } else if len > SPAN {
            let mut totals = span_totals(on, values.view(), &count, monoid)?;
            self.scan(on, Kind::Exclusive, (&mut totals).into(), monoid)?;
            (span, before) = (SPAN, Some(totals));
        } else {
            (span, before) = (SPAN, None);
        }
        let (spans, before) = (values.len().div_ceil(span), before.as_ref().map(Buffer::view));
        let arguments = (kind, monoid, before, values.chunks(span), count.view());
        if const { Self::IS_STAGED } {
            on.launch::<scan_spans<T, M, TILE>>(spans, arguments)
        } else {
            on.launch::<scan_spans<T, M, 1>>(spans, arguments)
        }
    }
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
    if is_serial(block) && M::EXACT {
        scan_serially(kind, monoid, before, &mut span[..len]);
        return;
    }
    for tile in span[..len].chunks_mut(TILE) {
        if STAGE == TILE && !is_serial(block) {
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
fn scan_tile<T: Plain, M: Monoid<T>>(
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
