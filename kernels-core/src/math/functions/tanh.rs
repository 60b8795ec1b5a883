//! `(e²ˣ − 1) / (e²ˣ + 1)`, with the numerator formed so that it does not cancel near zero.

use crate::gpu_hd;
use crate::math::Real;
use crate::math::coefficients::TANH_HARD_CASES;
use crate::math::shared::exponential::{PlainExponential, WideExponential};
use crate::math::shared::hard_cases::round_correctly;
use crate::math::shared::representation::{NEGLIGIBLE_CUBE, odd_f32, odd_f64, power_of_two};

/// The hyperbolic tangent.
#[gpu_hd]
pub fn tanh<T: Real>(x: T) -> T {
    T::tanh_of(x)
}

#[gpu_hd]
pub fn tanh_f32(x: f32) -> f32 {
    let growth = PlainExponential::of(2.0 * x.abs() as f64).minus_one();
    odd_f32(x, round_correctly(x.abs(), growth / (growth + 2.0), &TANH_HARD_CASES))
}

#[gpu_hd]
pub fn tanh_f64(x: f64) -> f64 {
    if x.abs() < NEGLIGIBLE_CUBE {
        return x;
    }
    let exponential = WideExponential::of(2.0 * x.abs(), 0.0);
    let significand = exponential.significand();
    let scaled_one = power_of_two(-exponential.exponent);
    odd_f64(x, (significand.plus(-scaled_one) / significand.plus(scaled_one)).high)
}
