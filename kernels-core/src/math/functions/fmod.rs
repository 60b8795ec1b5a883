//! Long division of the significands as integers. The remainder is always representable, so nothing
//! is rounded.

use crate::gpu_hd;
use crate::math::Real;
use crate::math::shared::representation::{Unpacked, odd_f64, times_power_of_two};

/// The bits that a `u64` has to spare above a significand.
const BITS_PER_STEP: i32 = (u64::BITS - f64::MANTISSA_DIGITS) as i32;

/// The exact remainder of `x / y` with the quotient truncated, as `x % y`. It has the sign of `x`.
///
/// NaN if `y` is zero or `x` is infinite. The time grows with the logarithm of the quotient.
#[gpu_hd]
pub fn fmod<T: Real>(x: T, y: T) -> T {
    T::fmod_of(x, y)
}

#[gpu_hd]
pub fn fmod_f32(x: f32, y: f32) -> f32 {
    fmod_f64(x as f64, y as f64) as f32
}

#[gpu_hd]
pub fn fmod_f64(x: f64, y: f64) -> f64 {
    if !x.is_finite() || y.is_nan() || y == 0.0 {
        return f64::NAN;
    }
    if x.abs() < y.abs() {
        return x;
    }
    let dividend = Unpacked::new(x.abs());
    let divisor = Unpacked::new(y.abs());
    let mut remainder = dividend.significand % divisor.significand;
    let mut bits_left = dividend.exponent - divisor.exponent;
    while bits_left > 0 {
        let step = bits_left.min(BITS_PER_STEP);
        remainder = (remainder << step as u32) % divisor.significand;
        bits_left -= step;
    }
    odd_f64(x, times_power_of_two(remainder as f64, divisor.exponent))
}
