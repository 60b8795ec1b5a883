//! A radix sort from the least digit up. In each pass a block counts the digits of its span, a
//! scan gives it a range of places for each digit, and it fills them in order. A processor
//! takes one such pass, into [`buckets`].

mod buckets;
mod in_cache;
mod pass;
mod ranking;
mod stage;
mod tile;

use super::plan::{Hardware, Plan, Spans};
use super::scan::ScanPlan;
use super::serial_scan::Kind;
use super::{Counted, Launcher, RadixKey, Sum};
use crate::{Blocks, Buffer, Error, KernelHandle, Plain, View, ViewMut};
use buckets::{choose_splits, count_buckets, fill_buckets, find_disorder, finish_bucket};
pub(super) use pass::{MOST_DIGIT_BITS, Pass};
use pass::{MOST_DIGITS, copy_back, count_digits, place_pairs};
use std::marker::PhantomData;
use tile::for_pairs;

/// A bucket and its copy fit the second cache many times over, unless that would take too many.
const BUCKET_BYTES: usize = 32 << 10;
/// Fewer keys than would fill these are sorted as they are.
const FEWEST_BUCKETS: usize = 4;

/// Sorts `keys` in ascending order. Equal ones keep their order.
pub fn sort<'a, K: RadixKey>(
    on: impl Into<Launcher<'a>>,
    keys: impl Into<Counted<'a, ViewMut<'a, K>>>,
) -> Result<(), Error> {
    on.into().job(|on| radix_sort::<K, (), false>(on, keys.into(), None, K::BITS))
}

/// Sorts `keys` in ascending order, and `values` with them. Equal keys keep their order.
///
/// # Errors
/// If the two views differ in length.
pub fn sort_pairs<'a, K: RadixKey, V: Plain>(
    on: impl Into<Launcher<'a>>,
    keys: impl Into<Counted<'a, ViewMut<'a, K>>>,
    values: ViewMut<'_, V>,
) -> Result<(), Error> {
    on.into().job(|on| radix_sort::<K, V, false>(on, keys.into(), Some(values), K::BITS))
}

/// [`sort_pairs`] by only the lowest `bits` of each key's rank, which takes fewer passes.
pub fn sort_pairs_by_low_bits<'a, K: RadixKey, V: Plain>(
    on: impl Into<Launcher<'a>>,
    keys: impl Into<Counted<'a, ViewMut<'a, K>>>,
    values: ViewMut<'_, V>,
    bits: u32,
) -> Result<(), Error> {
    on.into().job(|on| radix_sort::<K, V, true>(on, keys.into(), Some(values), bits.min(K::BITS)))
}

fn radix_sort<K: RadixKey, V: Plain, const BY_LOW_BITS: bool>(
    on: &mut Launcher<'_>,
    keys: Counted<'_, ViewMut<'_, K>>,
    mut values: Option<ViewMut<'_, V>>,
    bits: u32,
) -> Result<(), Error> {
    const { assert!(K::BITS <= u64::BITS, "a rank has at most 64 bits") };
    let (mut keys, count) = keys.check(on)?;
    let len = keys.len();
    on.require_u32("the length of a radix sort", len)?;
    if let Some(values) = values.as_ref().filter(|values| values.len() != len) {
        return Err(on.refusal(format!("a sort has {len} keys, but {} values", values.len())));
    }

    // SAFETY: the first pass writes every element in use, and no other is read.
    let (mut spare_keys, mut spare_values) =
        unsafe { (on.uncleared(len)?, values.as_ref().map(|_| on.uncleared(len)).transpose()?) };
    let mut from = (keys.reborrow(), values.as_mut().map(ViewMut::reborrow));
    let mut to = (spare_keys.view_mut(), spare_values.as_mut().map(|spare| spare.view_mut()));
    let SortPlan(plan) = SortPlan::<K, V, BY_LOW_BITS>::of(on)?;
    if plan.blocks != Blocks::ManyThreads {
        return plan.sort_in_buckets(on, bits, count.view(), from, to);
    }
    let passes = plan.passes(len, bits);
    for &pass in &passes {
        let keys = (from.0.view(), to.0.reborrow());
        let values = from.1.as_ref().map(ViewMut::view).zip(to.1.as_mut().map(ViewMut::reborrow));
        plan.sort_by_digit(on, pass, count.view(), keys, values)?;
        (from, to) = (to, from);
    }
    if passes.len() % 2 == 1 {
        let values = from.1.as_ref().map(ViewMut::view).zip(to.1);
        on.launch::<copy_back<K, V>>(len, (count.view(), (from.0.view(), to.0), values))?;
    }
    Ok(())
}

/// The kernels of a sort of pairs.
pub fn kernels<K: RadixKey, V: Plain>() -> Vec<KernelHandle> {
    SortPlan::<K, V, false>::kernels_everywhere()
}

/// The passes, and a copy if their number is odd.
struct SortPlan<K, V, const BY_LOW_BITS: bool>(PassPlan<K, V>);

impl<K: RadixKey, V: Plain, const BY_LOW_BITS: bool> Plan for SortPlan<K, V, BY_LOW_BITS> {
    fn new(hardware: Hardware) -> Self {
        Self(PassPlan::new(hardware))
    }

