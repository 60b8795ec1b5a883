//! An exact reduction by multiples of `π` (`f32`) or `π/2` (`f64`), then a polynomial.

use crate::gpu_hd;
use crate::math::Real;
use crate::math::coefficients::SIN_HARD_CASES;
use crate::math::shared::half_turns::HalfTurns;
use crate::math::shared::hard_cases::round_correctly;
use crate::math::shared::quadrant::Quadrant;
use crate::math::shared::representation::{odd_f32, odd_f64};

/// The sine of `x` radians, accurate however large `x` is. NaN for an infinity.
#[gpu_hd]
pub fn sin<T: Real>(x: T) -> T {
    T::sin_of(x)
}

#[gpu_hd]
pub fn sin_f32(x: f32) -> f32 {
    odd_f32(x, round_correctly(x.abs(), HalfTurns::of(x.abs()).sine(), &SIN_HARD_CASES))
}

#[gpu_hd]
pub fn sin_f64(x: f64) -> f64 {
    odd_f64(x, Quadrant::of(x.abs()).sine())
}
