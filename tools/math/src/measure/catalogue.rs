//! The functions that are measured, and what is known about each.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2, FRAC_PI_4, LN_2, PI, SQRT_2};

use isokern_core::math;

use super::width::Width;

/// A function of `isokern_core::math`.
pub struct Function {
    /// Its name there.
    pub name: &'static str,
    pub(crate) mpfr_name: &'static str,
    /// Up to which magnitude its behaviour is varied enough to deserve evenly spread samples.
    pub(super) span: f64,
    /// Magnitudes of the first argument at which the algorithm changes course or the function is
    /// delicate.
    pub(super) landmarks: &'static [f64],
    pub(super) shape: Shape,
}

pub(super) enum Shape {
    Unary {
        /// Maps a whole slice, so that a sweep runs as vector code.
        single: fn(&[f32], &mut [f32]),
        double: fn(f64) -> f64,
        /// An independent `f64` implementation, trusted to 44 bits wherever the `f32` result
        /// depends on them.
        filter: fn(f64) -> f64,
        symmetry: Symmetry,
    },
    Binary {
        single: fn(f32, f32) -> f32,
        double: fn(f64, f64) -> f64,
    },
}

/// How the exact value at `−x` follows from that at `x`.
#[derive(Clone, Copy)]
pub(super) enum Symmetry {
    Odd,
    Even,
    Neither,
}

impl Function {
    /// Looks a function up.
    pub fn named(name: &str) -> Option<&'static Function> {
        FUNCTIONS.iter().find(|function| function.name == name)
    }

    /// Whether the documentation promises the nearest value at this width. Otherwise it promises 1
    /// ULP.
    pub fn is_correctly_rounded(&self, width: Width) -> bool {
        ["sqrt", "fmod"].contains(&self.name)
            || (width == Width::F32 && !["pow", "atan2"].contains(&self.name))
    }

    /// Whether it takes one argument.
    pub fn is_unary(&self) -> bool {
        matches!(self.shape, Shape::Unary { .. })
    }
}

// SAFETY: these are the C library's signatures, and the functions accept every value.
unsafe extern "C" {
    safe fn asinh(x: f64) -> f64;
    safe fn erf(x: f64) -> f64;
    safe fn erfc(x: f64) -> f64;
    safe fn lgamma_r(x: f64, sign: &mut i32) -> f64;
}

/// Spares the C library its slow handling of domain errors.
fn unless_below(least: f64, x: f64, function: fn(f64) -> f64) -> f64 {
    if x < least { f64::NAN } else { function(x) }
}

/// Spares the C library its slow handling of overflow, which `f32` has reached long before.
fn tamed(x: f64) -> f64 {
    x.clamp(-200.0, 200.0)
}

macro_rules! unary {
    ($name:ident, $mpfr_name:literal, $symmetry:ident, $span:expr, $landmarks:expr, $filter:expr) => {
        Function {
            name: stringify!($name),
            mpfr_name: $mpfr_name,
            span: $span,
            landmarks: $landmarks,
            shape: Shape::Unary {
                single: |inputs, outputs| {
                    inputs.iter().zip(outputs).for_each(|(x, y)| *y = math::$name(*x))
                },
                double: math::$name,
                filter: $filter,
                symmetry: Symmetry::$symmetry,
            },
        }
    };
}

macro_rules! binary {
    ($name:ident) => {
        Function {
            name: stringify!($name),
            mpfr_name: stringify!($name),
            span: 4.0,
            landmarks: OCTAVE,
            shape: Shape::Binary { single: math::$name, double: math::$name },
        }
    };
}

const OCTAVE: &[f64] = &[1.0, FRAC_1_SQRT_2, SQRT_2, 2.0];
/// Changes of the reduction, and where `eˣ` and `eˣ/2` overflow, become subnormal and vanish, at
/// both widths.
const EXPONENTIAL: &[f64] = &[
    0.25 * LN_2,
    0.5 * LN_2,
    1.5 * LN_2,
    54.0 * LN_2,
    126.0 * LN_2,
    128.0 * LN_2,
    129.0 * LN_2,
    150.0 * LN_2,
    1022.0 * LN_2,
    1024.0 * LN_2,
    1025.0 * LN_2,
    1075.0 * LN_2,
];
const PERIODIC: &[f64] =
    &[FRAC_PI_4, FRAC_PI_2, 3.0 * FRAC_PI_4, PI, 2.0 * PI, (1u64 << 30) as f64];
