//! `ln(x + √(x² + 1))`, keeping the digits of a small `x` that adding 1 would round away.

use crate::gpu_hd;
use crate::math::Real;
use crate::math::coefficients::{ASINH_HARD_CASES, LN_2};
use crate::math::shared::hard_cases::round_correctly;
use crate::math::shared::logarithm::{ln_of_wide, ln_plain};
use crate::math::shared::representation::{NEGLIGIBLE_CUBE, odd_f32, odd_f64};
use crate::math::shared::wide::Wide;

/// 2⁵²: from here on the argument of the logarithm is `2x` to 104 bits, and `x²` may overflow.
const LARGE: f64 = 1.0 / f64::EPSILON;

/// The inverse hyperbolic sine.
#[gpu_hd]
pub fn asinh<T: Real>(x: T) -> T {
    T::asinh_of(x)
}

#[gpu_hd]
pub fn asinh_f32(x: f32) -> f32 {
    let magnitude = x.abs() as f64;
    let square = magnitude * magnitude;
    let above_one = magnitude + square / (1.0 + (1.0 + square).sqrt());
    let sum = 1.0 + above_one;
    let logarithm = ln_plain(sum) + (above_one - (sum - 1.0)) / sum;
    if x.is_finite() {
        odd_f32(x, round_correctly(x.abs(), logarithm, &ASINH_HARD_CASES))
    } else {
        x
    }
}

#[gpu_hd]
pub fn asinh_f64(x: f64) -> f64 {
    let magnitude = x.abs();
    if magnitude < NEGLIGIBLE_CUBE || !x.is_finite() {
        return x;
    }
    let (argument, offset) = if magnitude < LARGE {
        (Wide::product_of(x, x).plus(1.0).root().plus(magnitude), Wide::new(0.0))
    } else {
        (Wide::new(magnitude), LN_2)
    };
    odd_f64(x, (ln_of_wide(argument) + offset).high)
}
