//! The angle of the point `(√(1 − x²), x)`. The square is exact in the wider arithmetic, so nothing
//! cancels near 1.

use crate::gpu_hd;
use crate::math::Real;
use crate::math::coefficients::ASIN_HARD_CASES;
use crate::math::shared::angle::{angle_plain, angle_wide, other_leg_wide};
use crate::math::shared::hard_cases::round_correctly;
use crate::math::shared::representation::{odd_f32, odd_f64};
use crate::math::shared::wide::Wide;

/// The inverse sine, from `−π/2` to `π/2`. NaN for `|x| > 1`.
#[gpu_hd]
pub fn asin<T: Real>(x: T) -> T {
    T::asin_of(x)
}

#[gpu_hd]
pub fn asin_f32(x: f32) -> f32 {
    let rise = x.abs() as f64;
    odd_f32(
        x,
        round_correctly(
            x.abs(),
            angle_plain(rise, (1.0 - rise * rise).sqrt(), false),
            &ASIN_HARD_CASES,
        ),
    )
}

#[gpu_hd]
pub fn asin_f64(x: f64) -> f64 {
    odd_f64(x, angle_wide(Wide::new(x.abs()), other_leg_wide(x), false))
}
