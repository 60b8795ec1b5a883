//! A block keeps one integer for each bin, in units that its largest weight sets. What is too fine for
//! those goes straight to the accumulator.

use super::counted::span_of;
use super::plan::Spans;
use super::serial::is_serial;
use super::unit::{Unit, trace_of};
use super::{Binning, Counted, Launcher};
use crate::prelude::*;
use crate::{Accumulator, Blocks, Error, Sums, View};
use isokern_core::__private::accumulator::Term;
use isokern_core::math::{Format, Real};

/// The bins from here on have no integer. These and a reduction fit the 32 KiB of any OpenCL device.
const SHARED_BINS: usize = 4000;
/// The same for a block that is one thread, which keeps them on its stack.
const SERIAL_BINS: usize = 4096;
const RUN: usize = 128;
const SPAN_BITS: u32 = 17;
/// With its sign. A span of such pieces cannot overflow an integer.
const PIECE_BITS: u32 = i64::BITS - 1 - SPAN_BITS;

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
        // A block ends with an atomic for each bin, which costs a processor as much as ten values.
        let blocks = on.device().info().blocks;
        let values_per_bin = if blocks == Blocks::ManyThreads { 2 } else { 32 };
        let span = Spans::new(blocks).length(len).max(values_per_bin * bins.min(SERIAL_BINS));
        let span = span.min(1 << SPAN_BITS);
        let inputs = (values, weights, count.view());
        let (mut weights, mut squares) =
            (Sums::new(on.device(), bins)?, Sums::new(on.device(), bins)?);
        let arguments = (span, binning, inputs, weights.accumulator(), squares.accumulator());
        on.launch::<weigh_bins<T, B, W>>(len.div_ceil(span).max(1), arguments)?;
        Ok(WeightedHistogram { weights, squares })
    })
}

#[kernel]
fn weigh_bins<T: Plain, B: Binning<T>, W: Real>(
    block: Block,
    #[shared] own: &mut [i64; SHARED_BINS],
    span: usize,
    binning: B,
    inputs: (&[T], &[W], Option<&[u32]>),
    sums: Accumulator<'_, W>,
    squares: Accumulator<'_, W>,
) {
    let (values, weights, count) = inputs;
    let range = span_of(block, span, values.len(), count);
    let (values, weights, bins) = (&values[range.clone()], &weights[range], sums.len());
    let bin = |value: &T| binning.bin(value).map(|bin| checked(bin, bins));
    let (len, square) = (weights.len(), |i: usize| weights[i] * weights[i]);
    let highest = if is_serial(block) {
        Term::highest_position(len, |i| weights[i])
    } else {
        block.max(len, |i| Term::of(weights[i]).position)
    };
    let Some(scales) = Scale::of_weights_and_squares(highest) else {
        return block.for_each(len, |i| {
            let Some(bin) = bin(&values[i]) else { return };
            sums.add(bin, weights[i]);
            squares.add(bin, square(i));
        });
    };
    if is_serial(block) {
        return weigh_alone(values, weights, binning, scales, (sums, squares));
    }
    let own = &mut own[..bins.min(SHARED_BINS)];
    for round in 0..2 * pieces::<W>() {
        let (is_squared, piece) = (round % 2 == 1, round / 2);
        let (scale, sums) = if is_squared { (scales.1, squares) } else { (scales.0, sums) };
        let cells = block.atomics(own);
        block.for_each(len, |i| {
            let Some(bin) = bin(&values[i]) else { return };
            let mut rest = if is_squared { square(i) } else { weights[i] };
            if bin < SHARED_BINS {
                let parts;
                (parts, rest) = Unit::cut(scale.0, rest);
                cells.add(bin, scale.integer(parts, piece));
            }
            if piece == 0 && rest != W::ZERO {
                sums.add(bin, rest);
            }
        });
        block.for_each_mut(&mut *own, |bin, total| {
            sums.add_term(bin, scale.term(*total, piece));
            *total = 0;
        });
    }
}

