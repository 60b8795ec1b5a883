//! A function near one point. Its two leading terms carry nearly all of the value.

use super::series::fused_polynomial;
use super::wide::Wide;
use crate::{DeviceType, gpu_hd};

/// `f(centre + h) ≈ value + slope h + h² curve(h)`.
#[derive(Clone, Copy, DeviceType)]
pub struct Piece {
    /// The function at the centre.
    pub value: Wide,
    /// Its derivative there.
    pub slope: Wide,
    /// Coefficients in ascending order.
    pub curve: [f64; 12],
}

#[gpu_hd]
impl Piece {
    /// The slope from the centre to this offset from it.
    pub fn secant(&self, offset: f64) -> Wide {
        self.slope.plus(offset * fused_polynomial(offset, &self.curve))
    }

    /// The function at an offset from the centre.
    pub fn at(&self, offset: f64) -> Wide {
        self.value + self.secant(offset).times(offset)
    }
}
