//! Item kernels that compute a list of expressions. Each gives an array named after its text.

use super::inputs;
use crate::suite::Case;
use isokern::math;
use isokern::prelude::*;
use isokern_pipelines::arrays::{Arrays, Element};

macro_rules! probes {
    ($($name:ident($a:ident, $b:ident: $In:ident from $inputs:ident) -> $Out:ident {
        $($expression:expr,)*
    })*) => {
        $(
            #[kernel]
            fn $name(_: Item, results: &mut [$Out; [$(stringify!($expression)),*].len()], operands: &[$In; 2]) {
                let ($a, $b) = (operands[0], operands[1]);
                *results = [$($expression),*];
            }
        )*

        pub(super) fn cases() -> Vec<Case> {
            vec![$(Case::new(concat!("probe ", stringify!($name)).to_owned(), |device| {
                let operands = device.upload(&inputs::$inputs())?;
                let mut results = device.zeroed(operands.len())?;
                device.launch::<$name>(operands.len(), (results.view_mut(), operands.view()))?;
                Ok(by_column([$(stringify!($expression)),*], &results.to_vec()?))
            })),*]
        }
    };
}

fn by_column<T: Element, const N: usize>(names: [&str; N], rows: &[[T; N]]) -> Arrays {
    let column = |index: usize| rows.iter().map(|row| row[index]).collect::<Vec<_>>();
    (0..N).fold(Arrays::new(), |all, index| all.with(&format!("({})", names[index]), column(index)))
}

/// Both widths get the same expressions.
macro_rules! all_probes {
    ($a:ident, $b:ident; arithmetic $arithmetic:tt casts $casts:tt math $math:tt integers $integers:tt) => {
        probes! {
            arithmetic_f32($a, $b: f32 from singles) -> f32 $arithmetic
            arithmetic_f64($a, $b: f64 from doubles) -> f64 $arithmetic
            casts_f32($a, $b: f32 from singles) -> u64 $casts
            casts_f64($a, $b: f64 from doubles) -> u64 $casts
            math_f32($a, $b: f32 from singles) -> f32 $math
            math_f64($a, $b: f64 from doubles) -> f64 $math
            integers($a, $b: u64 from integers) -> u64 $integers
        }
    };
}

all_probes! {
    a, b;
    arithmetic {
        a + b, a * b, a / b, a % b, a * a - b, a.mul_add(a, -b), a.sqrt(),
        a.min(b), a.max(b), a.copysign(b), a.abs(),
        a.floor(), a.ceil(), a.trunc(), a.round(), a.round_ties_even(),
    }
    casts {
        a as u8 as u64, a as i16 as u64, a as u32 as u64, a as i32 as u64, a as u64, a as i64 as u64,
        (a < b) as u64, (a != b) as u64, (a / b).is_sign_negative() as u64,
    }
    math {
        math::exp(a), math::exp2(a), math::expm1(a), math::pow(a, b),
        math::ln(a), math::log2(a), math::log10(a), math::ln_1p(a),
        math::sin(a), math::cos(a), math::tan(a),
        math::asin(a), math::acos(a), math::atan(a), math::atan2(a, b),
        math::sinh(a), math::cosh(a), math::tanh(a), math::asinh(a), math::erf(a),
        math::inverse_sqrt(a), math::cbrt(a), math::hypot(a, b),
    }
    integers {
        ((a as u8).wrapping_add(b as u8) >> 1) as u64,
        (a as u16).wrapping_mul(b as u16) as u64,
        (a as i32).wrapping_mul(b as i32) as u64,
        (a as i32).wrapping_shl(b as u32) as u64,
        (a as i8).wrapping_shr(b as u32) as u64,
        (a as i32).checked_div(b as i32).unwrap_or(0) as u64,
        (a as i64).saturating_sub(b as i64) as u64,
        a.checked_rem(b).unwrap_or(0),
        a.checked_mul(b).unwrap_or(0),
        a.rotate_left(b as u32),
        a.leading_zeros() as u64,
        a.count_ones() as u64,
        (a as f32).to_bits() as u64,
        (a as i64 as f32).to_bits() as u64,
    }
}
