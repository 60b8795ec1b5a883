//! `(eˣ − e⁻ˣ) / 2` from one exponential. The halving is part of the final scaling, so it overflows
//! no earlier than the result does.

use crate::gpu_hd;
use crate::math::Real;
use crate::math::coefficients::SINH_HARD_CASES;
use crate::math::shared::exponential::{PlainExponential, WideExponential};
use crate::math::shared::hard_cases::round_correctly;
use crate::math::shared::representation::{
    NEGLIGIBLE_CUBE, odd_f32, odd_f64, power_of_two, times_power_of_two,
};
use crate::math::shared::wide::Wide;

/// The hyperbolic sine.
#[gpu_hd]
pub fn sinh<T: Real>(x: T) -> T {
    T::sinh_of(x)
}

#[gpu_hd]
pub fn sinh_f32(x: f32) -> f32 {
    // In terms of eˣ − 1 the difference is a sum, which does not cancel near zero.
    let growth = PlainExponential::of(x.abs() as f64).minus_one();
    odd_f32(x, round_correctly(x.abs(), 0.5 * (growth + growth / (growth + 1.0)), &SINH_HARD_CASES))
}

#[gpu_hd]
pub fn sinh_f64(x: f64) -> f64 {
    if x.abs() < NEGLIGIBLE_CUBE {
        return x;
    }
    let exponential = WideExponential::of(x.abs(), 0.0);
    let rising = exponential.significand();
    let falling = Wide::new(power_of_two(-2 * exponential.exponent)) / rising;
    odd_f64(x, times_power_of_two((rising - falling).high, exponential.exponent - 1))
}
