//! Elementary functions that give the same bits on every backend.
//!
//! ```
//! use isokern_core::math;
//!
//! assert_eq!(math::exp2(10.0f32), 1024.0);
//! assert_eq!(math::hypot(3.0f64, 4.0), 5.0);
//! ```
//!
//! Every elementary function takes `f32` or `f64`, follows IEEE 754 for zeros, infinities and NaN, and is
//! within 1 ULP of the exact value over its whole domain. The `f32` functions compute in `f64`, and
//! all but `pow` and `atan2` are correctly rounded. They are built from IEEE 754 operations alone:
//! no vendor library is involved.

#[rustfmt::skip]
mod coefficients;
mod complex;
mod derived_operators;
mod dispatch;
mod format;
mod functions;
mod half;
mod integer;
mod linear;
mod operations;
mod real;
mod shared;

pub use complex::Complex;
#[doc(hidden)]
pub use format::Format;
pub use functions::{
    acos::acos, asin::asin, asinh::asinh, atan::atan, atan2::atan2, cbrt::cbrt, cos::cos,
    cosh::cosh, erf::erf, erfc::erfc, exp::exp, exp2::exp2, expm1::expm1, fmod::fmod, hypot::hypot,
    inverse_sqrt::inverse_sqrt, ln::ln, ln_1p::ln_1p, ln_gamma::ln_gamma, log2::log2, log10::log10,
    pow::pow, sin::sin, sin_cos::sin_cos, sinh::sinh, sqrt::sqrt, tan::tan, tanh::tanh,
};
pub use half::F16;
pub use integer::{mul_high, powi};
pub use linear::{
    AnySymmetric, Matrix, Symmetric, Symmetric2, Symmetric3, Symmetric4, Symmetric5, Symmetric6,
    Vector,
};
pub use operations::{
    abs, ceil, copysign, floor, max, min, mul_add, round, round_ties_even, to_bits, total_cmp,
    trunc,
};
pub use real::Real;
