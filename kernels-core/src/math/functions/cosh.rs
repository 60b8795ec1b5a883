//! `(eˣ + e⁻ˣ) / 2` from one exponential. The halving is part of the final scaling, so it overflows
//! no earlier than the result does.

use crate::gpu_hd;
use crate::math::Real;
use crate::math::coefficients::COSH_HARD_CASES;
use crate::math::shared::exponential::{PlainExponential, WideExponential};
use crate::math::shared::hard_cases::round_correctly;
use crate::math::shared::representation::{power_of_two, times_power_of_two};
use crate::math::shared::wide::Wide;

/// The hyperbolic cosine.
#[gpu_hd]
pub fn cosh<T: Real>(x: T) -> T {
    T::cosh_of(x)
}

#[gpu_hd]
pub fn cosh_f32(x: f32) -> f32 {
    let rising = PlainExponential::of(x.abs() as f64).value();
    round_correctly(x.abs(), 0.5 * (rising + 1.0 / rising), &COSH_HARD_CASES)
}

#[gpu_hd]
pub fn cosh_f64(x: f64) -> f64 {
    let exponential = WideExponential::of(x.abs(), 0.0);
    let rising = exponential.significand();
    let falling = Wide::new(power_of_two(-2 * exponential.exponent)) / rising;
    times_power_of_two((rising + falling).high, exponential.exponent - 1)
}
