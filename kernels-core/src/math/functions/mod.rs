//! One function a file: its generic public form, then its two widths.

pub(super) mod acos;
pub(super) mod asin;
pub(super) mod asinh;
pub(super) mod atan;
pub(super) mod atan2;
pub(super) mod cbrt;
pub(super) mod cos;
pub(super) mod cosh;
pub(super) mod erf;
pub(super) mod exp;
pub(super) mod exp2;
pub(super) mod expm1;
pub(super) mod fmod;
pub(super) mod hypot;
pub(super) mod inverse_sqrt;
pub(super) mod ln;
pub(super) mod ln_1p;
pub(super) mod log10;
pub(super) mod log2;
pub(super) mod pow;
pub(super) mod sin;
pub(super) mod sin_cos;
pub(super) mod sinh;
pub(super) mod sqrt;
pub(super) mod tan;
pub(super) mod tanh;