    fn kernels(&self) -> Vec<KernelHandle> {
        if self.0.blocks != Blocks::ManyThreads {
            let splitting = [
                KernelHandle::of::<find_disorder<K>>(),
                KernelHandle::of::<choose_splits<K>>(),
                KernelHandle::of::<count_buckets<K>>(),
            ];
            let moving = [
                KernelHandle::of::<fill_buckets<K, V>>(),
                KernelHandle::of::<finish_bucket<K, V>>(),
            ];
            return [&splitting[..], &moving, &self.0.places.kernels()].concat();
        }
        let may_be_odd = BY_LOW_BITS || self.0.passes(0, K::BITS).len() % 2 == 1;
        self.0
            .kernels()
            .into_iter()
            .chain(may_be_odd.then(KernelHandle::of::<copy_back<K, V>>))
            .collect()
    }
}

pub(super) struct PassPlan<K, V> {
    blocks: Blocks,
    places: ScanPlan<u32, Sum>,
    types: PhantomData<(K, V)>,
}

impl<K: RadixKey, V: Plain> Plan for PassPlan<K, V> {
    fn new(hardware: Hardware) -> Self {
        Self { blocks: hardware.blocks, places: ScanPlan::new(hardware), types: PhantomData }
    }

    fn kernels(&self) -> Vec<KernelHandle> {
        let place = match self.blocks {
            Blocks::SingleThread { .. } => KernelHandle::of::<place_pairs<K, V>>(),
            Blocks::ManyThreads => for_pairs!(K, V, KernelHandle::of()),
        };
        [vec![KernelHandle::of::<count_digits<K>>(), place], self.places.kernels()].concat()
    }
}

impl<K: RadixKey, V: Plain> PassPlan<K, V> {
    /// The keys of one block.
    pub fn span(&self, len: usize) -> usize {
        match self.blocks {
            Blocks::SingleThread { .. } => Spans::new(self.blocks).length(len),
            Blocks::ManyThreads => tile::span(len),
        }
    }

    /// The fewest that cover the lowest `bits`, with digits of nearly equal width.
    pub fn passes(&self, len: usize, bits: u32) -> Vec<Pass> {
        let (span, passes) = (self.span(len), bits.div_ceil(ranking::DIGIT_BITS));
        let start = |index: u32| bits * index / passes;
        (0..passes).map(|index| Pass::new(span, start(index)..start(index + 1))).collect()
    }

    fn sort_in_buckets(
        &self,
        on: &mut Launcher<'_>,
        bits: u32,
        count: Option<View<'_, u32>>,
        (keys, values): (ViewMut<'_, K>, Option<ViewMut<'_, V>>),
        (mut spare_keys, mut spare_values): (ViewMut<'_, K>, Option<ViewMut<'_, V>>),
    ) -> Result<(), Error> {
        let (len, counted) = (keys.len(), u64::MAX.checked_shr(u64::BITS - bits).unwrap_or(0));
        let buckets = (len * size_of::<(K, V)>() / BUCKET_BYTES).min(MOST_DIGITS);
        let (mut first_places, mut to_sort, mut count) = (None, None, count);
        if buckets >= FEWEST_BUCKETS {
            let (span, mut splits) = (self.span(len), on.zeroed(1)?);
            let spans = len.div_ceil(span);
            let to_sort = to_sort.insert(on.zeroed(1)?);
            on.launch::<find_disorder<K>>(
                spans,
                (span, keys.view(), count, counted, to_sort.view_mut()),
            )?;
            count = Some(to_sort.view());
            on.launch::<choose_splits<K>>(
                1,
                (keys.view(), count, counted, buckets, splits.view_mut()),
            )?;
            // SAFETY: each block writes its count of each bucket.
            let places = first_places.insert(unsafe { on.uncleared(buckets * spans)? });
            on.launch::<count_buckets<K>>(
                spans,
                (span, splits.view(), keys.view(), count, places.view_mut()),
            )?;
            self.places.scan(on, Kind::Exclusive, places.view_mut().into(), Sum)?;
            let keys = (keys.view(), spare_keys.reborrow());
            let values = values
                .as_ref()
                .map(ViewMut::view)
                .zip(spare_values.as_mut().map(ViewMut::reborrow));
            on.launch::<fill_buckets<K, V>>(
                spans,
                (span, splits.view(), places.view(), count, keys, values),
            )?;
        }
        let (blocks, places) =
            (if first_places.is_some() { buckets } else { len.min(1) }, first_places.as_ref());
        let arguments = (
            counted,
            places.map(Buffer::view),
            count,
            (spare_keys, keys),
            spare_values.zip(values),
        );
        on.launch::<finish_bucket<K, V>>(blocks, arguments)
    }

    /// One pass, from the first view of each pair into the second.
    pub fn sort_by_digit(
        &self,
        on: &mut Launcher<'_>,
        pass: Pass,
        count: Option<View<'_, u32>>,
        keys: (View<'_, K>, ViewMut<'_, K>),
        values: Option<(View<'_, V>, ViewMut<'_, V>)>,
    ) -> Result<(), Error> {
        let spans = keys.0.len().div_ceil(pass.span);
        // SAFETY: each block writes its count of each digit.
        let mut places = unsafe { on.uncleared(pass.digits() * spans)? };
        on.launch::<count_digits<K>>(spans, (pass, keys.0, count, places.view_mut()))?;
        self.places.scan(on, Kind::Exclusive, places.view_mut().into(), Sum)?;
        let arguments = (pass, places.view(), count, keys, values);
        match self.blocks {
            Blocks::SingleThread { .. } => on.launch::<place_pairs<K, V>>(spans, arguments),
            Blocks::ManyThreads => for_pairs!(K, V, Launcher::launch(on, spans, arguments)),
        }
    }
}
