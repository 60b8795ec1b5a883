//! The logarithm as `k ln 2 + ln m`, with `k` an integer and `√½ ≤ m < √2`.
//!
//! `ln m = 2 artanh s` for `s = (m − 1) / (m + 1)`. That series is odd and `|s| < 0.172`, so one
//! division buys a polynomial a third as long as the one in `m − 1`, and no table is needed.

use core::f64::consts::{FRAC_1_SQRT_2, LN_2};

use super::representation::{
    EXPONENT_BIAS, FRACTION_BITS, FRACTION_MASK, UNIT_SPACING, power_of_two,
};
use super::series::polynomial;
use super::wide::Wide;
use crate::exact::raw_bits_f64;
use crate::math::Real;
use crate::math::coefficients::{LN_2_HEAD, LN_2_TAIL, LN_PLAIN, LN_WIDE};
use crate::{DeviceType, gpu_hd};

const LEAST_SIGNIFICAND_BITS: u64 = FRAC_1_SQRT_2.to_bits();
/// Added to the bits of a float, this carries into the exponent field where the significand reaches
/// √2.
const CARRY_AT_SQRT_2: u64 = 1f64.to_bits() - LEAST_SIGNIFICAND_BITS;
const UNIT_SPACING_BITS: u64 = UNIT_SPACING.to_bits();

/// A positive value as `2^exponent × significand`.
#[derive(Clone, Copy, DeviceType)]
pub struct Octave {
    /// An integer.
    pub exponent: f64,
    /// From √½ to √2.
    pub significand: f64,
}

#[gpu_hd]
impl Octave {
    /// Splits a positive normal value. Other values give finite nonsense.
    pub fn of_normal(x: f64) -> Octave {
        let bits = raw_bits_f64(x).wrapping_add(CARRY_AT_SQRT_2);
        // Vector units before AVX-512 cannot convert 64-bit integers, but can write one into the
        // low bits of 2⁵².
        let shifted_field = f64::from_bits((bits >> FRACTION_BITS) | UNIT_SPACING_BITS);
        Octave {
            exponent: shifted_field - (UNIT_SPACING + EXPONENT_BIAS as f64),
            significand: f64::from_bits((bits & FRACTION_MASK) + LEAST_SIGNIFICAND_BITS),
        }
    }

    /// Splits a positive finite value. Other values give finite nonsense.
    pub fn of(x: f64) -> Octave {
        let subnormal = x < f64::MIN_POSITIVE;
        let octave = Octave::of_normal(if subnormal { x * UNIT_SPACING } else { x });
        let lift = if subnormal { FRACTION_BITS as f64 } else { 0.0 };
        Octave { exponent: octave.exponent - lift, significand: octave.significand }
    }

    /// The logarithm of the significand.
    pub fn significand_ln_plain(self) -> f64 {
        let s = (self.significand - 1.0) / (self.significand + 1.0);
        let square = s * s;
        (s + s) + s * square * polynomial(square, &LN_PLAIN)
    }

    /// `exponent × ln 2 + significand_ln`.
    pub fn add_exponent_ln(self, significand_ln: Wide) -> Wide {
        Wide { high: self.exponent * LN_2_HEAD, low: self.exponent * LN_2_TAIL } + significand_ln
    }
}

/// `ln x` for a positive normal `x`.
#[gpu_hd]
pub fn ln_plain(x: f64) -> f64 {
    let octave = Octave::of_normal(x);
    octave.exponent * LN_2 + octave.significand_ln_plain()
}

/// `ln x` for a positive finite `x`.
#[gpu_hd]
pub fn ln_wide(x: Wide) -> Wide {
    let octave = Octave::of(x.high);
    let offset =
        Wide::sum_of(octave.significand - 1.0, x.low * power_of_two(-(octave.exponent as i32)));
    let s = offset / offset.plus(2.0);
    let square = s.high * s.high;
    let rest = square * (s.high * polynomial(square, &LN_WIDE) + 2.0 * s.low);
    octave.add_exponent_ln(Wide::ordered_sum_of(2.0 * s.high, 2.0 * s.low + rest))
}

/// `logarithm` if `x` is positive and finite, and otherwise what IEEE 754 makes the logarithm of
/// `x`.
#[gpu_hd]
pub fn or_special_logarithm<T: Real>(x: T, logarithm: T) -> T {
    let unless_positive = if x == T::ZERO { -T::INFINITY } else { T::NAN };
    let if_positive = if x == T::INFINITY { x } else { logarithm };
    if x > T::ZERO { if_positive } else { unless_positive }
}
