//! A power of two times a polynomial. There is no table, because gathers would slow vector code
//! down.

use crate::gpu_hd;
use crate::math::Real;
use crate::math::coefficients::EXP_HARD_CASES;
use crate::math::shared::exponential::{PlainExponential, rounded_exponential};
use crate::math::shared::hard_cases::round_correctly;

/// `eˣ`.
#[gpu_hd]
pub fn exp<T: Real>(x: T) -> T {
    T::exp_of(x)
}

#[gpu_hd]
pub fn exp_f32(x: f32) -> f32 {
    round_correctly(x, PlainExponential::of(x as f64).value(), &EXP_HARD_CASES)
}

#[gpu_hd]
pub fn exp_f64(x: f64) -> f64 {
    rounded_exponential(x, -0.0)
}
