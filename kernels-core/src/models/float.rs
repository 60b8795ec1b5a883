//! The float methods whose results IEEE 754 fixes.

use super::device::Device;
use super::number::Floating;
use super::select::Float;
use crate::exact;
use core::cmp::Ordering;
use isokern_macros::{by_path, model};

#[by_path(FloatPaths)]
#[model(of = T)]
impl<T: Floating> Float<T> {
    #[builtin(Numeric(Numeric::Unary(UnaryOp::Abs)))]
    pub fn abs(self) -> T {}

    #[builtin(Numeric(Numeric::Unary(UnaryOp::Sqrt)))]
    pub fn sqrt(self) -> T {}

    #[builtin(Numeric(Numeric::Unary(UnaryOp::Floor)))]
    pub fn floor(self) -> T {}

    #[builtin(Numeric(Numeric::Unary(UnaryOp::Ceil)))]
    pub fn ceil(self) -> T {}

    #[builtin(Numeric(Numeric::Unary(UnaryOp::Trunc)))]
    pub fn trunc(self) -> T {}

    #[builtin(Numeric(Numeric::Unary(UnaryOp::RoundTiesEven)))]
    pub fn round_ties_even(self) -> T {}

    #[builtin(Numeric(Numeric::MulAdd))]
    pub fn mul_add(self, a: T, b: T) -> T {}

    pub fn round(self) -> T {
        // Adding a whole half would carry the float just below a half up to one.
        (self + T::JUST_BELOW_HALF.copysign(self)).trunc()
    }

    pub fn fract(self) -> T {
        self - self.trunc()
    }

    pub fn recip(self) -> T {
        T::ONE / self
    }

    pub fn signum(self) -> T {
        if self.is_nan() { self } else { T::ONE.copysign(self) }
    }

    pub fn to_degrees(self) -> T {
        self * T::DEGREES_PER_RADIAN
    }

    pub fn to_radians(self) -> T {
        self * T::RADIANS_PER_DEGREE
    }

    pub fn div_euclid(self, rhs: T) -> T {
        let quotient = (self / rhs).trunc();
        if self % rhs < T::ZERO {
            return if rhs > T::ZERO { quotient - T::ONE } else { quotient + T::ONE };
        }
        quotient
    }

    pub fn rem_euclid(self, rhs: T) -> T {
        let remainder = self % rhs;
        if remainder < T::ZERO { remainder + rhs.abs() } else { remainder }
    }

    pub fn clamp(self, min: T, max: T) -> T {
        assert!(min <= max, "min > max, or either was NaN");
        let raised = if self < min { min } else { self };
        if raised > max { max } else { raised }
    }

    pub fn midpoint(self, other: T) -> T {
        let limit = T::MAX * T::HALF;
        let sum_fits = self.abs() <= limit && other.abs() <= limit;
        if sum_fits { (self + other) * T::HALF } else { self * T::HALF + other * T::HALF }
    }

    pub fn next_up(self) -> T {
        if self.is_nan() || self == T::INFINITY {
            return self;
        }
        let word: T::Word = Device::bitcast(if self == T::ZERO { T::ZERO } else { self });
        let one: T::Word = Device::cast(1u32);
        Device::bitcast(if self < T::ZERO { word - one } else { word + one })
    }

    pub fn next_down(self) -> T {
        -(-self).next_up()
    }

    pub fn is_nan(self) -> bool {
        self != self
    }

    pub fn is_infinite(self) -> bool {
        self.abs() == T::INFINITY
    }

    pub fn is_finite(self) -> bool {
        self.abs() < T::INFINITY
    }

    pub fn is_normal(self) -> bool {
        self.abs() >= T::MIN_POSITIVE && self.is_finite()
    }

    pub fn is_subnormal(self) -> bool {
        self.abs() < T::MIN_POSITIVE && self != T::ZERO
    }

    pub fn min(self, other: T) -> T {
        exact::min(self, other)
    }

    pub fn max(self, other: T) -> T {
        exact::max(self, other)
    }

    pub fn copysign(self, sign: T) -> T {
        exact::copysign(self, sign)
    }

    pub fn total_cmp(&self, other: &T) -> Ordering {
        exact::total_cmp(self, other)
    }

    pub fn is_sign_negative(self) -> bool {
        exact::is_sign_negative(self)
    }

    pub fn is_sign_positive(self) -> bool {
        exact::is_sign_positive(self)
    }

    pub fn to_bits(self) -> T::Bits {
        exact::to_bits(self)
    }

    pub fn to_le_bytes(self) -> T::Bytes {
        exact::to_le_bytes(self)
    }

    pub fn to_be_bytes(self) -> T::Bytes {
        exact::to_be_bytes(self)
    }

    pub fn to_ne_bytes(self) -> T::Bytes {
        exact::to_ne_bytes(self)
    }
}
