//! The angle of the point `(x, √(1 − x²))`. The square is exact in the wider arithmetic, so nothing
//! cancels near 1.

use crate::gpu_hd;
use crate::math::Real;
use crate::math::coefficients::ACOS_HARD_CASES;
use crate::math::shared::angle::{angle_plain, angle_wide, other_leg_wide};
use crate::math::shared::hard_cases::round_correctly;
use crate::math::shared::wide::Wide;

/// The inverse cosine, from 0 to `π`. NaN for `|x| > 1`.
#[gpu_hd]
pub fn acos<T: Real>(x: T) -> T {
    T::acos_of(x)
}

#[gpu_hd]
pub fn acos_f32(x: f32) -> f32 {
    let run = x.abs() as f64;
    round_correctly(x, angle_plain((1.0 - run * run).sqrt(), run, x < 0.0), &ACOS_HARD_CASES)
}

#[gpu_hd]
pub fn acos_f64(x: f64) -> f64 {
    angle_wide(other_leg_wide(x), Wide::new(x.abs()), x < 0.0)
}
