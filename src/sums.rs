use crate::algorithms::Launcher;
use crate::prelude::*;
use crate::{Accumulator, AccumulatorHost, Error, Failure};
use isokern_core::__private::accumulator::{LIMB_BITS, digit, rounded};
use isokern_core::math::{Format, Real};
use std::fmt;
use std::marker::PhantomData;

/// Exact sums of `f32` or `f64` on a device, to which kernels add through an [`Accumulator`].
///
/// ```
/// use isokern::{Accumulator, Sums, prelude::*};
///
/// #[kernel]
/// fn deposit(_: Item, step: &(u32, f32), layers: Accumulator<'_, f32>) {
///     let (layer, energy) = *step;
///     layers.add(layer as usize, energy);
/// }
///
/// # fn main() -> Result<(), isokern::Error> {
/// let device = Device::open("cpu")?;
/// let steps = device.upload(&[(1, 1e30), (0, 0.5), (1, 2.0), (1, -1e30)])?;
/// let mut layers = Sums::new(&device, 2)?;
/// device.launch::<deposit>(steps.len(), (steps.view(), layers.accumulator()))?;
/// assert_eq!(layers.to_vec()?, [0.5, 2.0]);
/// # Ok(())
/// # }
/// ```
pub struct Sums<T> {
    pub(crate) words: Buffer<i64>,
    device: Device,
    float: PhantomData<T>,
}

impl<T: Real> Sums<T> {
    /// So many cells, each 0. One takes 104 bytes for `f32`, and 552 for `f64`.
    pub fn new(device: &Device, cells: usize) -> Result<Self, Error> {
        let words = device.zeroed(cells.saturating_mul(Format::<T>::CELL_WORDS))?;
        Ok(Self { words, device: device.clone(), float: PhantomData })
    }

    /// The number of cells.
    pub fn len(&self) -> usize {
        self.words.len() / Format::<T>::CELL_WORDS
    }

    /// Whether there are no cells.
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// What a launch takes for an [`Accumulator`] parameter.
    pub fn accumulator(&mut self) -> AccumulatorHost<'_, T> {
        // SAFETY: the words are only rounded, or carried into the one form of their value.
        unsafe { AccumulatorHost::new(self.words.view_mut()) }
    }

    /// Each sum, correctly rounded, on the device.
    pub fn rounded<'a>(&self, on: impl Into<Launcher<'a>>) -> Result<Buffer<T>, Error> {
        let mut on = on.into();
        // SAFETY: each item writes its total.
        let mut totals = unsafe { on.device().uncleared(self.len())? };
        on.launch::<round_cells<T>>(self.len(), (self.words.view(), totals.view_mut()))?;
        Ok(totals)
    }

    /// Each sum, correctly rounded.
    pub fn to_vec(&self) -> Result<Vec<T>, Error> {
        self.rounded(&self.device)?.to_vec()
    }

    /// Adds each of `other`'s cells to its own, exactly. Both are on one device.
    pub fn merge<'a>(&mut self, on: impl Into<Launcher<'a>>, other: &Self) -> Result<(), Error> {
        self.add_words(on.into(), &other.words)
    }

    /// The sums as integers, for another device or process of the same program. They depend only on
    /// the sums' values. The lists of up to 2³⁰ `Sums` may be added element by element, as by
    /// `MPI_SUM`, before they go to [`merge_words`](Self::merge_words).
    pub fn to_words(&self) -> Result<Vec<i64>, Error> {
        let mut words = self.words.to_vec()?;
        for cell in words.chunks_mut(Format::<T>::CELL_WORDS) {
            let [limbs @ .., top, _, _] = cell else { unreachable!("a cell is longer") };
            let mut carry = 0;
            for limb in limbs {
                let (own, next) = digit(*limb, 1, carry);
                (*limb, carry) = (own.into(), next);
            }
            let whole = top.checked_add(carry).filter(|it| it.unsigned_abs() >> LIMB_BITS == 0);
            *top = whole.ok_or_else(|| self.refusal("a sum is too large to hand over".into()))?;
        }
        Ok(words)
    }

    /// Adds the sums that [`to_words`](Self::to_words) gave, exactly.
    pub fn merge_words(&mut self, words: &[i64]) -> Result<(), Error> {
        let device = self.device.clone();
        self.add_words((&device).into(), &device.upload(words)?)
    }

    fn add_words(&mut self, mut on: Launcher<'_>, words: &Buffer<i64>) -> Result<(), Error> {
        let (own, others, each) = (self.words.len(), words.len(), Format::<T>::CELL_WORDS);
        if own != others {
            return Err(self.refusal(format!(
                "these {} sums have {own} words, {each} each, but the others have {others}",
                self.len()
            )));
        }
        on.launch::<add_cells<T>>(own, (words.view(), self.accumulator()))
    }

    fn refusal(&self, reason: String) -> Error {
        Error::of_device(self.device.info(), Failure::input(reason))
    }
}

impl<T: Real> fmt::Debug for Sums<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sums").field("len", &self.len()).finish_non_exhaustive()
    }
}

#[kernel]
fn round_cells<T: Real>(item: Item, words: &[i64], total: &mut T) {
    let each = Format::<T>::CELL_WORDS;
    *total = rounded(&words[item.index() * each..][..each]);
}

#[kernel]
fn add_cells<T: Real>(item: Item, word: &i64, sums: Accumulator<'_, T>) {
    let each = Format::<T>::CELL_WORDS;
    sums.add_word(item.index() / each, item.index() % each, *word);
}