/// A processor cuts a run of weights with vectors, and then adds both integers of each at once.
#[gpu_hd]
fn weigh_alone<T: Plain, W: Real>(
    values: &[T],
    weights: &[W],
    binning: impl Binning<T>,
    (scale, square_scale): (Scale<W>, Scale<W>),
    (sums, squares): (Accumulator<'_, W>, Accumulator<'_, W>),
) {
    let cut = |weight: W| (Unit::cut(scale.0, weight), Unit::cut(square_scale.0, weight * weight));
    let (mut highs, mut lows) = ([[W::ZERO; RUN]; 2], [[W::ZERO; RUN]; 2]);
    let (mut integers, mut square_integers) = ([0; RUN], [0; RUN]);
    for piece in 0..pieces::<W>() {
        let own = &mut [[0i64; 2]; SERIAL_BINS][..sums.len().min(SERIAL_BINS)];
        for (values, weights) in values.chunks(RUN).zip(weights.chunks(RUN)) {
            let (len, mut rests) = (values.len().min(weights.len()).min(RUN), 0);
            for i in 0..len {
                let ((parts, rest), (square_parts, square_rest)) = cut(weights[i]);
                (highs[0][i], lows[0][i]) = (parts[0], parts[1]);
                (highs[1][i], lows[1][i]) = (square_parts[0], square_parts[1]);
                rests |= trace_of(rest) | trace_of(square_rest);
            }
            for i in 0..len {
                integers[i] = scale.integer([highs[0][i], lows[0][i]], piece);
                square_integers[i] = square_scale.integer([highs[1][i], lows[1][i]], piece);
            }
            for i in 0..len {
                let Some(bin) = binning.bin(&values[i]) else { continue };
                let Some([sum, square]) = own.get_mut(bin) else {
                    let (bin, weight) = (checked(bin, sums.len()), weights[i]);
                    if piece == 0 {
                        sums.add(bin, weight);
                        squares.add(bin, weight * weight);
                    }
                    continue;
                };
                *sum = sum.wrapping_add(integers[i]);
                *square = square.wrapping_add(square_integers[i]);
            }
            for i in 0..if rests != 0 && piece == 0 { len } else { 0 } {
                let ((_, rest), (_, square_rest)) = cut(weights[i]);
                if trace_of(rest) | trace_of(square_rest) != 0
                    && let Some(bin) = binning.bin(&values[i]).filter(|bin| *bin < own.len())
                {
                    sums.add(bin, rest);
                    squares.add(bin, square_rest);
                }
            }
        }
        for (bin, [total, of_squares]) in own.iter().enumerate() {
            sums.add_term(bin, scale.term(*total, piece));
            squares.add_term(bin, square_scale.term(*of_squares, piece));
        }
    }
}

#[gpu_hd]
fn checked(bin: usize, bins: usize) -> usize {
    assert!(bin < bins, "a value's bin is not below the number of bins");
    bin
}

/// The integers that a weight is cut into.
#[gpu_hd]
fn pieces<W: Real>() -> u32 {
    Format::<W>::BITS / u32::BITS
}

/// Each unit of an `f64` has a piece, and the two of an `f32` share one.
#[derive(Clone, Copy, DeviceType)]
struct Scale<W>([Unit<W>; 2]);

#[gpu_hd]
impl<W: Real> Scale<W> {
    /// `None` if a weight at that position, or its square, may be too large for any unit.
    fn of_weights_and_squares(highest: u32) -> Option<(Self, Self)> {
        let up_to = |position| Unit::ladder(position, PIECE_BITS * pieces::<W>() / 2);
        // No weight is larger than the one whose significand is all ones.
        let largest = W::of_encoding((u64::from(highest + 2) << (Format::<W>::PRECISION - 1)) - 1);
        Some((Self(up_to(highest)?), Self(up_to(Term::of(largest * largest).position)?)))
    }

    fn integer(self, parts: [W; 2], piece: u32) -> i64 {
        let (high, low) = (self.0[0].count(parts[0]), self.0[1].count(parts[1]));
        if const { Format::<W>::BITS == u32::BITS } {
            (high << (PIECE_BITS / 2)).wrapping_add(low)
        } else if piece == 0 {
            low
        } else {
            high
        }
    }

    fn term(self, total: i64, piece: u32) -> Term {
        if piece == 0 { self.0[1] } else { self.0[0] }.times(total)
    }
}
