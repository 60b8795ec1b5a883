//! A radix sort from the least digit up. In each pass a block counts the digits of its span, a
//! scan gives it a range of places for each digit, and it fills them in order.

mod pass;
mod stage;
mod tile;

use super::geometry::Geometry;
use super::scan::{self, Kind, scan};
use super::{Counted, Launcher, RadixKey, Sum};
use crate::{Error, KernelHandle, Plain, View, ViewMut};
pub(super) use pass::{MOST_DIGIT_BITS, Pass};
use pass::{copy_back, count_digits, place_pairs};

/// Sorts `keys` in ascending order. Equal ones keep their order.
pub fn sort<'a, K: RadixKey>(
    on: impl Into<Launcher<'a>>,
    keys: impl Into<Counted<'a, ViewMut<'a, K>>>,
) -> Result<(), Error> {
    radix_sort::<K, ()>(&mut on.into(), keys.into(), None, K::BITS)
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
    sort_pairs_by_low_bits(on, keys, values, K::BITS)
}

/// [`sort_pairs`] by only the lowest `bits` of each key's rank, which takes fewer passes.
pub fn sort_pairs_by_low_bits<'a, K: RadixKey, V: Plain>(
    on: impl Into<Launcher<'a>>,
    keys: impl Into<Counted<'a, ViewMut<'a, K>>>,
    values: ViewMut<'_, V>,
    bits: u32,
) -> Result<(), Error> {
    radix_sort(&mut on.into(), keys.into(), Some(values), bits.min(K::BITS))
}

fn radix_sort<K: RadixKey, V: Plain>(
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
    let (mut spare_keys, mut spare_values) = unsafe {
        let device = on.device();
        (device.uncleared(len)?, values.as_ref().map(|_| device.uncleared(len)).transpose()?)
    };
    let mut from = (keys.reborrow(), values.as_mut().map(ViewMut::reborrow));
    let mut to = (spare_keys.view_mut(), spare_values.as_mut().map(|spare| spare.view_mut()));
    let geometry = Geometry::of(on);
    if geometry == Geometry::Serial {
        let elsewhere = Pass::all(Geometry::Coalesced, len, bits);
        list_scans(on, &elsewhere, len)?;
        if elsewhere.len() % 2 == 1 {
            on.device().preload(&[KernelHandle::of::<copy_back<K, V>>()])?;
        }
    }
    let passes = Pass::all(geometry, len, bits);
    for &pass in &passes {
        let keys = (from.0.view(), to.0.reborrow());
        let values = from.1.as_ref().map(ViewMut::view).zip(to.1.as_mut().map(ViewMut::reborrow));
        sort_by_digit(on, pass, count.view(), keys, values)?;
        (from, to) = (to, from);
    }
    if passes.len() % 2 == 1 {
        let values = from.1.as_ref().map(ViewMut::view).zip(to.1);
        on.launch::<copy_back<K, V>>(len, (count.view(), (from.0.view(), to.0), values))?;
    }
    Ok(())
}

/// One pass, from the first view of each pair into the second.
pub(super) fn sort_by_digit<K: RadixKey, V: Plain>(
    on: &mut Launcher<'_>,
    pass: Pass,
    count: Option<View<'_, u32>>,
    keys: (View<'_, K>, ViewMut<'_, K>),
    values: Option<(View<'_, V>, ViewMut<'_, V>)>,
) -> Result<(), Error> {
    let spans = keys.0.len().div_ceil(pass.span);
    let mut places = on.zeroed(pass.digits() * spans)?;
    on.launch::<count_digits<K>>(spans, (pass, keys.0, count, places.view_mut()))?;
    scan(on, Kind::Exclusive, places.view_mut().into(), Sum)?;
    on.launch::<place_pairs<K, V>>(spans, (pass, places.view(), count, keys, values))
}

/// Has the CPU list what another device launches to scan the counts of its passes over `len` keys.
pub(super) fn list_scans(on: &Launcher<'_>, passes: &[Pass], len: usize) -> Result<(), Error> {
    let counts = passes.iter().map(|pass| pass.digits() * len.div_ceil(pass.span));
    scan::list_span_totals::<u32, Sum>(on, counts.max().unwrap_or(0))
}

/// The kernels of a sort of pairs in an even number of passes.
pub fn kernels<K: RadixKey, V: Plain>() -> Vec<KernelHandle> {
    let mut kernels = scan::kernels::<u32, Sum>();
    kernels
        .extend([KernelHandle::of::<count_digits<K>>(), KernelHandle::of::<place_pairs<K, V>>()]);
    kernels
}
