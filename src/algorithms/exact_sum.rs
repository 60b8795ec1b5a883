//! A thread cuts a short run of values into whole numbers of a few [units](Unit), and adds those.
//! Only their totals go to its block's limbs, and only the block's to the accumulator.

use super::counted::{in_use, span_of};
use super::plan::Spans;
use super::serial::{is_serial, read_ahead};
use super::unit::{Unit, trace_of};
use super::{Counted, Launcher};
use crate::prelude::*;
use crate::{Accumulator, BlockAtomics, Error, Sums, View};
use isokern_core::__private::accumulator::{Term, rounded};
use isokern_core::math::{Format, Real};

const THREADS: usize = 256;
/// So many counts of a unit fit an integer of the float's width.
const RUN: usize = 256;
/// What a lane of a GPU takes, so that a tile stays in the first cache between its passes.
const LANE_RUN: usize = 32;
/// They reach 44 binades below a run's largest `f32`, and 102 below its largest `f64`.
const UNITS: usize = 3;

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
        let runs = values.chunks_exact(RUN);
        let rest = runs.remainder();
        for run in runs {
            read_ahead(run);
            add_run(RUN, |i| run[i], cells);
        }
        add_run(rest.len(), |i| rest[i], cells);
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
    let highest = Term::highest_position(len, &value);
    if highest > 0 || (0..len).any(|i| value(i).to_bits() != (-T::ZERO).to_bits()) {
        words.add(OTHERS, 1);
    }
    let Some(units) = Unit::<T>::ladder::<UNITS>(highest, Format::<T>::PRECISION - 1) else {
        return (0..len).for_each(|i| add_value(value(i), words));
    };

    let (mut narrow, mut wide, mut rests) = ([0i32; UNITS], [0i64; UNITS], 0);
    for i in 0..len {
        let (parts, rest) = Unit::cut(units, value(i));
        for unit in 0..UNITS {
            let count = units[unit].count(parts[unit]);
            narrow[unit] = narrow[unit].wrapping_add(count as i32);
            wide[unit] = wide[unit].wrapping_add(count);
        }
        rests |= trace_of(rest);
    }
    for unit in 0..UNITS {
        let total =
            if const { Format::<T>::BITS == 32 } { narrow[unit].into() } else { wide[unit] };
        add_term(units[unit].times(total), words);
    }
    if rests != 0 {
        (0..len).for_each(|i| add_term(Term::of(Unit::cut(units, value(i)).1), words));
    }
}

#[gpu_hd]
fn add_value<T: Real>(value: T, words: BlockAtomics<'_, i64>) {
    if !value.is_finite() {
        words.add(Format::<T>::LIMBS, i64::from(value != -T::INFINITY));
        words.add(Format::<T>::LIMBS + 1, i64::from(value != T::INFINITY));
    } else {
        add_term(Term::of(value), words);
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
