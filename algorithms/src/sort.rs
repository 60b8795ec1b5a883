//! A radix sort from the least digit up. Each item counts the digits in a run of keys, a scan
//! gives it a range of places for each digit, and it fills them in order.

use crate::{Sum, exclusive_scan, scan_kernels};
use isokern::prelude::*;
use isokern::{Error, KernelHandle, math};

const DIGIT_BITS: u32 = 8;
const DIGITS: usize = 1 << DIGIT_BITS;

/// A key that sorts as an unsigned integer does.
#[gpu_hd]
pub trait RadixKey: Plain {
    /// How many bits [`rank`](Self::rank) gives.
    const BITS: u32;

    /// An integer that has the key's order.
    fn rank(self) -> u64;
}

macro_rules! keys {
    ($($T:ident, $bits:literal, |$key:ident| $rank:expr;)*) => {$(
        #[gpu_hd]
        impl RadixKey for $T {
            const BITS: u32 = $bits;

            fn rank(self) -> u64 {
                let $key = self;
                $rank
            }
        }
    )*};
}

// Floats have their total order: -0 is below +0, and every NaN is above infinity.
keys! {
    u8, 8, |key| key as u64;
    u16, 16, |key| key as u64;
    u32, 32, |key| key as u64;
    u64, 64, |key| key;
    i32, 32, |key| (key ^ i32::MIN) as u32 as u64;
    i64, 64, |key| (key ^ i64::MIN) as u64;
    f32, 32, |key| {
        let bits = math::to_bits(key) as i32;
        (bits ^ ((bits >> 31) | i32::MIN)) as u32 as u64
    };
    f64, 64, |key| {
        let bits = math::to_bits(key) as i64;
        (bits ^ ((bits >> 63) | i64::MIN)) as u64
    };
}

/// One pass of the sort.
#[derive(Clone, Copy, DeviceType)]
struct Pass {
    shift: u32,
    mask: u8,
    run_len: usize,
}

#[gpu_hd]
impl Pass {
    fn digit<K: RadixKey>(self, key: K) -> usize {
        ((key.rank() >> self.shift) as u8 & self.mask) as usize
    }

    fn bounds(self, run: Item, len: usize) -> (usize, usize) {
        let start = run.index() * self.run_len;
        (start, len.min(start + self.run_len))
    }
}

#[kernel(block_size = 64)]
fn count_digits<K: RadixKey>(run: Item, pass: Pass, keys: &[K], counts: Column<'_, u32>) {
    let (start, end) = pass.bounds(run, keys.len());
    let mut seen = [0u32; DIGITS];
    for key in keys[start..end].iter() {
        seen[pass.digit(*key)] += 1;
    }
    let mut counts = counts;
    for (digit, count) in seen.iter().enumerate() {
        counts[digit] = *count;
    }
}

#[kernel(block_size = 64)]
fn place_pairs<K: RadixKey, V: Plain>(
    run: Item,
    pass: Pass,
    first_places: &[u32],
    keys: &[K],
    values: &[V],
    placed_keys: Scatter<'_, K>,
    placed_values: Scatter<'_, V>,
) {
    let (start, end) = pass.bounds(run, keys.len());
    let mut next = [0u32; DIGITS];
    for (digit, place) in next.iter_mut().enumerate() {
        *place = first_places[digit * run.count() + run.index()];
    }
    for (key, value) in keys[start..end].iter().zip(values[start..end].iter()) {
        let digit = pass.digit(*key);
        let place = next[digit] as usize;
        next[digit] += 1;
        // SAFETY: the scan gave this run as many places of its own as it has keys of each digit.
        unsafe {
            placed_keys.write(place, *key);
            placed_values.write(place, *value);
        }
    }
}

/// Sorts `keys` in ascending order, and `values` with them. Equal keys keep their order.
///
/// # Panics
/// If the buffers differ in length, or have 2³² elements or more.
pub fn sort_pairs<K: RadixKey, V: Plain>(
    device: &Device,
    keys: &mut Buffer<K>,
    values: &mut Buffer<V>,
) -> Result<(), Error> {
    sort_pairs_by_low_bits(device, keys, values, K::BITS)
}

/// [`sort_pairs`] by only the lowest `bits` of each key's rank. Every eight take one pass.
///
/// # Panics
/// If the buffers differ in length, or have 2³² elements or more.
pub fn sort_pairs_by_low_bits<K: RadixKey, V: Plain>(
    device: &Device,
    keys: &mut Buffer<K>,
    values: &mut Buffer<V>,
    bits: u32,
) -> Result<(), Error> {
    let len = keys.len();
    assert_eq!(len, values.len(), "each key needs one value");
    assert!(u32::try_from(len).is_ok(), "a sort takes fewer than 2³² pairs");
    // A stable sort has one result, so the length of a run affects only the speed.
    let run_len = if device.info().backend == "cpu" { (len / 64).max(8192) } else { 4 * DIGITS };
    let runs = len.div_ceil(run_len);
    let mut places = device.zeroed::<u32>(DIGITS * runs)?;
    let (mut placed_keys, mut placed_values) = (device.zeroed(len)?, device.zeroed(len)?);
    let bits = bits.min(K::BITS).min(u64::BITS);
    for shift in (0..bits).step_by(DIGIT_BITS as usize) {
        let pass =
            Pass { shift, mask: u8::MAX >> DIGIT_BITS.saturating_sub(bits - shift), run_len };
        device.launch::<count_digits<K>>(runs, (pass, keys.view(), places.view_mut()))?;
        exclusive_scan::<Sum<u32>>(device, places.view_mut())?;
        let (to_keys, to_values) = (placed_keys.view_mut(), placed_values.view_mut());
        let arguments = (pass, places.view(), keys.view(), values.view(), to_keys, to_values);
        device.launch::<place_pairs<K, V>>(runs, arguments)?;
        std::mem::swap(keys, &mut placed_keys);
        std::mem::swap(values, &mut placed_values);
    }
    Ok(())
}

/// The kernels that [`sort_pairs`] launches.
pub fn sort_kernels<K: RadixKey, V: Plain>() -> Vec<KernelHandle> {
    let own = [KernelHandle::of::<count_digits<K>>(), KernelHandle::of::<place_pairs<K, V>>()];
    [&own[..], &scan_kernels::<Sum<u32>>()].concat()
}
