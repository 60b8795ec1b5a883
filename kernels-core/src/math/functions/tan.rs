//! Sine over cosine before either is rounded. A polynomial of its own would still need that
//! division near poles.

use crate::gpu_hd;
use crate::math::Real;
use crate::math::coefficients::TAN_HARD_CASES;
use crate::math::shared::half_turns::HalfTurns;
use crate::math::shared::hard_cases::round_correctly;
use crate::math::shared::quadrant::Quadrant;
use crate::math::shared::representation::{odd_f32, odd_f64};

/// The tangent of `x` radians, accurate however large `x` is. NaN for an infinity.
#[gpu_hd]
pub fn tan<T: Real>(x: T) -> T {
    T::tan_of(x)
}

#[gpu_hd]
pub fn tan_f32(x: f32) -> f32 {
    let angle = HalfTurns::of(x.abs());
    odd_f32(x, round_correctly(x.abs(), angle.sine() / angle.cosine(), &TAN_HARD_CASES))
}

#[gpu_hd]
pub fn tan_f64(x: f64) -> f64 {
    odd_f64(x, Quadrant::of(x.abs()).tangent())
}
