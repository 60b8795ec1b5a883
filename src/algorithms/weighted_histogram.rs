//! A block keeps one integer for each bin, in units that its largest weight sets. A weight that is too
//! fine for those goes straight to the accumulator.

use super::counted::span_of;
use super::plan::Spans;
use super::{Binning, Counted, Launcher};
use crate::prelude::*;
use crate::{Accumulator, Error, Sums, View};
use isokern_core::__private::accumulator::Term;
use isokern_core::math::{Format, Real};

/// The bins from here on have no integer. These and a reduction fit the 32 KiB of any OpenCL device.
const SHARED_BINS: usize = 4000;
const SPAN_BITS: u32 = 16;
/// A significand is added in pieces of this many bits, and a sign.
const PIECE_BITS: u32 = 27;

/// The sums of a histogram with weights.
#[derive(Debug)]
#[non_exhaustive]
pub struct WeightedHistogram<W: Real> {
    /// For each bin, that of its weights.
    pub weights: Sums<W>,
    /// For each bin, that of its weights' squares, each rounded as `weight * weight` is.
    pub squares: Sums<W>,
}

/// Sums the weight of each value in its bin, exactly.
///
/// # Errors
/// If the two views differ in length, or `binning` names a bin that is not below `bins`.
pub fn weighted_histogram<'a, T: Plain, B: Binning<T>, W: Real>(
    on: impl Into<Launcher<'a>>,
    values: impl Into<Counted<'a, View<'a, T>>>,
    weights: View<'_, W>,
    binning: B,
    bins: usize,
) -> Result<WeightedHistogram<W>, Error> {
    on.into().job(|on| {
        let (values, count) = values.into().check(on)?;
        let len = values.len();
        if len != weights.len() {
            return Err(on.refusal(format!("{len} values have {} weights", weights.len())));
        }
        let span = Spans::new(on.device().info().blocks).length(len);
        let span = span.max(16 * bins.min(SHARED_BINS)).min(1 << SPAN_BITS);
        let mut sum = |is_squared| {
            let mut sums = Sums::new(on.device(), bins)?;
            let inputs = (values, weights, count.view());
            let arguments = (span, is_squared, binning, inputs, sums.accumulator());
            on.launch::<weigh_bins<T, B, W>>(len.div_ceil(span).max(1), arguments).map(|()| sums)
        };
        Ok(WeightedHistogram { weights: sum(false)?, squares: sum(true)? })
    })
}

#[kernel]
fn weigh_bins<T: Plain, B: Binning<T>, W: Real>(
    block: Block,
    #[shared] own: &mut [i64; SHARED_BINS],
    span: usize,
    is_squared: bool,
    binning: B,
    inputs: (&[T], &[W], Option<&[u32]>),
    sums: Accumulator<'_, W>,
) {
    let (values, weights, count) = inputs;
    let range = span_of(block, span, values.len(), count);
    let (values, weights) = (&values[range.clone()], &weights[range]);
    let weight = |i: usize| if is_squared { weights[i] * weights[i] } else { weights[i] };
    let (bins, own) = (sums.len(), &mut own[..sums.len().min(SHARED_BINS)]);

    // The integers take the positions up to that of the largest finite weight.
    let finite =
        |position: u32| if position < Format::<W>::TOP_EXPONENT - 1 { position } else { 0 };
    let highest = block.max(values.len(), |i| finite(Term::of(weight(i)).position));
    let room = const { i64::BITS - 1 - SPAN_BITS } - Format::<W>::PRECISION.min(PIECE_BITS);
    let lowest = highest.saturating_sub(room);
    for piece in 0..Format::<W>::PRECISION.div_ceil(PIECE_BITS) {
        let cells = block.atomics(own);
        block.for_each(values.len(), |i| {
            let Some(bin) = binning.bin(&values[i]) else { return };
            assert!(bin < bins, "a value's bin is not below the number of bins");
            let Term { significand, position } = Term::of(weight(i));
            let shift = position.wrapping_sub(lowest);
            if shift <= highest - lowest && bin < SHARED_BINS {
                cells.add(bin, piece_of::<W>(significand, piece).wrapping_shl(shift));
            } else if piece == 0 {
                sums.add(bin, weight(i));
            }
        });
        block.for_each_mut(&mut *own, |bin, total| {
            sums.add_term(bin, Term { significand: *total, position: lowest + piece * PIECE_BITS });
            *total = 0;
        });
    }
}

#[gpu_hd]
fn piece_of<W: Real>(significand: i64, piece: u32) -> i64 {
    if const { Format::<W>::PRECISION <= PIECE_BITS } {
        significand
    } else if piece == 0 {
        significand & ((1 << PIECE_BITS) - 1)
    } else {
        significand >> PIECE_BITS
    }
}
