//! Sine and cosine of an `f64`, from `x = k π/2 + r` with `k` an integer and `|r| ≤ π/4`.
//!
//! No `f64` is nearer than 2⁻⁶¹ to a multiple of `π/2`, so both reductions keep about 125 bits
//! after the point.

use core::f64::consts::FRAC_2_PI;

use super::representation::{FRACTION_BITS, FRACTION_MASK, Nearest, negated_if_odd, power_of_two};
use super::series::fused_polynomial;
use super::wide::Wide;
use crate::exact::raw_bits_f64;
use crate::math::coefficients::{
    COS_WIDE, HALF_PI, HALF_PI_THIRD_PART, SIN_WIDE, SIXTH, TWO_OVER_PI_WORDS,
};
use crate::{DeviceType, gpu_d, gpu_hd};

/// From here on, `k` from one rounded product could be off by enough to leave the polynomials'
/// interval.
const HUGE: f64 = (1u64 << 30) as f64;
/// The bits of a `u64` that an `f64` has no room for.
const SURPLUS_BITS: u32 = u64::BITS - f64::MANTISSA_DIGITS;

/// An angle of `count × π/2 + remainder`.
#[derive(Clone, Copy, DeviceType)]
pub struct Quadrant {
    /// Only the last two bits mean anything.
    count: u64,
    /// Its `high` need not be the nearest `f64`.
    remainder: Wide,
}

