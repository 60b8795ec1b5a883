//! One polynomial around each multiple of ¼ up to 6, where the function has reached 1. Short pieces
//! need no exponential, and their two leading terms carry nearly all of the value.

use crate::gpu_hd;
use crate::math::Real;
use crate::math::coefficients::{ERF_HARD_CASES, ERF_PIECES};
use crate::math::shared::hard_cases::round_correctly;
use crate::math::shared::representation::{
    Nearest, excess_exponent, limited, odd_f32, odd_f64, power_of_two,
};
use crate::math::shared::series::polynomial;

const PIECES_PER_UNIT: f64 = 4.0;
const LAST_PIECE: usize = ERF_PIECES.len() - 1;

/// The index of the piece for `magnitude`, and the offset from its centre.
#[gpu_hd]
pub fn locate(magnitude: f64) -> (usize, f64) {
    let x = limited(magnitude, 0.0, LAST_PIECE as f64 / PIECES_PER_UNIT);
    let centre = Nearest::to(x * PIECES_PER_UNIT);
    ((centre.bits as u32 as usize).min(LAST_PIECE), x - centre.value / PIECES_PER_UNIT)
}

/// The error function.
#[gpu_hd]
pub fn erf<T: Real>(x: T) -> T {
    T::erf_of(x)
}

#[gpu_hd]
pub fn erf_f32(x: f32) -> f32 {
    let (index, offset) = locate(x.abs() as f64);
    let piece = &ERF_PIECES[index];
    let change = offset * (piece.slope.high + offset * polynomial(offset, &piece.curve));
    odd_f32(
        x,
        round_correctly(x.abs(), piece.value.high + (piece.value.low + change), &ERF_HARD_CASES),
    )
}

#[gpu_hd]
pub fn erf_f64(x: f64) -> f64 {
    let (index, offset) = locate(x.abs());
    let piece = &ERF_PIECES[index];
    let secant = piece.secant(offset);
    // Tiny arguments, all in the piece whose value is zero, are scaled up so that the product stays
    // exact.
    let excess = excess_exponent(x.abs()).min(0);
    odd_f64(
        x,
        (piece.value + secant.times(offset * power_of_two(-excess))).rounded_after_scaling(excess),
    )
}
