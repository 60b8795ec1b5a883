//! The angle of the point `(1, x)`.

use crate::gpu_hd;
use crate::math::Real;
use crate::math::coefficients::ATAN_HARD_CASES;
use crate::math::shared::angle::{angle_plain, angle_wide};
use crate::math::shared::hard_cases::round_correctly;
use crate::math::shared::representation::{limited, odd_f32, odd_f64};
use crate::math::shared::wide::Wide;

/// 2¹⁰⁴: every slope from here on gives the value nearest to `π/2`.
const VERTICAL: f64 = 1.0 / (f64::EPSILON * f64::EPSILON);

/// The inverse tangent, from `−π/2` to `π/2`.
#[gpu_hd]
pub fn atan<T: Real>(x: T) -> T {
    T::atan_of(x)
}

#[gpu_hd]
pub fn atan_f32(x: f32) -> f32 {
    odd_f32(x, round_correctly(x.abs(), angle_plain(x.abs() as f64, 1.0, false), &ATAN_HARD_CASES))
}

#[gpu_hd]
pub fn atan_f64(x: f64) -> f64 {
    odd_f64(x, angle_wide(Wide::new(limited(x.abs(), 0.0, VERTICAL)), Wide::new(1.0), false))
}
