//! Sine and cosine of an `f64`, from `x = k π/2 + r` with `k` an integer and `|r| ≤ π/4`.
//!
//! No `f64` is nearer than 2⁻⁶¹ to a multiple of `π/2`, so both reductions keep about 125 bits
//! after the point.

use core::f64::consts::FRAC_2_PI;

use super::representation::{Nearest, Unpacked, negated_if_odd, power_of_two};
use super::series::polynomial;
use super::wide::Wide;
use crate::math::coefficients::{
    COS_WIDE, HALF_PI, HALF_PI_THIRD_PART, SIN_WIDE, SIXTH, TWO_OVER_PI_WORDS,
};
use crate::{DeviceType, gpu_hd};

/// From here on, `k` from one rounded product could be off by enough to leave the polynomials'
/// interval.
const HUGE: f64 = (1u64 << 30) as f64;
const LOW_HALF: u64 = u32::MAX as u64;

/// An angle of `count × π/2 + remainder`.
#[derive(Clone, Copy, DeviceType)]
pub struct Quadrant {
    /// Only the last two bits mean anything.
    count: u64,
    remainder: Wide,
}

#[gpu_hd]
impl Quadrant {
    /// Reduces an angle that is not negative. Infinity becomes NaN.
    pub fn of(magnitude: f64) -> Quadrant {
        if magnitude >= HUGE && magnitude.is_finite() {
            reduce_huge(magnitude)
        } else {
            reduce_moderate(magnitude)
        }
    }

    /// The sine of the angle.
    pub fn sine(self) -> f64 {
        self.sine_after(0)
    }

    /// The cosine of the angle.
    pub fn cosine(self) -> f64 {
        self.sine_after(1)
    }

    /// The tangent of the angle.
    pub fn tangent(self) -> f64 {
        let sine = sin_wide(self.remainder);
        let cosine = cos_wide(self.remainder);
        let (numerator, denominator) =
            if self.count & 1 == 0 { (sine, cosine) } else { (-cosine, sine) };
        (numerator / denominator).high
    }

    fn sine_after(self, quarter_turns: u64) -> f64 {
        let count = self.count.wrapping_add(quarter_turns);
        let value =
            if count & 1 == 0 { sin_wide(self.remainder) } else { cos_wide(self.remainder) };
        negated_if_odd(count >> 1, value.high)
    }
}

#[gpu_hd]
fn sin_wide(r: Wide) -> Wide {
    let square = r * r;
    r + r * square * (-SIXTH).plus(square.high * polynomial(square.high, &SIN_WIDE))
}

#[gpu_hd]
fn cos_wide(r: Wide) -> Wide {
    let square = r * r;
    (square * Wide::ordered_sum_of(-0.5, square.high * polynomial(square.high, &COS_WIDE)))
        .plus(1.0)
}

/// Cody and Waite's reduction: subtracts `k π/2` in three parts, the first two without error.
#[gpu_hd]
fn reduce_moderate(x: f64) -> Quadrant {
    let count = Nearest::to(x * FRAC_2_PI);
    let leading = (-count.value).mul_add(HALF_PI.high, x);
    let remainder = Wide::product_of(-count.value, HALF_PI.low)
        .plus(leading)
        .plus(-count.value * HALF_PI_THIRD_PART);
    Quadrant { count: count.bits, remainder }
}

/// Payne and Hanek's reduction: multiplies by the 192 bits of `2/π` that decide `x × 2/π` modulo 4.
#[gpu_hd]
#[inline(never)]
fn reduce_huge(x: f64) -> Quadrant {
    let x = Unpacked::new(x);
    // The table's bit at position p weighs 2^(63 − p), and the first product that matters weighs 2.
    let position = (x.exponent + 62) as usize;
    let middle = digits_from(position + 64);
    let (lower, carry) = x
        .significand
        .wrapping_mul(middle)
        .overflowing_add(high_product(x.significand, digits_from(position + 128)));
    let upper = x
        .significand
        .wrapping_mul(digits_from(position))
        .wrapping_add(high_product(x.significand, middle))
        .wrapping_add(carry as u64);

    // Reading the 126 bits after the point as a signed number rounds the count to nearest. They are
    // converted in three pieces of 42 bits, each exact in an `f64`.
    let first = ((upper << 2) as i64 >> 22) as f64 * power_of_two(-42);
    let second = (((upper << 44) >> 22) | (lower >> 42)) as f64 * power_of_two(-84);
    let third = ((lower << 22) >> 22) as f64 * power_of_two(-126);
    Quadrant {
        count: ((upper >> 61) + 1) >> 1,
        remainder: Wide::sum_of(first, second).plus(third) * HALF_PI,
    }
}

/// The 64 bits of `2/π` that start at `position` in the table.
#[gpu_hd]
fn digits_from(position: usize) -> u64 {
    let shift = (position % 64) as u32;
    (TWO_OVER_PI_WORDS[position / 64] << shift)
        | ((TWO_OVER_PI_WORDS[position / 64 + 1] >> 1) >> (63 - shift))
}

/// The upper half of the 128-bit product.
#[gpu_hd]
fn high_product(a: u64, b: u64) -> u64 {
    let inner = (a >> 32) * (b & LOW_HALF) + (((a & LOW_HALF) * (b & LOW_HALF)) >> 32);
    let outer = (a & LOW_HALF) * (b >> 32) + (inner & LOW_HALF);
    (a >> 32) * (b >> 32) + (inner >> 32) + (outer >> 32)
}
