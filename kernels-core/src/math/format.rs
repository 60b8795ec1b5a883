use super::Real;
use core::marker::PhantomData;

/// The fields of a float's IEEE 754 encoding.
#[doc(hidden)]
pub struct Format<T>(PhantomData<T>);

impl<T: Real> Format<T> {
    pub const BITS: u32 = 8 * size_of::<T>() as u32;
    /// With the bit that is not stored.
    pub const PRECISION: u32 =
        if Self::BITS == u32::BITS { f32::MANTISSA_DIGITS } else { f64::MANTISSA_DIGITS };
    /// The biased exponent of infinities and NaN.
    pub const TOP_EXPONENT: u32 = (1 << (Self::BITS - Self::PRECISION)) - 1;
    pub const INFINITY: u64 = (Self::TOP_EXPONENT as u64) << (Self::PRECISION - 1);
}
