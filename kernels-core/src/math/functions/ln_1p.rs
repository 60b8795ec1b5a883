//! The logarithm of `1 + x`, formed in the next wider arithmetic so that no digit of a small `x` is
//! lost.

use crate::gpu_hd;
use crate::math::Real;
use crate::math::coefficients::LN_1P_HARD_CASES;
use crate::math::shared::hard_cases::round_correctly;
use crate::math::shared::logarithm::{ln_of_wide, ln_plain, or_special_logarithm};
use crate::math::shared::wide::Wide;

/// `ln(1 + x)`, accurate near zero too. NaN below −1; minus infinity at −1.
#[gpu_hd]
pub fn ln_1p<T: Real>(x: T) -> T {
    T::ln_1p_of(x)
}

#[gpu_hd]
pub fn ln_1p_f32(x: f32) -> f32 {
    let sum = 1.0 + x as f64;
    let logarithm = round_correctly(x, or_special_logarithm(sum, ln_plain(sum)), &LN_1P_HARD_CASES);
    // Here `x − x²/2` rounds to `x`.
    if x.abs() < 0.25 * f32::EPSILON { x } else { logarithm }
}

#[gpu_hd]
pub fn ln_1p_f64(x: f64) -> f64 {
    let sum = Wide::sum_of(1.0, x);
    if x.abs() < 0.25 * f64::EPSILON {
        x
    } else {
        or_special_logarithm(sum.high, ln_of_wide(sum).rounded())
    }
}
