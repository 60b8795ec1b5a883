//! The nearest integer goes into the exponent, exactly; the rest, times `ln 2`, goes to the
//! polynomial of `exp`.

use crate::gpu_hd;
use crate::math::Real;
use crate::math::coefficients::{EXP2_HARD_CASES, LN_2};
use crate::math::shared::exponential::{
    PlainExponential, SATURATION_F32, SATURATION_F64, rounded_from_reduced,
};
use crate::math::shared::hard_cases::round_correctly;
use crate::math::shared::representation::{Nearest, limited};
use crate::math::shared::wide::Wide;

/// `2ˣ`. Exact for integers.
#[gpu_hd]
pub fn exp2<T: Real>(x: T) -> T {
    T::exp2_of(x)
}

#[gpu_hd]
pub fn exp2_f32(x: f32) -> f32 {
    let power = limited(x as f64, -SATURATION_F32, SATURATION_F32);
    let doublings = Nearest::to(power);
    let exponential = PlainExponential::reduced(doublings, (power - doublings.value) * LN_2.high);
    round_correctly(x, exponential.value(), &EXP2_HARD_CASES)
}

#[gpu_hd]
pub fn exp2_f64(x: f64) -> f64 {
    let power = limited(x, -SATURATION_F64, SATURATION_F64);
    let doublings = Nearest::to(power);
    let fraction = power - doublings.value;
    let r = Wide::product_of(fraction, LN_2.high);
    rounded_from_reduced(doublings, r.high, fraction.mul_add(LN_2.low, r.low))
}
