//! The square root is an IEEE 754 operation: every backend is made to round it correctly.

use crate::gpu_hd;
use crate::math::Real;

/// The square root, correctly rounded. NaN below zero; `sqrt(-0.0)` is `-0.0`.
#[gpu_hd]
pub fn sqrt<T: Real>(x: T) -> T {
    T::sqrt_of(x)
}

#[gpu_hd]
pub fn sqrt_f32(x: f32) -> f32 {
    x.sqrt()
}

#[gpu_hd]
pub fn sqrt_f64(x: f64) -> f64 {
    x.sqrt()
}
