//! The reduction and polynomials of the sine, a quarter turn on, so it is as accurate near its own
//! zeros.

use crate::gpu_hd;
use crate::math::Real;
use crate::math::coefficients::COS_HARD_CASES;
use crate::math::shared::half_turns::HalfTurns;
use crate::math::shared::hard_cases::round_correctly;
use crate::math::shared::quadrant::Quadrant;

/// The cosine of `x` radians, accurate however large `x` is. NaN for an infinity.
#[gpu_hd]
pub fn cos<T: Real>(x: T) -> T {
    T::cos_of(x)
}

#[gpu_hd]
pub fn cos_f32(x: f32) -> f32 {
    round_correctly(x.abs(), HalfTurns::of(x.abs()).cosine(), &COS_HARD_CASES)
}

#[gpu_hd]
pub fn cos_f64(x: f64) -> f64 {
    Quadrant::of(x.abs()).cosine()
}
