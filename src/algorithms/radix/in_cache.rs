//! One thread's sort of keys that fit its cache, from the least digit up. It looks only at the bits
//! in which they differ, and takes as few and as wide digits as pay for their tables.

use crate::algorithms::RadixKey;
use crate::algorithms::serial::prefetch_after;
use crate::prelude::*;
use core::mem::swap;
use core::ops::Range;

const SURPLUS_BITS: u32 = 5;
const MOST_BITS: u32 = 12;
pub(super) const COUNTS: usize = 1 << MOST_BITS;

/// The keys whose digits are worked out at a time, with vectors. A float's rank then costs little.
pub(super) const RUN: usize = 64;

#[derive(DeviceType)]
pub(super) struct Pairs<'a, K, V> {
    keys: &'a mut [K],
    values: Option<&'a mut [V]>,
}

#[gpu_hd]
impl<'a, K: RadixKey, V: Plain> Pairs<'a, K, V> {
    /// # Safety
    /// Nothing else uses those elements.
    pub unsafe fn of(
        keys: Scatter<'a, K>,
        values: Option<Scatter<'a, V>>,
        start: usize,
        len: usize,
    ) -> Self {
        // SAFETY: nothing else uses those elements.
        unsafe {
            Self { keys: keys.slice(start, len), values: values.map(|it| it.slice(start, len)) }
        }
    }

    fn copy_from(&mut self, other: &Self) {
        self.keys.copy_from_slice(other.keys);
        if let (Some(to), Some(from)) = (&mut self.values, &other.values) {
            to.copy_from_slice(from);
        }
    }

    /// Sorts pairs that are nearly in order, or gives up if they are not.
    fn is_mended_by_insertion(&mut self, counted: u64) -> bool {
        let (mut steps_left, mut greatest) = (self.keys.len(), 0);
        for next in 0..self.keys.len() {
            let (rank, mut at) = (self.keys[next].rank() & counted, next);
            if rank >= greatest {
                greatest = rank;
                continue;
            }
            while at > 0 && rank < self.keys[at - 1].rank() & counted {
                if steps_left == 0 {
                    return false;
                }
                self.keys.swap(at - 1, at);
                if let Some(values) = &mut self.values {
                    values.swap(at - 1, at);
                }
                (at, steps_left) = (at - 1, steps_left - 1);
            }
        }
        true
    }

    /// Takes each of `from` to the `next` place of its digit.
    fn place(&mut self, from: &Self, next: &mut [u32; COUNTS], digit: impl Fn(&K) -> u32) {
        let mut digits = [0u32; RUN];
        for (run, keys) in from.keys.chunks(RUN).enumerate() {
            for (own, key) in digits.iter_mut().zip(keys) {
                *own = digit(key);
            }
            let mut take = |digit: u32| {
                let place = next[digit as usize % COUNTS];
                next[digit as usize % COUNTS] = place.wrapping_add(1);
                place as usize
            };
            match (&mut self.values, &from.values) {
                (Some(to), Some(values)) if size_of::<V>() > 0 => {
                    for ((digit, key), value) in digits.iter().zip(keys).zip(&values[run * RUN..]) {
                        let place = take(*digit);
                        (self.keys[place], to[place]) = (*key, *value);
                    }
                }
                _ => {
                    for (digit, key) in digits.iter().zip(keys) {
                        self.keys[take(*digit)] = *key;
                    }
                }
            }
        }
    }
}

/// Leaves the pairs in the second of `sides`, in the order of the `counted` bits of their ranks.
#[gpu_d]
pub(super) fn sort_in_cache<'a, K: RadixKey, V: Plain>(
    block: Block,
    counts: &mut [u32; COUNTS],
    counted: u64,
    sides: (Pairs<'a, K, V>, Pairs<'a, K, V>),
    starts_in_first: bool,
) {
    let (mut from, mut to) = if starts_in_first { sides } else { (sides.1, sides.0) };
    let (least, bits) = disorder(from.keys, counted);
    // A table of more entries than half the keys costs more than it saves.
    let len_bits = from.keys.len().max(1).ilog2();
    let width = len_bits.saturating_sub(1).clamp(4, MOST_BITS);
    // Few keys that are spread out agree in so many leading bits, and insertion then does the rest.
    let mut ignored = bits.saturating_sub((len_bits + SURPLUS_BITS).next_multiple_of(width));
    let mut is_in_first = starts_in_first;
    loop {
        by_digits(
            block,
            counts,
            (counted, least),
            ignored..bits,
            width,
            (&mut from, &mut to),
            is_in_first,
        );
        if ignored == 0 || from.is_mended_by_insertion(counted) {
            return;
        }
        (ignored, is_in_first) = (0, false);
    }
}

/// Sorts by some bits of the distance from the least rank. `from` is then the second side.
#[gpu_d]
fn by_digits<'a, K: RadixKey, V: Plain>(
    block: Block,
    counts: &mut [u32; COUNTS],
    (counted, least): (u64, u64),
    bits: Range<u32>,
    width: u32,
    (from, to): (&mut Pairs<'a, K, V>, &mut Pairs<'a, K, V>),
    starts_in_first: bool,
) {
    let passes = (bits.end - bits.start).div_ceil(width);
    let boundary = |pass: u32| bits.start + (bits.end - bits.start) * pass / passes;
    if (passes % 2 == 1) != starts_in_first {
        to.copy_from(from);
        swap(from, to);
    } else if passes > 0 {
        prefetch_after(to.keys, 0);
    }
    for pass in 0..passes {
        let (shift, end) = (boundary(pass), boundary(pass + 1));
        let (mask, counts_in_use) =
            ((1u32 << (end - shift)) - 1, &mut counts[..1 << (end - shift)]);
        let digit = |key: &K| match K::BITS <= 32 {
            true => {
                ((key.rank() & counted) as u32).wrapping_sub(least as u32).wrapping_shr(shift)
                    & mask
            }
            false => (key.rank() & counted).wrapping_sub(least).wrapping_shr(shift) as u32 & mask,
        };
        counts_in_use.fill(0);
        block.histogram(counts_in_use, from.keys, digit);
        block.exclusive_sum(counts_in_use);
        to.place(from, counts, digit);
        swap(from, to);
    }
}

/// The least rank, and how many bits of the distance from it are to be sorted by. That is none if the
/// keys are in order.
#[gpu_hd]
fn disorder<K: RadixKey>(keys: &[K], counted: u64) -> (u64, u32) {
    let rank = |key: &K| key.rank() & counted;
    if is_in_order(keys, counted) {
        return (0, 0);
    }
    let (least, most) = if K::BITS <= 32 {
        let (least, most) = keys.iter().fold((u32::MAX, 0), |(least, most), key| {
            (least.min(rank(key) as u32), (rank(key) as u32).max(most))
        });
        (u64::from(least), u64::from(most))
    } else {
        keys.iter()
            .fold((u64::MAX, 0), |(least, most), key| (least.min(rank(key)), rank(key).max(most)))
    };
    (least, u64::BITS - (most - least).leading_zeros())
}

#[gpu_hd]
pub(super) fn is_in_order<K: RadixKey>(keys: &[K], counted: u64) -> bool {
    let later = &keys[keys.len().min(1)..];
    keys.chunks(RUN).zip(later.chunks(RUN)).all(|(keys, later)| {
        keys.iter()
            .zip(later)
            .fold(true, |all, (a, b)| all & (a.rank() & counted <= b.rank() & counted))
    })
}
