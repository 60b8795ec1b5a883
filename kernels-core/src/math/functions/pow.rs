//! `exp(y ln |x|)`. The exponential multiplies the logarithm's relative error by up to 745, so
//! `f64` takes a logarithm of its own that is good to 68 bits; for `f32`, plain `f64` has bits
//! enough.

use crate::exact::raw_bits_f64;
use crate::gpu_hd;
use crate::math::Real;
use crate::math::coefficients::{FIFTH, LN_FOR_POW, THIRD};
use crate::math::shared::exponential::{PlainExponential, SATURATION_F64, WideExponential};
use crate::math::shared::logarithm::{Octave, ln_plain, or_special_logarithm};
use crate::math::shared::representation::negated_if_odd;
use crate::math::shared::series::polynomial;
use crate::math::shared::wide::Wide;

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
    let power = signed_power(x as f64, y as f64, PlainExponential::of(logarithm).value()) as f32;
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
fn signed_power(x: f64, y: f64, magnitude: f64) -> f64 {
    let integer = y.trunc() == y;
    let odd = integer && (0.5 * y).trunc() != 0.5 * y;
    if y == 0.0 || x == 1.0 || (x == -1.0 && y.abs() == f64::INFINITY) {
        1.0
    } else if x < 0.0 && x.is_finite() && !integer {
        f64::NAN
    } else {
        negated_if_odd(if odd { raw_bits_f64(x) >> 63 } else { 0 }, magnitude)
    }
}
