//! `exp(y ln |x|)`. The exponential multiplies the logarithm's relative error by up to 745, so
//! `f64` takes a logarithm of its own that is good to 68 bits; for `f32`, plain `f64` has bits
//! enough.

use crate::gpu_hd;
use crate::math::coefficients::{FIFTH, LN_FOR_POW, THIRD};
use crate::math::shared::exponential::{PlainExponential, SATURATION_F64, WideExponential};
use crate::math::shared::logarithm::{Octave, ln_plain, or_special_logarithm};
use crate::math::shared::series::polynomial;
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
    let base_ln = precise_ln(x.abs());
    let estimate = y * or_special_logarithm(x.abs(), base_ln.high);
    let logarithm =
        if estimate.abs() < SATURATION_F64 { base_ln.times(y) } else { Wide::new(estimate) };
    signed_power(x, y, WideExponential::of(logarithm.high, logarithm.low).value())
}

/// `2 artanh s = 2s (1 + s²/3 + s⁴/5 + …)`, with those three terms in double-double.
#[gpu_hd]
fn precise_ln(x: f64) -> Wide {
    let octave = Octave::of(x);
    let s = Wide::new(octave.significand - 1.0) / Wide::sum_of(octave.significand, 1.0);
    let square = s * s;
    let series = THIRD + square * FIFTH.plus(square.high * polynomial(square.high, &LN_FOR_POW));
    let half = s + s * square * series;
    // The product with the tail of ln 2 is rounded, but only at 2⁻⁹⁵ of the sum.
    octave.add_exponent_ln(Wide { high: 2.0 * half.high, low: 2.0 * half.low })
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
