//! A square root and a division in the next wider arithmetic. In the same width their two roundings
//! would add up to more than one ULP, and the hardware estimates differ between vendors.

use crate::gpu_hd;
use crate::math::Real;
use crate::math::shared::representation::{excess_exponent, power_of_two};
use crate::math::shared::wide::Wide;

/// `1 / √x`. NaN below zero; an infinity of the same sign at zero.
#[gpu_hd]
pub fn inverse_sqrt<T: Real>(x: T) -> T {
    T::inverse_sqrt_of(x)
}

#[gpu_hd]
pub fn inverse_sqrt_f32(x: f32) -> f32 {
    (1.0 / (x as f64).sqrt()) as f32
}

#[gpu_hd]
pub fn inverse_sqrt_f64(x: f64) -> f64 {
    if x == 0.0 || x == f64::INFINITY {
        return 1.0 / x;
    }
    let excess = excess_exponent(x);
    (Wide::new(1.0) / Wide::new(x * power_of_two(-excess)).root()).high
        * power_of_two(-(excess >> 1))
}
