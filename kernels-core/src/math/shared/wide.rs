//! Double-double arithmetic: about 104 bits from pairs of `f64`, after Dekker.
//!
//! Infinities turn into NaN here, so callers deal with them separately.

use core::ops::{Add, Div, Mul, Neg, Sub};

use super::representation::{EXPONENT_BIAS, power_of_two, times_power_of_two};
use crate::{DeviceType, gpu_hd};

/// The unevaluated sum `high + low`, of which `high` is the nearest `f64`.
#[derive(Clone, Copy, DeviceType)]
pub struct Wide {
    /// The value, rounded.
    pub high: f64,
    /// What that rounding left over.
    pub low: f64,
}

#[gpu_hd]
impl Wide {
    /// `x`, exactly.
    pub fn new(x: f64) -> Wide {
        Wide { high: x, low: 0.0 }
    }

    /// `a + b`, exactly.
    pub fn sum_of(a: f64, b: f64) -> Wide {
        let high = a + b;
        let from_b = high - a;
        Wide { high, low: (a - (high - from_b)) + (b - from_b) }
    }

    /// `larger + smaller`, exactly, in half the operations of [`Wide::sum_of`].
    pub fn ordered_sum_of(larger: f64, smaller: f64) -> Wide {
        let high = larger + smaller;
        Wide { high, low: smaller - (high - larger) }
    }

    /// `a × b`, exactly unless it underflows.
    pub fn product_of(a: f64, b: f64) -> Wide {
        let high = a * b;
        Wide { high, low: a.mul_add(b, -high) }
    }

    /// `self + x`.
    pub fn plus(self, x: f64) -> Wide {
        let sum = Wide::sum_of(self.high, x);
        Wide::ordered_sum_of(sum.high, sum.low + self.low)
    }

    /// `self × x`.
    pub fn times(self, x: f64) -> Wide {
        let product = Wide::product_of(self.high, x);
        Wide::ordered_sum_of(product.high, self.low.mul_add(x, product.low))
    }

    /// `high + low`, even if `high` is not the nearest `f64`.
    pub fn rounded(self) -> f64 {
        self.high + self.low
    }

    /// `self × other`, rounded. Neither `high` need be the nearest `f64`.
    pub fn rounded_product(self, other: Wide) -> f64 {
        self.high.mul_add(other.high, self.low.mul_add(other.high, self.high * other.low))
    }

    /// The square root, by one Newton step from that of `high`.
    pub fn root(self) -> Wide {
        let estimate = self.high.sqrt();
        let residual = (-estimate).mul_add(estimate, self.high) + self.low;
        Wide::ordered_sum_of(
            estimate,
            if estimate == 0.0 { 0.0 } else { residual / (estimate + estimate) },
        )
    }

    /// `self × 2^exponent` for a value that is not negative, rounded once even where the result is
    /// subnormal.
    pub fn rounded_after_scaling(self, exponent: i32) -> f64 {
        let scaled = times_power_of_two(self.high, exponent);
        if scaled <= f64::MIN_POSITIVE {
            // In units of the least normal value, subnormals are spaced as the values between 1 and
            // 2 are.
            let to_units = power_of_two(exponent + EXPONENT_BIAS - 1);
            let shifted = Wide { high: self.high * to_units, low: self.low * to_units }.plus(1.0);
            (shifted.high - 1.0) * f64::MIN_POSITIVE
        } else {
            scaled
        }
    }
}

#[gpu_hd]
impl Neg for Wide {
    type Output = Wide;

    fn neg(self) -> Wide {
        Wide { high: -self.high, low: -self.low }
    }
}

#[gpu_hd]
impl Add for Wide {
    type Output = Wide;

    fn add(self, other: Wide) -> Wide {
        let sum = Wide::sum_of(self.high, other.high);
        Wide::ordered_sum_of(sum.high, sum.low + (self.low + other.low))
    }
}

#[gpu_hd]
impl Sub for Wide {
    type Output = Wide;

    fn sub(self, other: Wide) -> Wide {
        self + -other
    }
}

#[gpu_hd]
impl Mul for Wide {
    type Output = Wide;

    fn mul(self, other: Wide) -> Wide {
        let product = Wide::product_of(self.high, other.high);
        Wide::ordered_sum_of(
            product.high,
            self.high.mul_add(other.low, self.low.mul_add(other.high, product.low)),
        )
    }
}

#[gpu_hd]
impl Div for Wide {
    type Output = Wide;

    fn div(self, divisor: Wide) -> Wide {
        let estimate = self.high / divisor.high;
        let residual =
            (-estimate).mul_add(divisor.high, self.high) + (self.low - estimate * divisor.low);
        Wide::ordered_sum_of(estimate, residual / divisor.high)
    }
}
