//! The exponential as `2ᵏ (1 + m)`, with `k` an integer and `m = eʳ − 1` for `|r| ≤ ln(2) / 2`.
//!
//! Keeping `m` apart from the 1 lets `expm1` and the hyperbolic functions stay accurate near zero.

use core::f64::consts::LOG2_E;

use super::representation::{Nearest, limited};
use super::series::{fused_polynomial, polynomial};
use super::wide::Wide;
use crate::math::coefficients::{EXP_PLAIN, EXP_ROUNDED, EXP_WIDE, LN_2_HEAD, LN_2_TAIL};
use crate::{DeviceType, gpu_hd};

/// Beyond this magnitude `eˣ` and `2ˣ` are zero or infinite in `f32`, and still normal in `f64`.
pub const SATURATION_F32: f64 = 160.0;
/// Beyond this magnitude `eˣ` and `2ˣ` are zero or infinite in `f64`.
pub const SATURATION_F64: f64 = 1100.0;

/// `scale × (1 + excess)`.
#[derive(Clone, Copy, DeviceType)]
pub struct PlainExponential {
    scale: f64,
    excess: f64,
}

#[gpu_hd]
impl PlainExponential {
    /// `eˣ`, or a stand-in that rounds to the same `f32`.
    pub fn of(x: f64) -> PlainExponential {
        let x = limited(x, -SATURATION_F32, SATURATION_F32);
        let doublings = Nearest::to(x * LOG2_E);
        PlainExponential::reduced(
            doublings,
            (x - doublings.value * LN_2_HEAD) - doublings.value * LN_2_TAIL,
        )
    }

    /// `2^doublings × eʳ`.
    pub fn reduced(doublings: Nearest, r: f64) -> PlainExponential {
        PlainExponential {
            scale: doublings.as_power_of_two(),
            excess: r + r * r * polynomial(r, &EXP_PLAIN),
        }
    }

    /// The exponential.
    pub fn value(self) -> f64 {
        self.scale * (1.0 + self.excess)
    }

    /// The exponential minus one.
    pub fn minus_one(self) -> f64 {
        self.scale * self.excess + (self.scale - 1.0)
    }
}

/// `e^(high + low)`, for a small `low`. It takes half the work of a [`WideExponential`].
#[gpu_hd]
pub fn rounded_exponential(high: f64, low: f64) -> f64 {
    let x = limited(high, -SATURATION_F64, SATURATION_F64);
    let doublings = Nearest::to_product(x, LOG2_E);
    let less = -doublings.value;
    rounded_from_reduced(doublings, less.mul_add(LN_2_HEAD, x), less.mul_add(LN_2_TAIL, low))
}

/// `2^doublings × e^(high + low)`. Only the terms from the square on are rounded before the end.
#[gpu_hd]
pub fn rounded_from_reduced(doublings: Nearest, high: f64, low: f64) -> f64 {
    let (r, head) = (high + low, Wide::ordered_sum_of(1.0, high));
    let rest = (r * r).mul_add(fused_polynomial(r, &EXP_ROUNDED), head.low + low);
    doublings.scale(head.high + rest)
}

/// `2^exponent × (1 + excess)`.
#[derive(Clone, Copy, DeviceType)]
pub struct WideExponential {
    /// At most 1600 in magnitude.
    pub exponent: i32,
    /// Between −0.3 and 0.42.
    pub excess: Wide,
}

#[gpu_hd]
impl WideExponential {
    /// `e^(high + low)`, or a stand-in that rounds to the same `f64`.
    pub fn of(high: f64, low: f64) -> WideExponential {
        let x = limited(high, -SATURATION_F64, SATURATION_F64);
        let doublings = Nearest::to(x * LOG2_E);
        let r = Wide::sum_of(x - doublings.value * LN_2_HEAD, low - doublings.value * LN_2_TAIL);
        // The terms r + r²/2 are carried exactly; the rest is under 2% of the excess.
        let half_square = Wide::product_of(0.5 * r.high, r.high);
        let head = Wide::ordered_sum_of(r.high, half_square.high);
        let rest = r.high * r.high * r.high * fused_polynomial(r.high, &EXP_WIDE);
        let leftovers = head.low + half_square.low + r.low * (1.0 + head.high);
        // The bits of a NaN must not reach the exponent: they could overflow sums that it is part
        // of.
        let exponent = if r.high.is_nan() { 0 } else { doublings.bits as i32 };
        WideExponential { exponent, excess: Wide::ordered_sum_of(head.high, rest + leftovers) }
    }

    /// `1 + excess`.
    pub fn significand(self) -> Wide {
        self.excess.plus(1.0)
    }
}
