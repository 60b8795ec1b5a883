use crate::{DeviceType, gpu_hd};
use core::cmp::Ordering;
use core::fmt;

const SIGN: u16 = 0x8000;
const INFINITY: u16 = 0x7C00;
const NAN: u16 = 0x7E00;
/// The bits of an `f32`'s fraction that an `F16` lacks.
const DROPPED: u32 = f32::MANTISSA_DIGITS - 11;
/// The difference of the two biases, at the place of an `f32`'s exponent.
const REBIAS: u32 = (127 - 15) << (f32::MANTISSA_DIGITS - 1);
const LEAST_NORMAL: f32 = 1.0 / 16384.0;
const LEAST_SUBNORMAL: f32 = LEAST_NORMAL / 1024.0;

/// An IEEE 754 float of 16 bits, for storage. Compute with its [`to_f32`](Self::to_f32).
///
/// ```
/// use isokern_core::math::F16;
///
/// assert_eq!(F16::from_f32(0.1).to_f32(), 0.099975586);
/// assert_eq!(F16::from_f32(65520.0).to_f32(), f32::INFINITY);
/// ```
#[derive(Clone, Copy, Default, DeviceType)]
#[repr(transparent)]
pub struct F16(u16);

#[gpu_hd]
impl F16 {
    /// The nearest value, or the even one of two. Every NaN gives the bits `0x7E00`.
    pub fn from_f32(x: f32) -> Self {
        if x.is_nan() {
            return Self(NAN);
        }
        let magnitude = if x.abs() < LEAST_NORMAL {
            // The last place of a half is the least subnormal, so this sum does the rounding.
            (x.abs() + 0.5).to_bits() - 0.5f32.to_bits()
        } else {
            let bits = x.abs().to_bits() - REBIAS;
            let rounded = (bits + (1 << (DROPPED - 1)) - 1 + (bits >> DROPPED & 1)) >> DROPPED;
            rounded.min(u32::from(INFINITY))
        };
        Self(magnitude as u16 | if x.is_sign_negative() { SIGN } else { 0 })
    }

    /// Converts exactly.
    pub fn to_f32(self) -> f32 {
        let bits = self.0 & !SIGN;
        let magnitude = match bits {
            0..1024 => f32::from(bits) * LEAST_SUBNORMAL,
            1024..INFINITY => f32::from_bits((u32::from(bits) << DROPPED) + REBIAS),
            INFINITY => f32::INFINITY,
            _ => return f32::NAN,
        };
        if self.0 & SIGN == 0 { magnitude } else { -magnitude }
    }

    /// The value with this encoding.
    pub fn from_bits(bits: u16) -> Self {
        Self(bits)
    }

    /// The encoding.
    pub fn to_bits(self) -> u16 {
        self.0
    }
}

#[gpu_hd]
impl From<F16> for f32 {
    fn from(value: F16) -> f32 {
        value.to_f32()
    }
}

#[gpu_hd]
impl PartialEq for F16 {
    fn eq(&self, other: &Self) -> bool {
        self.to_f32() == other.to_f32()
    }
}

#[gpu_hd]
impl PartialOrd for F16 {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.to_f32().partial_cmp(&other.to_f32())
    }
}

impl fmt::Debug for F16 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.to_f32(), f)
    }
}

impl fmt::Display for F16 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.to_f32(), f)
    }
}
