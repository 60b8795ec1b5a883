use super::LIMB_BITS;
use crate::math::{Format, Real};
use crate::{DeviceType, gpu_hd};

/// `significand · 2^position` times the least subnormal value.
#[derive(Clone, Copy, DeviceType)]
pub struct Term {
    /// With its sign.
    pub significand: i64,
    /// 0 for a subnormal value.
    pub position: u32,
}

#[gpu_hd]
impl Term {
    /// An infinity or a NaN gets the position above that of any finite value, and any significand.
    pub fn of<T: Real>(value: T) -> Self {
        // SAFETY: whoever makes a term of a NaN uses only its position.
        let (bits, fraction_bits) = (unsafe { T::encoding_of(value) }, Format::<T>::PRECISION - 1);
        let exponent = bits.wrapping_shr(fraction_bits) as u32 & Format::<T>::TOP_EXPONENT;
        let leading = 1i64.wrapping_shl(fraction_bits);
        let magnitude =
            bits as i64 & leading.wrapping_sub(1) | if exponent > 0 { leading } else { 0 };
        let is_negative = bits.wrapping_shr(Format::<T>::BITS - 1) == 1;
        Self {
            significand: if is_negative { magnitude.wrapping_neg() } else { magnitude },
            position: exponent.saturating_sub(1),
        }
    }

    /// That of the largest of `len` values, or 0.
    pub fn highest_position<T: Real>(len: usize, value: impl Fn(usize) -> T) -> u32 {
        let (mut highest, below_word) = (0, Format::<T>::BITS - u32::BITS);
        for i in 0..len {
            // SAFETY: only the exponent reaches the result.
            let word = unsafe { T::encoding_of(value(i)) }.wrapping_shr(below_word) as u32;
            highest = highest.max(word << 1);
        }
        highest.wrapping_shr(Format::<T>::PRECISION - below_word).saturating_sub(1)
    }

    /// The lowest that it touches.
    pub fn limb(self) -> usize {
        (self.position / LIMB_BITS) as usize
    }

    /// What it adds to that limb and the next. If one limb can take it all, the next gets 0.
    pub fn on_two_limbs(self) -> [i64; 2] {
        let shift = self.position % LIMB_BITS;
        let shifted = self.significand.wrapping_shl(shift);
        if shifted.wrapping_shr(shift) == self.significand { [shifted, 0] } else { self.halves() }
    }

    /// What it adds to three limbs, in parts so short that 2³⁰ of them cannot overflow one.
    pub fn on_three_limbs(self) -> [i64; 3] {
        let [low, high] = self.halves();
        [low, i64::from(high as u32), high >> LIMB_BITS]
    }

    fn halves(self) -> [i64; 2] {
        let shift = self.position % LIMB_BITS;
        let low = self.significand.wrapping_shl(shift) as u32;
        [i64::from(low), self.significand.wrapping_shr(LIMB_BITS.wrapping_sub(shift))]
    }
}
