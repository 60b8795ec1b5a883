//! The root of a sum of exact squares in the next wider arithmetic, rescaled first where they would
//! leave its range.

use crate::exact::raw_bits_f64;
use crate::gpu_hd;
use crate::math::Real;
use crate::math::shared::representation::{excess_exponent, odd_f64, power_of_two};
use crate::math::shared::wide::Wide;

/// The bits of an `f64` that are zero in every `f32`, and in every midpoint between two.
const BELOW_MIDPOINT_MASK: u64 = (1 << (f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS - 1)) - 1;

/// `√(x² + y²)`, with no overflow or underflow on the way. Infinite if either is, even if the other
/// is NaN.
#[gpu_hd]
pub fn hypot<T: Real>(x: T, y: T) -> T {
    T::hypot_of(x, y)
}

#[gpu_hd]
pub fn hypot_f32(x: f32, y: f32) -> f32 {
    let (a, b) = (x as f64, y as f64);
    let sum = Wide::sum_of(a * a, b * b);
    let root = sum.high.sqrt();
    // Rounding twice goes wrong only if the root lands on a midpoint between two `f32` values. Its
    // square is then exact, and shows on which side the true root lies.
    let residual = (sum.high - root * root) + sum.low;
    let may_be_midpoint = raw_bits_f64(root) & BELOW_MIDPOINT_MASK == 0;
    let nudge =
        if may_be_midpoint && residual != 0.0 { odd_f64(residual, f64::EPSILON) } else { 0.0 };
    if x.abs() == f32::INFINITY || y.abs() == f32::INFINITY {
        f32::INFINITY
    } else {
        (root + root * nudge) as f32
    }
}

#[gpu_hd]
pub fn hypot_f64(x: f64, y: f64) -> f64 {
    let longer = x.abs().max(y.abs());
    if longer == f64::INFINITY {
        return longer;
    }
    let excess = excess_exponent(longer);
    let (a, b) = (x * power_of_two(-excess), y * power_of_two(-excess));
    (Wide::product_of(a, a) + Wide::product_of(b, b)).root().rounded_after_scaling(excess)
}
