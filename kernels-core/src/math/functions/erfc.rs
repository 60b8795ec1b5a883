//! `1 − erf x` below ½. From there on it is `e^(−x²)` times a slowly falling function, which has a
//! polynomial for each quarter of a binade.

use super::erf::locate;
use crate::exact::raw_bits_f64;
use crate::gpu_hd;
use crate::math::Real;
use crate::math::coefficients::{ERF_PIECES, ERFC_HARD_CASES, ERFC_PIECES};
use crate::math::shared::exponential::WideExponential;
use crate::math::shared::hard_cases::round_correctly;
use crate::math::shared::representation::{FRACTION_BITS, limited};
use crate::math::shared::wide::Wide;

const FIRST: f64 = 0.5;
/// The result is 0 before this.
const VANISHING: f64 = 27.5;
/// The bits of an argument that do not choose its piece.
const OFFSET_BITS: u32 = FRACTION_BITS - 2;

/// `1 − erf(x)`, accurate for large `x` too.
#[gpu_hd]
pub fn erfc<T: Real>(x: T) -> T {
    T::erfc_of(x)
}

#[gpu_hd]
pub fn erfc_f32(x: f32) -> f32 {
    round_correctly(x, erfc_f64(x as f64), &ERFC_HARD_CASES)
}

#[gpu_hd]
pub fn erfc_f64(x: f64) -> f64 {
    if x >= FIRST {
        return tail(limited(x, FIRST, VANISHING));
    }
    let (index, offset) = locate(x.abs());
    let erf = ERF_PIECES[index].at(offset);
    (if x < 0.0 { erf } else { -erf }).plus(1.0).high
}

#[gpu_hd]
fn tail(x: f64) -> f64 {
    let quarter = raw_bits_f64(x) >> OFFSET_BITS;
    let index = quarter.wrapping_sub(const { FIRST.to_bits() >> OFFSET_BITS }) as usize;
    let centre = f64::from_bits((2 * quarter + 1) << (OFFSET_BITS - 1));
    let scaled = ERFC_PIECES[index.min(ERFC_PIECES.len() - 1)].at(x - centre);
    let exponent = Wide::product_of(-x, x);
    let gaussian = WideExponential::of(exponent.high, exponent.low);
    (gaussian.significand() * scaled).rounded_after_scaling(gaussian.exponent)
}
