//! Cuts floats into whole numbers without a shift, as Rump, Ogita and Oishi (2008) do.
//!
//! Adding a large constant rounds a value to a multiple of the constant's last place. The sum's bits
//! then count those, and both the rounded value and what it leaves are exact.

use crate::prelude::*;
use isokern_core::__private::accumulator::Term;
use isokern_core::math::{Format, Real};

/// `2^position` times the least subnormal value.
#[derive(Clone, Copy, DeviceType)]
pub(super) struct Unit<T> {
    position: u32,
    /// Half way through the binade whose last place is this unit.
    rounder: T,
}

#[gpu_hd]
impl<T: Real> Unit<T> {
    /// Units that lie `bits` apart, for values whose [`Term`]s lie at or below `highest`. No count
    /// exceeds `2^(bits − 1)`. There are none for the top binades, or for what is not finite.
    pub fn ladder<const N: usize>(highest: u32, bits: u32) -> Option<[Self; N]> {
        let first = (highest + Format::<T>::PRECISION + 1 - bits).max((N as u32 - 1) * bits);
        let unit = |step: usize| {
            let position = first - step as u32 * bits;
            let encoding = u64::from(2 * position + 3) << (Format::<T>::PRECISION - 2);
            Self { position, rounder: T::of_encoding(encoding) }
        };
        (first + 2 < Format::<T>::TOP_EXPONENT).then(|| core::array::from_fn(unit))
    }

    /// A value's part in each unit, and what is too fine for the last.
    pub fn cut<const N: usize>(units: [Self; N], value: T) -> ([T; N], T) {
        let (mut parts, mut rest) = ([T::ZERO; N], value);
        for step in 0..N {
            parts[step] = rest + units[step].rounder;
            rest -= parts[step] - units[step].rounder;
        }
        (parts, rest)
    }

    /// How many of this unit a part has.
    pub fn count(self, part: T) -> i64 {
        // SAFETY: a value that has units is finite, and so are its parts.
        unsafe { T::encoding_of(part).wrapping_sub(T::encoding_of(self.rounder)) as i64 }
    }

    pub fn times(self, count: i64) -> Term {
        Term { significand: count, position: self.position }
    }
}

/// Zero only if a rest is. A loop can gather these with vectors, which it cannot do with comparisons.
#[gpu_hd]
pub(super) fn trace_of<T: Real>(rest: T) -> u32 {
    // SAFETY: a rest is finite.
    let magnitude = unsafe { T::encoding_of(rest) }.wrapping_shl(u64::BITS + 1 - Format::<T>::BITS);
    (magnitude >> u32::BITS) as u32 | magnitude as u32
}
