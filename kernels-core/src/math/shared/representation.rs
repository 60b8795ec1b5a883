//! Signs, exponents and integer parts, taken from and put into the bits of a float.
//!
//! The bits of a NaN differ between devices. Callers use what these functions make of one only to
//! compute a value that is NaN anyway.

use crate::exact::{raw_bits_f32, raw_bits_f64};
use crate::{DeviceType, gpu_hd};

/// The number of stored bits in the significand of an `f64`.
pub const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
/// Selects the stored bits of the significand.
pub const FRACTION_MASK: u64 = (1 << FRACTION_BITS) - 1;
/// The exponent field of 1.0.
pub const EXPONENT_BIAS: i32 = f64::MAX_EXP - 1;
/// 2⁵², from where neighbouring `f64` values are one apart.
pub const UNIT_SPACING: f64 = (1u64 << FRACTION_BITS) as f64;
/// Adding this to a value below 2⁵¹ in magnitude rounds it to an integer, found in the low bits of
/// the sum.
pub const ROUNDER: f64 = 1.5 * UNIT_SPACING;
/// 2⁻²⁸. Below it `x + c x³` rounds to `x` for `|c| ≤ 1`, which settles the odd functions with
/// slope one.
pub const NEGLIGIBLE_CUBE: f64 = 1.0 / (1u64 << 28) as f64;

const ONE_BITS: u64 = 1f64.to_bits();
const SIGN_BIT_F32: u32 = 1 << 31;

/// An integer as a float and in two's complement, without a cast between the two.
#[derive(Clone, Copy, DeviceType)]
pub struct Nearest {
    /// The integer.
    pub value: f64,
    /// Its low 51 bits; the others mean nothing.
    pub bits: u64,
}

#[gpu_hd]
impl Nearest {
    /// The integer nearest to `x`, for `|x| < 2⁵¹`.
    pub fn to(x: f64) -> Nearest {
        let shifted = x + ROUNDER;
        Nearest { value: shifted - ROUNDER, bits: raw_bits_f64(shifted) }
    }

    /// The integer nearest to `a × b`, with the same limit.
    pub fn to_product(a: f64, b: f64) -> Nearest {
        let shifted = a.mul_add(b, ROUNDER);
        Nearest { value: shifted - ROUNDER, bits: raw_bits_f64(shifted) }
    }

    /// `x` times two to the power of this integer, which may be twice as large as an exponent.
    pub fn scale(self, x: f64) -> f64 {
        let half = Nearest { bits: self.bits >> 1, ..self };
        let rest = Nearest { bits: self.bits.wrapping_sub(half.bits), ..self };
        x * half.as_power_of_two() * rest.as_power_of_two()
    }

    /// Two to the power of this integer, which must be the exponent of a normal `f64`.
    pub fn as_power_of_two(self) -> f64 {
        f64::from_bits((self.bits << FRACTION_BITS).wrapping_add(ONE_BITS))
    }
}

/// A positive finite value as `significand × 2^exponent`.
#[derive(Clone, Copy, DeviceType)]
pub struct Unpacked {
    /// Below 2⁵³; at least 2⁵² unless the value is subnormal.
    pub significand: u64,
    /// The weight of the significand's last bit.
    pub exponent: i32,
}

#[gpu_hd]
impl Unpacked {
    /// Takes a positive finite value apart.
    pub fn new(x: f64) -> Unpacked {
        let bits = raw_bits_f64(x);
        let field = (bits >> FRACTION_BITS) as i32;
        let significand =
            if field == 0 { bits } else { (bits & FRACTION_MASK) | (1u64 << FRACTION_BITS) };
        Unpacked { significand, exponent: field.max(1) - EXPONENT_BIAS - FRACTION_BITS as i32 }
    }
}

/// `2^exponent`, with the exponent limited to those of normal values.
#[gpu_hd]
pub fn power_of_two(exponent: i32) -> f64 {
    let field = exponent.clamp(1 - EXPONENT_BIAS, EXPONENT_BIAS) + EXPONENT_BIAS;
    f64::from_bits((field as u64) << FRACTION_BITS)
}

/// `x × 2^exponent`, in two steps so that the factor itself may be out of range.
#[gpu_hd]
pub fn times_power_of_two(x: f64, exponent: i32) -> f64 {
    let half = exponent >> 1;
    x * power_of_two(half) * power_of_two(exponent - half)
}

/// An even exponent `e` such that `magnitude × 2⁻ᵉ` can be squared to 106 bits with no overflow or
/// underflow.
#[gpu_hd]
pub fn excess_exponent(magnitude: f64) -> i32 {
    if magnitude > power_of_two(400) {
        600
    } else if magnitude < power_of_two(-400) {
        -600
    } else {
        0
    }
}

/// `x` limited to `low..=high`. NaN stays NaN.
#[gpu_hd]
pub fn limited(x: f64, low: f64, high: f64) -> f64 {
    let raised = if x < low { low } else { x };
    if raised > high { high } else { raised }
}

/// Extends an odd function from `|x|` to `x`: negates `value` if the sign of `x` is set.
#[gpu_hd]
pub fn odd_f32(x: f32, value: f32) -> f32 {
    f32::from_bits(raw_bits_f32(value) ^ (raw_bits_f32(x) & SIGN_BIT_F32))
}

/// Extends an odd function from `|x|` to `x`: negates `value` if the sign of `x` is set.
#[gpu_hd]
pub fn odd_f64(x: f64, value: f64) -> f64 {
    negated_if_odd(raw_bits_f64(x) >> 63, value)
}

/// `(-1)^count × value`.
#[gpu_hd]
pub fn negated_if_odd(count: u64, value: f64) -> f64 {
    f64::from_bits(raw_bits_f64(value) ^ (count << 63))
}
