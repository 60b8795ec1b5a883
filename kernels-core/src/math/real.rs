//! The bound for code that works at either width.

use core::fmt::{Debug, Display};
use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use super::dispatch::Dispatch;
use crate::{Plain, gpu_hd};

/// `f32` or `f64`. No other type can implement it.
///
/// ```
/// use isokern_core::math::{self, Real};
/// use isokern_core::prelude::*;
///
/// #[gpu_hd]
/// fn gaussian<T: Real>(x: T) -> T {
///     math::exp(T::from_f64(-0.5) * x * x) * math::inverse_sqrt(T::PI + T::PI)
/// }
///
/// assert!((gaussian(1.0f32) as f64 - gaussian(1.0f64)).abs() < 1e-7);
/// ```
#[gpu_hd]
pub trait Real:
    Dispatch
    + Plain
    + Copy
    + Debug
    + Display
    + PartialOrd
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
    + DivAssign
{
    /// The unsigned integer of the same size.
    type Bits: Plain + Copy + Debug + Ord;

    /// 0.
    const ZERO: Self;
    /// 1.
    const ONE: Self;
    /// The value nearest to `π`.
    const PI: Self;
    /// The distance from 1 to the next greater value.
    const EPSILON: Self;
    /// The least positive normal value.
    const MIN_POSITIVE: Self;
    /// The greatest finite value.
    const MAX: Self;
    /// Positive infinity.
    const INFINITY: Self;
    /// Not a number.
    const NAN: Self;

    /// Converts exactly.
    fn from_f32(x: f32) -> Self;
    /// The nearest value.
    fn from_f64(x: f64) -> Self;
    /// The nearest value.
    fn from_i32(x: i32) -> Self;
    /// The value with this IEEE 754 encoding.
    fn from_bits(bits: Self::Bits) -> Self;
    /// The nearest `f32`.
    fn to_f32(self) -> f32;
    /// Converts exactly.
    fn to_f64(self) -> f64;
    /// The IEEE 754 encoding, the same for every NaN.
    fn to_bits(self) -> Self::Bits;
    /// Whether this is NaN.
    fn is_nan(self) -> bool;
    /// Whether this is neither NaN nor infinite.
    fn is_finite(self) -> bool;
}

macro_rules! real {
    ($float:ident, $bits:ident) => {
        #[gpu_hd]
        impl Real for $float {
            type Bits = $bits;

            const ZERO: $float = 0.0;
            const ONE: $float = 1.0;
            const PI: $float = core::$float::consts::PI;
            const EPSILON: $float = $float::EPSILON;
            const MIN_POSITIVE: $float = $float::MIN_POSITIVE;
            const MAX: $float = $float::MAX;
            const INFINITY: $float = $float::INFINITY;
            const NAN: $float = $float::NAN;

            fn from_f32(x: f32) -> $float {
                x as $float
            }
            fn from_f64(x: f64) -> $float {
                x as $float
            }
            fn from_i32(x: i32) -> $float {
                x as $float
            }
            fn from_bits(bits: $bits) -> $float {
                $float::from_bits(bits)
            }
            fn to_f32(self) -> f32 {
                self as f32
            }
            fn to_f64(self) -> f64 {
                self as f64
            }
            fn to_bits(self) -> $bits {
                $float::to_bits(self)
            }
            fn is_nan(self) -> bool {
                $float::is_nan(self)
            }
            fn is_finite(self) -> bool {
                $float::is_finite(self)
            }
        }
    };
}

real!(f32, u32);
real!(f64, u64);
