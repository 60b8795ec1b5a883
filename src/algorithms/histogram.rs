use super::counted::span_of;
use super::plan::Spans;
use super::serial::{GROUP, is_serial, read_ahead};
use super::{Counted, Launcher};
use crate::prelude::*;
use crate::{Error, View};

/// Up to this many bins, each block counts by itself in shared memory.
const SHARED_BINS: usize = 4096;

/// A rule that puts values in bins.
#[gpu_hd]
pub trait Binning<T: Plain>: Plain {
    /// The bin of `value`, or `None` to leave it out.
    fn bin(self, value: &T) -> Option<usize>;
}

/// Counts the values in each of `bins` bins.
///
/// # Errors
/// If `binning` names a bin that is not below `bins`.
pub fn histogram<'a, T: Plain, B: Binning<T>>(
    on: impl Into<Launcher<'a>>,
    values: impl Into<Counted<'a, View<'a, T>>>,
    binning: B,
    bins: usize,
) -> Result<Buffer<u32>, Error> {
    on.into().job(|on| {
        let (values, count) = values.into().check(on)?;
        on.require_u32("the number of values in a histogram", values.len())?;
        let span = Spans::new(on.device().info().blocks)
            .length(values.len())
            .max(4 * bins.min(SHARED_BINS));
        let mut counts = on.zeroed(bins)?;
        let arguments = (span, binning, values, count.view(), counts.view_mut());
        on.launch::<count_bins<T, B>>(values.len().div_ceil(span).max(1), arguments)?;
        Ok(counts)
    })
}

#[kernel]
fn count_bins<T: Plain, B: Binning<T>>(
    block: Block,
    #[shared] own: &mut [u32; SHARED_BINS],
    span: usize,
    binning: B,
    values: &[T],
    count: Option<&[u32]>,
    counts: Atomics<'_, u32>,
) {
    let (values, bins) = (&values[span_of(block, span, values.len(), count)], counts.len());
    if bins > SHARED_BINS {
        return for_each_bin(block, values, binning, bins, |bin| counts.add(bin, 1));
    }
    let own = &mut own[..bins];
    let cells = block.atomics(own);
    for_each_bin(block, values, binning, bins, |bin| cells.add(bin, 1));
    block.for_each(bins, |bin| {
        if own[bin] > 0 {
            counts.add(bin, own[bin]);
        }
    });
}

#[gpu_d]
fn for_each_bin<T: Plain, B: Binning<T>>(
    block: Block,
    values: &[T],
    binning: B,
    bins: usize,
    count: impl Fn(usize) + Sync,
) {
    let take = |value: &T| {
        if let Some(bin) = binning.bin(value) {
            assert!(bin < bins, "a value's bin is not below the number of bins");
            count(bin);
        }
    };
    if is_serial(block) {
        let groups = values.chunks_exact(GROUP);
        groups.remainder().iter().for_each(&take);
        for group in groups {
            read_ahead(group);
            group.iter().for_each(&take);
        }
    } else {
        block.for_each(values.len(), |i| take(&values[i]));
    }
}
