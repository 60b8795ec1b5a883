//! The natural logarithm, rescaled with bits to spare, so that powers of ten come out exact.

use crate::gpu_hd;
use crate::math::Real;
use crate::math::coefficients::{LOG10_E, LOG10_HARD_CASES};
use crate::math::shared::hard_cases::round_correctly;
use crate::math::shared::logarithm::{ln_plain, ln_wide, or_special_logarithm};

/// The logarithm to base 10. NaN below zero; minus infinity at zero; exact for powers of ten.
#[gpu_hd]
pub fn log10<T: Real>(x: T) -> T {
    T::log10_of(x)
}

#[gpu_hd]
pub fn log10_f32(x: f32) -> f32 {
    let logarithm = ln_plain(x as f64) * LOG10_E.high;
    or_special_logarithm(x, round_correctly(x, logarithm, &LOG10_HARD_CASES))
}

#[gpu_hd]
pub fn log10_f64(x: f64) -> f64 {
    or_special_logarithm(x, ln_wide(x).rounded_product(LOG10_E))
}