#[gpu_hd]
impl Quadrant {
    /// Reduces an angle that is not negative. Infinity becomes NaN.
    pub fn of(magnitude: f64) -> Quadrant {
        if (magnitude >= HUGE) & (magnitude != f64::INFINITY) {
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
        let r = Wide::ordered_sum_of(self.remainder.high, self.remainder.low);
        let (sine, cosine) = (sin_wide(r), cos_wide(r));
        let (numerator, denominator) =
            if self.count & 1 == 0 { (sine, cosine) } else { (-cosine, sine) };
        (numerator / denominator).high
    }

    fn sine_after(self, quarter_turns: u64) -> f64 {
        let count = self.count.wrapping_add(quarter_turns);
        let Wide { high: r, low } = self.remainder;
        let (square, less_half) = (r * r, -0.5 * r);
        // 1 − r²/2, and what its rounding left over.
        let head = less_half.mul_add(r, 1.0);
        let value = if count & 1 == 0 {
            let series = square.mul_add(fused_polynomial(square, &SIN_WIDE), -SIXTH.high);
            r + (r * square).mul_add(series, low * head)
        } else {
            let leftovers = (-r).mul_add(low, less_half.mul_add(r, 1.0 - head));
            head + (square * square).mul_add(fused_polynomial(square, &COS_WIDE), leftovers)
        };
        negated_if_odd(count >> 1, value)
    }
}

#[gpu_hd]
fn sin_wide(r: Wide) -> Wide {
    let square = r * r;
    r + r * square * (-SIXTH).plus(square.high * fused_polynomial(square.high, &SIN_WIDE))
}

#[gpu_hd]
fn cos_wide(r: Wide) -> Wide {
    let square = r * r;
    (square * Wide::ordered_sum_of(-0.5, square.high * fused_polynomial(square.high, &COS_WIDE)))
        .plus(1.0)
}

/// Cody and Waite's reduction: subtracts `k π/2` in three parts, the first two without error.
#[gpu_hd]
fn reduce_moderate(x: f64) -> Quadrant {
    let count = Nearest::to_product(x, FRAC_2_PI);
    let second = Wide::product_of(-count.value, HALF_PI.low);
    let sum = Wide::ordered_sum_of((-count.value).mul_add(HALF_PI.high, x), second.high);
    let low = sum.low + (-count.value).mul_add(HALF_PI_THIRD_PART, second.low);
    Quadrant { count: count.bits, remainder: Wide { high: sum.high, low } }
}

/// Payne and Hanek's reduction: multiplies by the 192 bits of `2/π` that decide `x × 2/π` modulo 4.
///
/// A processor's vector code runs it for every lane, so it has no branch and no look-up.
#[gpu_d(inline(never))]
fn reduce_huge(x: f64) -> Quadrant {
    let bits = raw_bits_f64(x);
    let significand = bits & FRACTION_MASK | 1u64 << FRACTION_BITS;
    let [first, second, third] = digits_from(
        (bits >> FRACTION_BITS).wrapping_sub(const { HUGE.to_bits() >> FRACTION_BITS }),
    );

    // This has two bits before the point. Reading the others as a signed number rounds the count to
    // nearest. The later products add less than 2⁻⁹.
    let turns = significand.wrapping_mul(first);
    let fraction = turns << 2 ^ 1 << 63;
    let leading = leading_bits(fraction, SURPLUS_BITS as i32) - power_of_two(63);
    let trailing = scaled(fraction & ((1 << SURPLUS_BITS) - 1), 0);

    // All in units of 2⁻⁶⁴. Each first operand is a multiple of the last place of the second.
    let factor = f64::from_bits(bits & FRACTION_MASK | raw_bits_f64(power_of_two(52)));
    let product = Wide::product_of(factor, leading_bits(second, -51));
    let coarse = Wide::ordered_sum_of(leading, product.high);
    let middle = Wide::sum_of(coarse.high, trailing);
    let fine = Wide::ordered_sum_of(middle.high, product.low);
    let next = leading_bits(second << 53 | third >> SURPLUS_BITS, -104);
    let high = factor.mul_add(next, fine.high);
    let leftovers = (coarse.low + middle.low) + (fine.low + factor.mul_add(next, fine.high - high));
    let low = factor.mul_add(scaled(third << 42 >> 12, -156), leftovers);

    let unit =
        Wide { high: HALF_PI.high * power_of_two(-64), low: HALF_PI.low * power_of_two(-64) };
    let angle = Wide::product_of(high, unit.high);
    let low = low.mul_add(unit.high, high.mul_add(unit.low, angle.low));
    Quadrant { count: ((turns >> 61) + 1) >> 1, remainder: Wide { high: angle.high, low } }
}

/// `integer × 2^weight`, for one below 2⁵². AVX2 cannot convert vectors of 64-bit integers.
#[gpu_hd]
fn scaled(integer: u64, weight: i32) -> f64 {
    let lead = power_of_two(weight + 52);
    f64::from_bits(raw_bits_f64(lead) | integer) - lead
}

/// The same for the upper 53 bits of a word.
#[gpu_hd]
fn leading_bits(word: u64, weight: i32) -> f64 {
    scaled(word >> 63, weight + 52) + scaled(word >> SURPLUS_BITS & FRACTION_MASK, weight)
}

/// The three words of `2/π` that start at a bit of the table, which is below 1,024.
#[gpu_hd]
fn digits_from(position: u64) -> [u64; 3] {
    let words: [u64; 11] = skip(&TWO_OVER_PI_WORDS, position & 512 != 0);
    let words: [u64; 7] = skip(&words, position & 256 != 0);
    let words: [u64; 5] = skip(&words, position & 128 != 0);
    let words: [u64; 4] = skip(&words, position & 64 != 0);
    let shift = position % 64;
    let window = |at: usize| words[at] << shift | (words[at + 1] >> 1) >> (63 - shift);
    [window(0), window(1), window(2)]
}

/// The first of some words, or the last.
#[gpu_hd]
fn skip<const N: usize, const KEPT: usize>(words: &[u64; N], is_last: bool) -> [u64; KEPT] {
    let mut kept = [0; KEPT];
    for at in 0..KEPT {
        let (early, late) = (words[at], words[at + N - KEPT]);
        kept[at] = if is_last { late } else { early };
    }
    kept
}
