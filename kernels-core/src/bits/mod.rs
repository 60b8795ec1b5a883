//! Bit fields and masks. A processor with AVX2 or AVX-512 takes a few instructions for each function.
//!
//! ```
//! use isokern_core::bits;
//!
//! assert_eq!(bits::unpack(&[0x21, 0x43, 0x65], [0, 12], 12), [0x321, 0x654]);
//! let mut kept = [0; 3];
//! assert_eq!(bits::compact(&[10, 11, 12, 13], [0b1010], &mut kept), 2);
//! assert_eq!(kept, [11, 13, 0]);
//! ```

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables, reason = "all decline"))]
mod native;

use crate::{Plain, gpu_hd};

/// The most bytes that [`unpack`] looks at.
pub const UNPACKED_BYTES: usize = 64;

/// The fields of `width` bits, 16 at most, that start at these bits of `bytes`, little-endian. Bits past
/// their end, or past the first [`UNPACKED_BYTES`], count as 0.
#[gpu_hd]
pub fn unpack<const N: usize>(bytes: &[u8], starts: [u16; N], width: u32) -> [u32; N] {
    let (bytes, mask) = (&bytes[..bytes.len().min(UNPACKED_BYTES)], (1u32 << width.min(16)) - 1);
    let mut fields = [0; N];
    if !native::unpack(bytes, &starts, &mut fields) {
        for (field, start) in fields.iter_mut().zip(starts) {
            let byte =
                |at: usize| bytes.get(start as usize / 8 + at).map_or(0, |it| u32::from(*it));
            *field = (byte(0) | byte(1) << 8 | byte(2) << 16) >> (start % 8);
        }
    }
    fields.iter_mut().for_each(|field| *field &= mask);
    fields
}

/// Copies each of `values` whose bit is set in `mask` to the start of `kept`, in order, and gives their
/// number. Fails the launch if a bit has no value, or a value no room.
#[gpu_hd]
#[track_caller]
pub fn compact<T: Plain, const WORDS: usize>(
    values: &[T],
    mask: [u64; WORDS],
    kept: &mut [T],
) -> usize {
    let (mut count, mut strays) = (0, 0);
    for (word, bits) in mask.iter().enumerate() {
        count += bits.count_ones() as usize;
        strays |=
            bits.checked_shr(values.len().saturating_sub(64 * word).min(64) as u32).unwrap_or(0);
    }
    assert!(strays == 0, "the mask reaches past the {} values", values.len());
    assert!(
        count <= kept.len(),
        "the mask keeps {} values, but there is room for {}",
        { count },
        kept.len()
    );
    // SAFETY: so many bits are set, each has a value, and each value has room.
    if !unsafe { native::compact(values, &mask, count, kept) } {
        let mut next = 0;
        for (word, mut bits) in mask.into_iter().enumerate() {
            while bits != 0 {
                kept[next] = values[64 * word + bits.trailing_zeros() as usize];
                (next, bits) = (next + 1, bits & (bits - 1));
            }
        }
    }
    count
}

/// Spreads the lowest bytes of `packed` over those bytes of the result whose bits are set in `present`.
/// The others are 0.
#[gpu_hd]
pub fn spread_bytes(packed: u64, present: u8) -> u64 {
    native::spread_bytes(packed, present).unwrap_or_else(|| {
        let (mut spread, mut taken) = (0, 0u32);
        for byte in 0..8u32 {
            let is_present = (u32::from(present) >> byte) & 1;
            spread |= (((packed >> taken) & 0xFF) * u64::from(is_present)) << (8 * byte);
            taken += 8 * is_present;
        }
        spread
    })
}

/// The place of the set bit that has `rank` others below it, or 32 if there is none.
#[gpu_hd]
pub fn nth_set(bits: u32, rank: u32) -> u32 {
    // A binary search for the least shift that leaves no more than `rank` bits.
    let mut shift = 32;
    for step in 0..5 {
        let less = shift - (16 >> step);
        if (bits << less).count_ones() <= rank {
            shift = less;
        }
    }
    32 - shift + u32::from(bits.count_ones() <= rank)
}
