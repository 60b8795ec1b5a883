//! Sine and cosine from one reduction.

use crate::gpu_hd;
use crate::math::Real;
use crate::math::coefficients::{COS_HARD_CASES, SIN_HARD_CASES};
use crate::math::shared::half_turns::HalfTurns;
use crate::math::shared::hard_cases::round_correctly;
use crate::math::shared::quadrant::Quadrant;
use crate::math::shared::representation::{odd_f32, odd_f64};

/// `(sin(x), cos(x))`: the same bits as the two calls, for less work.
#[gpu_hd]
pub fn sin_cos<T: Real>(x: T) -> (T, T) {
    T::sin_cos_of(x)
}

#[gpu_hd]
pub fn sin_cos_f32(x: f32) -> (f32, f32) {
    let angle = HalfTurns::of(x.abs());
    let sine = round_correctly(x.abs(), angle.sine(), &SIN_HARD_CASES);
    (odd_f32(x, sine), round_correctly(x.abs(), angle.cosine(), &COS_HARD_CASES))
}

#[gpu_hd]
pub fn sin_cos_f64(x: f64) -> (f64, f64) {
    let angle = Quadrant::of(x.abs());
    (odd_f64(x, angle.sine()), angle.cosine())
}
