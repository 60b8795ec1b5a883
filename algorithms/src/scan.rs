use isokern::prelude::*;
use isokern::{Error, KernelHandle, ViewMut};
use std::marker::PhantomData;

/// The values that one item combines, in order. It fixes the tree of operations, and with it the
/// rounding of a float sum.
const RUN: usize = 256;

/// An associative operation with a neutral value. It need not be commutative.
#[gpu_hd]
pub trait Monoid: 'static {
    /// What it combines.
    type Value: Plain;

    /// The value that changes no other.
    fn neutral() -> Self::Value;

    /// Combines a value with one that comes later.
    fn combine(earlier: Self::Value, later: Self::Value) -> Self::Value;
}

/// Addition of `T`. Integers wrap.
pub struct Sum<T>(PhantomData<T>);

macro_rules! sums {
    (|$a:ident, $b:ident| $sum:expr, $zero:literal: $($T:ident)*) => {$(
        #[gpu_hd]
        impl Monoid for Sum<$T> {
            type Value = $T;

            fn neutral() -> $T {
                $zero
            }

            fn combine($a: $T, $b: $T) -> $T {
                $sum
            }
        }
    )*};
}

sums!(|earlier, later| earlier.wrapping_add(later), 0: u32 i32 u64 i64);
sums!(|earlier, later| earlier + later, 0.0: f32 f64);

#[kernel(block_size = 64)]
fn total_run<M: Monoid>(run: Item, values: &[M::Value], total: &mut M::Value) {
    let start = run.index() * RUN;
    let mut so_far = M::neutral();
    for value in values[start..values.len().min(start + RUN)].iter() {
        so_far = M::combine(so_far, *value);
    }
    *total = so_far;
}

#[kernel(block_size = 64)]
fn scan_run<M: Monoid>(_run: Item, before: Option<&M::Value>, values: &mut [M::Value]) {
    let mut so_far = match before {
        Some(before) => *before,
        None => M::neutral(),
    };
    for slot in values.iter_mut() {
        let value = *slot;
        *slot = so_far;
        so_far = M::combine(so_far, value);
    }
}

/// Replaces each value by the combination of all before it.
///
/// The last value enters no result. So counts with one more element become the offsets of ragged
/// data, which end in the total.
///
/// ```
/// use isokern::prelude::*;
/// use isokern_algorithms::{Sum, exclusive_scan};
///
/// let device = Device::open("cpu")?;
/// let mut counts = device.upload(&[3u32, 0, 2, 0])?;
/// exclusive_scan::<Sum<u32>>(&device, counts.view_mut())?;
/// assert_eq!(counts.to_vec()?, [0, 3, 3, 5]);
/// # Ok::<(), isokern::Error>(())
/// ```
pub fn exclusive_scan<M: Monoid>(
    device: &Device,
    values: ViewMut<'_, M::Value>,
) -> Result<(), Error> {
    let runs = values.len().div_ceil(RUN);
    if runs <= 1 {
        return device.launch::<scan_run<M>>(runs, (None, values.chunks(RUN)));
    }
    let mut totals = device.zeroed(runs)?;
    device.launch::<total_run<M>>(runs, (values.view(), totals.view_mut()))?;
    exclusive_scan::<M>(device, totals.view_mut())?;
    device.launch::<scan_run<M>>(runs, (Some(totals.view()), values.chunks(RUN)))
}

/// The kernels that [`exclusive_scan`] launches.
pub fn scan_kernels<M: Monoid>() -> Vec<KernelHandle> {
    vec![KernelHandle::of::<total_run<M>>(), KernelHandle::of::<scan_run<M>>()]
}
