//! The logarithm as `k ln 2 + ln m`, with `k` an integer and `√½ ≤ m < √2`.
//!
//! `ln m = 2 artanh s` for `s = (m − 1) / (m + 1)`. That series is odd and `|s| < 0.172`, so one
//! division buys a polynomial a third as long as the one in `m − 1`, and no table is needed.

use core::f64::consts::{FRAC_1_SQRT_2, LN_2};

use super::representation::{EXPONENT_BIAS, FRACTION_BITS, FRACTION_MASK, Nearest, UNIT_SPACING};
use super::series::{fused_polynomial, polynomial};
use super::wide::Wide;
use crate::exact::raw_bits_f64;
use crate::math::Real;
use crate::math::coefficients::{
    FIFTH, LN_2_HEAD, LN_2_TAIL, LN_PLAIN, LN_PRECISE, LN_WIDE, THIRD,
};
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

    /// `(m − 1) / (m + 1)`, for `m = significand + low`.
    fn artanh_argument(self, low: f64) -> Wide {
        let (numerator, denominator) =
            (self.significand - 1.0, Wide::ordered_sum_of(1.0, self.significand));
        let inverse = 1.0 / denominator.high;
        let high = (numerator + low) * inverse;
        let residual = (-high).mul_add(denominator.high, numerator) + low;
        Wide { high, low: (-high).mul_add(denominator.low + low, residual) * inverse }
    }

    /// `exponent × ln 2 + 2 high + rest`. The result's `high` need not be the nearest `f64`.
    fn add_exponent_ln(self, high: f64, rest: f64) -> Wide {
        let head = self.exponent * LN_2_HEAD;
        let sum = high.mul_add(2.0, head);
        Wide {
            high: sum,
            low: high.mul_add(2.0, head - sum) + self.exponent.mul_add(LN_2_TAIL, rest),
        }
    }

    fn ln_with(self, low: f64) -> Wide {
        let s = self.artanh_argument(low);
        let square = s.high * s.high;
        let rest = s.high.mul_add(fused_polynomial(square, &LN_WIDE), 2.0 * s.low);
        self.add_exponent_ln(s.high, square.mul_add(rest, 2.0 * s.low))
    }
}

/// `ln x` for a positive normal `x`.
#[gpu_hd]
pub fn ln_plain(x: f64) -> f64 {
    let octave = Octave::of_normal(x);
    octave.exponent * LN_2 + octave.significand_ln_plain()
}

/// `ln x` for a positive finite `x`. The result's `high` need not be the nearest `f64`.
#[gpu_hd]
pub fn ln_wide(x: f64) -> Wide {
    Octave::of(x).ln_with(-0.0)
}

/// The same for a normal `x` in two parts.
#[gpu_hd]
pub fn ln_of_wide(x: Wide) -> Wide {
    let octave = Octave::of_normal(x.high);
    octave.ln_with(Nearest::to(-octave.exponent).scale(x.low))
}

/// Like [`ln_wide`], but good to 66 bits: `2 (s + s³ (1/3 + s² (1/5 + …)))`, with only the innermost
/// sum in plain `f64`.
#[gpu_hd]
pub fn ln_precise(x: f64) -> Wide {
    let octave = Octave::of(x);
    let s = octave.artanh_argument(-0.0);
    let square = loose_product(s, s);
    let inner =
        FIFTH.high + square.high.mul_add(fused_polynomial(square.high, &LN_PRECISE), FIFTH.low);
    let high = square.high.mul_add(inner, THIRD.high);
    let low = square.high.mul_add(inner, THIRD.high - high) + square.low.mul_add(inner, THIRD.low);
    let tail = loose_product(loose_product(s, square), Wide { high, low });
    let half = Wide::ordered_sum_of(s.high, tail.high);
    octave.add_exponent_ln(half.high, 2.0 * (half.low + (tail.low + s.low)))
}

/// It leaves out the step that makes `high` the nearest `f64`.
#[gpu_hd]
fn loose_product(a: Wide, b: Wide) -> Wide {
    let product = Wide::product_of(a.high, b.high);
    Wide { high: product.high, low: a.high.mul_add(b.low, a.low.mul_add(b.high, product.low)) }
}

/// `logarithm` if `x` is positive and finite, and otherwise what IEEE 754 makes the logarithm of
/// `x`.
#[gpu_hd]
pub fn or_special_logarithm<T: Real>(x: T, logarithm: T) -> T {
    let unless_positive = if x == T::ZERO { -T::INFINITY } else { T::NAN };
    let if_positive = if x == T::INFINITY { x } else { logarithm };
    if x > T::ZERO { if_positive } else { unless_positive }
}
