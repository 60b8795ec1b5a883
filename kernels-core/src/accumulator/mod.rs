//! Sums of floats that lose no bit, and so come out the same in any order.
//!
//! A cell is an integer so long that it counts in the least subnormal value and reaches past the
//! greatest finite one. Its *limbs* are `i64`s whose weights are 2³² apart, so most additions touch one
//! or two and carry nothing. Two more words tell whether +∞ and −∞ have been added; a NaN counts as both.

mod rounding;
mod term;

pub use rounding::{digit, rounded};
pub use term::Term;

use crate::argument::{Binder, Mismatch};
use crate::index::check_index;
use crate::math::{Format, Real};
use crate::span::Span;
use crate::unordered::Unordered;
use crate::{Argument, DeviceType, ViewMut, gpu_hd};
use core::marker::PhantomData;

/// How far apart the weights of two limbs are.
pub const LIMB_BITS: u32 = 32;

impl<T: Real> Format<T> {
    /// The last two take only carries.
    pub const LIMBS: usize = (Self::TOP_EXPONENT / LIMB_BITS) as usize + 4;
    pub const CELL_WORDS: usize = Self::LIMBS + 2;
}

/// Cells to which every item, block or step may add floats. The sums are exact, so their order does
/// not matter. The host passes the accumulator of a `Sums`, and reads them from that.
#[derive(Clone, Copy, DeviceType)]
pub struct Accumulator<'a, T> {
    words: Unordered<'a, i64>,
    float: PhantomData<T>,
}

/// What a launch takes for an [`Accumulator`].
pub struct AccumulatorHost<'a, T>(ViewMut<'a, i64>, PhantomData<T>);

impl<'a, T> AccumulatorHost<'a, T> {
    /// # Safety
    /// Whoever reads the words shows safe code only the values of their cells.
    #[doc(hidden)]
    pub unsafe fn new(words: ViewMut<'a, i64>) -> Self {
        Self(words, PhantomData)
    }

    /// The same cells, for one launch, after which these can be used again.
    pub fn reborrow(&mut self) -> AccumulatorHost<'_, T> {
        AccumulatorHost(self.0.reborrow(), PhantomData)
    }
}

#[gpu_hd]
impl<T: Real> Accumulator<'_, T> {
    /// The number of cells.
    pub fn len(self) -> usize {
        self.words.0.len() / Format::<T>::CELL_WORDS
    }

    /// Whether there are no cells.
    pub fn is_empty(self) -> bool {
        self.words.0.is_empty()
    }

    /// Adds `value` to a cell.
    #[track_caller]
    pub fn add(self, cell: usize, value: T) {
        check_index(cell, self.len());
        if value.is_finite() {
            return self.add_term(cell, Term::of(value));
        }
        self.add_word(cell, Format::<T>::LIMBS, i64::from(value != -T::INFINITY));
        self.add_word(cell, Format::<T>::LIMBS + 1, i64::from(value != T::INFINITY));
    }

    #[doc(hidden)]
    pub fn add_term(self, cell: usize, term: Term) {
        let [low, high] = term.on_two_limbs();
        self.add_word(cell, term.limb(), low);
        self.add_word(cell, term.limb() + 1, high);
    }

    /// Adds what another cell has in one of its words.
    #[doc(hidden)]
    pub fn add_word(self, cell: usize, word: usize, addend: i64) {
        let (words, start) = (self.words.0, cell * Format::<T>::CELL_WORDS);
        if word >= Format::<T>::LIMBS {
            if addend != 0 {
                words.fetch_or(start + word, 1);
            }
            return;
        }
        let (mut limb, mut addend) = (word, addend);
        while addend != 0 {
            assert!(limb < Format::<T>::LIMBS, "a sum is too large even for its accumulator");
            let has_wrapped = words.fetch_add(start + limb, addend).overflowing_add(addend).1;
            (limb, addend) = (limb + 2, if has_wrapped { addend.signum() } else { 0 });
        }
    }
}

// SAFETY: it is as sound as `Scatter`.
#[gpu_hd]
unsafe impl<'a, T: Real> Argument<'a> for Accumulator<'a, T> {
    type Host = AccumulatorHost<'a, T>;
    type Bound = Span<i64>;

    #[host_only]
    fn bind(host: Self::Host, binder: &mut dyn Binder) -> Result<Span<i64>, Mismatch> {
        binder.span_unordered(host.0)
    }

    unsafe fn part(words: &Span<i64>, index: usize) -> Self {
        // SAFETY: the index is below the launch's count, and is taken once.
        Self { words: unsafe { Unordered::part(words, index) }, float: PhantomData }
    }
}
