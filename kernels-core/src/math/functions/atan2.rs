//! The angle of `(|x|, |y|)`, mirrored by the signs. The quotient `y / x` is never rounded on its
//! own.

use crate::exact::{raw_bits_f32, raw_bits_f64};
use crate::gpu_hd;
use crate::math::Real;
use crate::math::shared::angle::{angle_plain, angle_wide};
use crate::math::shared::representation::{odd_f32, odd_f64, power_of_two};
use crate::math::shared::wide::Wide;

/// The angle of the point `(x, y)`, from `−π` to `π`, with the sign of `y`.
///
/// Zeros and infinities follow IEEE 754: `atan2(0.0, -0.0)` is `π`, and `atan2(∞, ∞)` is `π/4`.
#[gpu_hd]
pub fn atan2<T: Real>(y: T, x: T) -> T {
    T::atan2_of(y, x)
}

/// Replaces the lengths `0, 0` and `∞, ∞`, which have no quotient, by others with the angle that
/// IEEE 754 asks for.
#[gpu_hd]
fn with_quotient(rise: f64, run: f64) -> (f64, f64) {
    let both_infinite = rise == run && run == f64::INFINITY;
    let both_zero = rise == run && run == 0.0;
    (if both_infinite { 1.0 } else { rise }, if both_infinite || both_zero { 1.0 } else { run })
}

#[gpu_hd]
pub fn atan2_f32(y: f32, x: f32) -> f32 {
    let (rise, run) = with_quotient(y.abs() as f64, x.abs() as f64);
    odd_f32(y, angle_plain(rise, run, raw_bits_f32(x) >> 31 == 1) as f32)
}

#[gpu_hd]
pub fn atan2_f64(y: f64, x: f64) -> f64 {
    let (rise, run) = with_quotient(y.abs(), x.abs());
    // Either factor keeps the sum of the two finite, and the remainder of their quotient exact
    // wherever it matters. Beside an infinity, any finite length counts as 0.
    let longer = if rise > run { rise } else { run };
    let finite_scale = if longer < power_of_two(100) { power_of_two(700) } else { 0.25 };
    let scale = if longer == f64::INFINITY { 0.0 } else { finite_scale };
    let scaled =
        |length: f64| Wide::new(if length == f64::INFINITY { 1.0 } else { length * scale });
    odd_f64(y, angle_wide(scaled(rise), scaled(run), raw_bits_f64(x) >> 63 == 1))
}
