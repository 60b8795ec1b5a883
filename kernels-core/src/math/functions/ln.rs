//! The exponent times `ln 2`, plus the inverse hyperbolic tangent series for the significand.

use crate::gpu_hd;
use crate::math::Real;
use crate::math::coefficients::LN_HARD_CASES;
use crate::math::shared::hard_cases::round_correctly;
use crate::math::shared::logarithm::{ln_plain, ln_wide, or_special_logarithm};

/// The natural logarithm. NaN below zero; minus infinity at zero.
#[gpu_hd]
pub fn ln<T: Real>(x: T) -> T {
    T::ln_of(x)
}

#[gpu_hd]
pub fn ln_f32(x: f32) -> f32 {
    or_special_logarithm(x, round_correctly(x, ln_plain(x as f64), &LN_HARD_CASES))
}

#[gpu_hd]
pub fn ln_f64(x: f64) -> f64 {
    or_special_logarithm(x, ln_wide(x).rounded())
}
