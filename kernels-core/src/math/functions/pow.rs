//! `exp(y ln |x|)`. The exponential multiplies the logarithm's relative error by up to 745, so
//! `f64` takes a logarithm of its own that is good to 66 bits; for `f32`, plain `f64` has bits
//! enough.

use crate::gpu_hd;
use crate::math::shared::exponential::{PlainExponential, SATURATION_F64, rounded_exponential};
use crate::math::shared::logarithm::{ln_plain, ln_precise, or_special_logarithm};
use crate::math::shared::wide::Wide;
use crate::math::{Real, abs, copysign, trunc};

/// `x` to the power `y`. A result that can be represented is exact.
///
/// NaN for a finite negative `x` unless `y` is an integer. As in IEEE 754, `pow(x, 0.0)` and
/// `pow(1.0, y)` are 1 even for NaN, and so is `pow(-1.0, ±∞)`.
#[gpu_hd]
pub fn pow<T: Real>(x: T, y: T) -> T {
    T::pow_of(x, y)
}

#[gpu_hd]
pub fn pow_f32(x: f32, y: f32) -> f32 {
    let base = x.abs() as f64;
    let logarithm = y as f64 * or_special_logarithm(base, ln_plain(base));
    let power = signed_power(x, y, PlainExponential::of(logarithm).value() as f32);
    // Squares often fall exactly on a midpoint, where no approximation can break the tie.
    if y == 2.0 { x * x } else { power }
}

#[gpu_hd]
pub fn pow_f64(x: f64, y: f64) -> f64 {
    let base_ln = ln_precise(x.abs());
    let logarithm = Wide::product_of(y, or_special_logarithm(x.abs(), base_ln.high));
    let is_moderate = logarithm.high.abs() < SATURATION_F64;
    let low = if is_moderate { y.mul_add(base_ln.low, logarithm.low) } else { 0.0 };
    signed_power(x, y, rounded_exponential(logarithm.high, low))
}

/// `xʸ`, given `magnitude = exp(y ln |x|)`, which is NaN where that product is zero times infinity.
#[gpu_hd]
fn signed_power<T: Real>(x: T, y: T, magnitude: T) -> T {
    let half = T::from_f32(0.5) * y;
    let integer = trunc(y) == y;
    let odd = integer & (trunc(half) != half);
    let is_one = (y == T::ZERO) | (x == T::ONE) | ((x == -T::ONE) & (abs(y) == T::INFINITY));
    let is_complex = (x < T::ZERO) & (x > -T::INFINITY) & !integer;
    let signed = if odd { copysign(magnitude, x) } else { magnitude };
    let power = if is_complex { T::NAN } else { signed };
    if is_one { T::ONE } else { power }
}