/// Zeros of `ln |Γ|` at either sign, changes of the method, and where it overflows.
const GAMMA: &[f64] = &[
    1.0,
    2.0,
    2.4570247382208006,
    2.7476826467274127,
    3.14358088834998,
    3.955294284858598,
    8.0,
    12.0,
    16.0,
    20.0,
    2.5599833278516383e305,
];
const ARC: &[f64] = &[0.3826834323650898, FRAC_1_SQRT_2, 0.9238795325112867, 1.0];

/// Every function that rounds. `sin_cos` is left out because it equals `sin` and `cos`.
pub static FUNCTIONS: &[Function] = &[
    unary!(sqrt, "sqrt", Neither, 4.0, OCTAVE, f64::sqrt),
    unary!(inverse_sqrt, "rec_sqrt", Neither, 4.0, OCTAVE, |x| 1.0 / x.sqrt()),
    unary!(cbrt, "cbrt", Odd, 8.0, OCTAVE, f64::cbrt),
    binary!(hypot),
    unary!(exp, "exp", Neither, 750.0, EXPONENTIAL, |x| tamed(x).exp()),
    unary!(
        exp2,
        "exp2",
        Neither,
        1080.0,
        &[0.5, 126.0, 128.0, 150.0, 1022.0, 1024.0, 1075.0],
        |x| tamed(x).exp2()
    ),
    unary!(expm1, "expm1", Neither, 45.0, EXPONENTIAL, |x| tamed(x).exp_m1()),
    unary!(ln, "log", Neither, 4.0, OCTAVE, |x| unless_below(0.0, x, f64::ln)),
    unary!(log2, "log2", Neither, 4.0, OCTAVE, |x| unless_below(0.0, x, f64::log2)),
    unary!(log10, "log10", Neither, 12.0, OCTAVE, |x| unless_below(0.0, x, f64::log10)),
    unary!(ln_1p, "log1p", Neither, 2.0, &[1.0 - FRAC_1_SQRT_2, SQRT_2 - 1.0, 1.0], |x| {
        unless_below(-1.0, x, f64::ln_1p)
    }),
    binary!(pow),
    unary!(sin, "sin", Odd, 100.0, PERIODIC, f64::sin),
    unary!(cos, "cos", Even, 100.0, PERIODIC, f64::cos),
    unary!(tan, "tan", Odd, 100.0, PERIODIC, f64::tan),
    unary!(asin, "asin", Odd, 1.0, ARC, |x| if x.abs() > 1.0 { f64::NAN } else { x.asin() }),
    unary!(acos, "acos", Neither, 1.0, ARC, |x| if x.abs() > 1.0 { f64::NAN } else { x.acos() }),
    unary!(atan, "atan", Odd, 8.0, &[SQRT_2 - 1.0, 1.0, SQRT_2 + 1.0], f64::atan),
    binary!(atan2),
    unary!(sinh, "sinh", Odd, 45.0, EXPONENTIAL, |x| tamed(x).sinh()),
    unary!(cosh, "cosh", Even, 45.0, EXPONENTIAL, |x| tamed(x).cosh()),
    unary!(tanh, "tanh", Odd, 20.0, EXPONENTIAL, f64::tanh),
    unary!(asinh, "asinh", Odd, 8.0, &[0.5 * FRAC_1_SQRT_2, 1.0, 1.0 / f64::EPSILON], |x| asinh(x)),
    unary!(erf, "erf", Odd, 6.5, &[0.125, 0.375, 0.625, 0.875, 6.0], |x| erf(x)),
    unary!(erfc, "erfc", Neither, 28.0, &[0.125, 0.5, 1.0, 2.0, 6.0, 26.54, 27.2], |x| erfc(
        x.clamp(-12.0, 12.0)
    )),
    unary!(ln_gamma, "lgamma", Neither, 24.0, GAMMA, |x| lgamma_r(x, &mut 0)),
    binary!(fmod),
];
