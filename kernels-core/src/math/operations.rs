//! Generic forms of the float methods that have one exact answer.

use core::cmp::Ordering;

use super::Real;
use crate::gpu_hd;

/// The magnitude.
#[gpu_hd]
pub fn abs<T: Real>(x: T) -> T {
    T::abs_of(x)
}

/// The greatest integer that is not above `x`.
#[gpu_hd]
pub fn floor<T: Real>(x: T) -> T {
    T::floor_of(x)
}

/// The least integer that is not below `x`.
#[gpu_hd]
pub fn ceil<T: Real>(x: T) -> T {
    T::ceil_of(x)
}

/// The integer part: `x` rounded towards zero.
#[gpu_hd]
pub fn trunc<T: Real>(x: T) -> T {
    T::trunc_of(x)
}

/// The nearest integer; halves go away from zero.
#[gpu_hd]
pub fn round<T: Real>(x: T) -> T {
    T::round_of(x)
}

/// The nearest integer; halves go to the even one.
#[gpu_hd]
pub fn round_ties_even<T: Real>(x: T) -> T {
    T::round_ties_even_of(x)
}

/// The lesser value. `-0.0` is less than `0.0`, and a single NaN is ignored.
#[gpu_hd]
pub fn min<T: Real>(a: T, b: T) -> T {
    T::min_of(a, b)
}

/// The greater value. `0.0` is greater than `-0.0`, and a single NaN is ignored.
#[gpu_hd]
pub fn max<T: Real>(a: T, b: T) -> T {
    T::max_of(a, b)
}

/// `magnitude` with the sign of `sign`. Every NaN counts as positive.
#[gpu_hd]
pub fn copysign<T: Real>(magnitude: T, sign: T) -> T {
    T::copysign_of(magnitude, sign)
}

/// `a × b + c`, rounded once. It is a library call on an x86-64 CPU without FMA.
#[gpu_hd]
pub fn mul_add<T: Real>(a: T, b: T, c: T) -> T {
    T::mul_add_of(a, b, c)
}

/// Orders all values: `-0.0` is below `0.0`, and all NaNs are equal and above infinity.
#[gpu_hd]
pub fn total_cmp<T: Real>(a: T, b: T) -> Ordering {
    T::total_cmp_of(a, b)
}

/// The IEEE 754 encoding, the same for every NaN: `0x7FC0_0000` or `0x7FF8_0000_0000_0000`.
#[gpu_hd]
pub fn to_bits<T: Real>(x: T) -> T::Bits {
    x.to_bits()
}
