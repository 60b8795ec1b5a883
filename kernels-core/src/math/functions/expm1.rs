//! From `eˣ = 2ᵏ (1 + m)` as `2ᵏ (m + (1 − 2⁻ᵏ))`, which is `m` itself near zero and never cancels
//! much.

use crate::gpu_hd;
use crate::math::Real;
use crate::math::coefficients::EXPM1_HARD_CASES;
use crate::math::shared::exponential::{PlainExponential, WideExponential};
use crate::math::shared::hard_cases::round_correctly;
use crate::math::shared::representation::{power_of_two, times_power_of_two};
use crate::math::shared::wide::Wide;

/// Below this, `eˣ` is less than a quarter of the spacing of the values next to −1.
const VANISHING: f64 = -40.0;

/// `eˣ − 1`, accurate near zero too.
#[gpu_hd]
pub fn expm1<T: Real>(x: T) -> T {
    T::expm1_of(x)
}

#[gpu_hd]
pub fn expm1_f32(x: f32) -> f32 {
    if x == 0.0 {
        x
    } else {
        round_correctly(x, PlainExponential::of(x as f64).minus_one(), &EXPM1_HARD_CASES)
    }
}

#[gpu_hd]
pub fn expm1_f64(x: f64) -> f64 {
    if x == 0.0 {
        return x;
    }
    let exponential = WideExponential::of(if x < VANISHING { VANISHING } else { x }, 0.0);
    let difference = exponential.excess + Wide::sum_of(1.0, -power_of_two(-exponential.exponent));
    times_power_of_two(difference.high, exponential.exponent)
}
