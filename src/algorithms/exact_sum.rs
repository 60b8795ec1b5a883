//! A thread adds a short run of values as integers, in *windows* of neighbouring exponents. Only the
//! totals of those go to its block's limbs, and only the block's to the accumulator.

use super::counted::{in_use, span_of};
use super::plan::Spans;
use super::serial::{is_serial, read_ahead};
use super::{Counted, Launcher};
use crate::prelude::*;
use crate::{Accumulator, BlockAtomics, Error, Sums, View};
use isokern_core::__private::accumulator::{Term, rounded};
use isokern_core::math::{Format, Real};

const THREADS: usize = 256;
const RUN: usize = 256;
/// What a lane of a GPU takes, so that a tile stays in the first cache between its passes.
const LANE_RUN: usize = 32;
/// With the 27 bits of a piece of a significand and the 8 of a run, this fills an `i64`.
const WINDOW: u32 = 28;
const PIECE_BITS: u32 = 26;
/// Past this, each value is added by itself.
const MOST_WINDOWS: u32 = 4;

/// A cell's words, and one more that tells whether a value was not −0.
const SHARED_WORDS: usize = Format::<f64>::CELL_WORDS + 1;
const OTHERS: usize = SHARED_WORDS - 1;

/// The correctly rounded sum of `values`, in a buffer of one element.
///
/// It is NaN if a value is, or if there are infinities of both signs. Otherwise it is infinite only if
/// a value is or the exact sum rounds to that. A sum of only −0 is −0, and any other zero +0.
pub fn exact_sum<'a, T: Real>(
    on: impl Into<Launcher<'a>>,
    values: impl Into<Counted<'a, View<'a, T>>>,
) -> Result<Buffer<T>, Error> {
    on.into().job(|on| {
        let (values, count) = values.into().check(on)?;
        let span = Spans::new(on.device().info().blocks).length(values.len());
        let span = span.next_multiple_of(THREADS * LANE_RUN).min(1 << 28);
        let (mut sum, mut has_others) = (Sums::new(on.device(), 1)?, on.zeroed(1)?);
        let arguments = (span, values, count.view(), sum.accumulator(), has_others.view_mut());
        on.launch::<add_spans<T>>(values.len().div_ceil(span).max(1), arguments)?;
        let mut total = on.zeroed(1)?;
        let zeros = (values.len(), count.view(), has_others.view());
        on.launch::<round_sum<T>>(1, (sum.words.view(), zeros, total.view_mut()))?;
        Ok(total)
    })
}

#[kernel(block_size = THREADS as u32)]
fn add_spans<T: Real>(
    block: Block,
    #[shared] words: &mut [i64; SHARED_WORDS],
    span: usize,
    values: &[T],
    count: Option<&[u32]>,
    sum: Accumulator<'_, T>,
    has_others: Atomics<'_, u32>,
) {
    let values = &values[span_of(block, span, values.len(), count)];
    let cells = block.atomics(words);
    if is_serial(block) {
        for run in values.chunks(RUN) {
            read_ahead(run);
            add_run(run.len(), |i| run[i], cells);
        }
    } else {
        for tile in values.chunks(THREADS * LANE_RUN) {
            block.for_each(tile.len().min(THREADS), |lane| {
                add_run((tile.len() - lane).div_ceil(THREADS), |i| tile[i * THREADS + lane], cells);
            });
        }
    }
    block.for_each(Format::<T>::CELL_WORDS, |word| sum.add_word(0, word, words[word]));
    if words[OTHERS] > 0 {
        has_others.or(0, 1);
    }
}

#[gpu_hd]
fn add_run<T: Real>(len: usize, value: impl Fn(usize) -> T, words: BlockAtomics<'_, i64>) {
    let (mut lowest, mut highest) = (u32::MAX, 0);
    for i in 0..len {
        let Term { significand, position } = Term::of(value(i));
        lowest = lowest.min(if significand == 0 { u32::MAX } else { position });
        highest = highest.max(position);
    }
    let is_finite = highest < Format::<T>::TOP_EXPONENT - 1;
    if !is_finite || lowest > highest || highest - lowest >= MOST_WINDOWS * WINDOW {
        return (0..len).for_each(|i| add_value(value(i), words));
    }

    for start in (lowest..highest + 1).step_by(WINDOW as usize) {
        let (mut low, mut high) = (0i64, 0i64);
        for i in 0..len {
            let Term { significand, position } = Term::of(value(i));
            let shift = position.wrapping_sub(start);
            let own = if shift < WINDOW { significand } else { 0 };
            if const { Format::<T>::PRECISION <= PIECE_BITS } {
                low = low.wrapping_add(own.wrapping_shl(shift));
            } else {
                low = low.wrapping_add((own & ((1 << PIECE_BITS) - 1)).wrapping_shl(shift));
                high = high.wrapping_add((own >> PIECE_BITS).wrapping_shl(shift));
            }
        }
        add_term(Term { significand: low, position: start }, words);
        add_term(Term { significand: high, position: start + PIECE_BITS }, words);
    }
    words.add(OTHERS, 1);
}

#[gpu_hd]
fn add_value<T: Real>(value: T, words: BlockAtomics<'_, i64>) {
    if !value.is_finite() {
        words.add(Format::<T>::LIMBS, i64::from(value != -T::INFINITY));
        words.add(Format::<T>::LIMBS + 1, i64::from(value != T::INFINITY));
    } else if value.to_bits() != (-T::ZERO).to_bits() {
        add_term(Term::of(value), words);
        words.add(OTHERS, 1);
    }
}

#[gpu_hd]
fn add_term(term: Term, words: BlockAtomics<'_, i64>) {
    for (offset, part) in term.on_three_limbs().into_iter().enumerate() {
        if part != 0 {
            words.add(term.limb() + offset, part);
        }
    }
}

#[kernel]
fn round_sum<T: Real>(_: Item, words: &[i64], zeros: (usize, Option<&[u32]>, &u32), total: &mut T) {
    let (len, count, has_others) = zeros;
    let sum: T = rounded(words);
    let is_of_negative_zeros = sum == T::ZERO && *has_others == 0 && in_use(count, 0, len) > 0;
    *total = if is_of_negative_zeros { -sum } else { sum };
}
