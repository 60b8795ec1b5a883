//! The natural logarithm, rescaled with bits to spare, so that powers of two come out exact.

use crate::gpu_hd;
use crate::math::Real;
use crate::math::coefficients::{LOG2_E, LOG2_HARD_CASES};
use crate::math::shared::hard_cases::round_correctly;
use crate::math::shared::logarithm::{Octave, ln_wide, or_special_logarithm};

/// The logarithm to base 2. NaN below zero; minus infinity at zero; exact for powers of two.
#[gpu_hd]
pub fn log2<T: Real>(x: T) -> T {
    T::log2_of(x)
}

#[gpu_hd]
pub fn log2_f32(x: f32) -> f32 {
    let octave = Octave::of_normal(x as f64);
    let logarithm = octave.exponent + octave.significand_ln_plain() * LOG2_E.high;
    or_special_logarithm(x, round_correctly(x, logarithm, &LOG2_HARD_CASES))
}

#[gpu_hd]
pub fn log2_f64(x: f64) -> f64 {
    or_special_logarithm(x, ln_wide(x).rounded_product(LOG2_E))
}
