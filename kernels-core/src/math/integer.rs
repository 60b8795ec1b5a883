//! Products with integers.

use super::Real;
use crate::gpu_hd;

/// `x` to an integer power, by squaring. Each product rounds, so the error grows with the exponent,
/// unlike that of [`pow`](super::pow). A negative power is the reciprocal of the positive one.
#[gpu_hd]
pub fn powi<T: Real>(x: T, exponent: i32) -> T {
    let (mut power, mut square, mut bits) = (T::ONE, x, exponent.unsigned_abs());
    while bits > 0 {
        if bits & 1 == 1 {
            power *= square;
        }
        (square, bits) = (square * square, bits >> 1);
    }
    if exponent < 0 { T::ONE / power } else { power }
}

/// The upper 64 bits of the 128-bit product.
#[gpu_hd]
pub fn mul_high(a: u64, b: u64) -> u64 {
    const LOW: u64 = u32::MAX as u64;
    let middle =
        (a >> 32).wrapping_mul(b & LOW).wrapping_add((a & LOW).wrapping_mul(b & LOW) >> 32);
    let other = (a & LOW).wrapping_mul(b >> 32).wrapping_add(middle & LOW);
    (a >> 32).wrapping_mul(b >> 32).wrapping_add(middle >> 32).wrapping_add(other >> 32)
}
