//! The two floating-point formats.

use std::fmt;

use super::catalogue::Function;
use crate::big::Big;

/// A floating-point format. Values of either are carried as `f64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    /// Single precision.
    F32,
    /// Double precision.
    F64,
}

impl fmt::Display for Width {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.choose("f32", "f64"))
    }
}

impl Width {
    /// The arguments that `function` takes from `input`, in the fewest digits that identify them.
    pub fn arguments(self, function: &Function, input: [f64; 2]) -> String {
        let [first, second] =
            input.map(|x| self.choose(format!("{:?}", x as f32), format!("{x:?}")));
        if function.is_unary() { first } else { format!("{first}, {second}") }
    }

    pub(super) fn digits(self) -> i32 {
        self.choose(f32::MANTISSA_DIGITS, f64::MANTISSA_DIGITS) as i32
    }

    /// Normal values are at least `2^(min_exponent − 1)`.
    pub(super) fn min_exponent(self) -> i32 {
        self.choose(f32::MIN_EXP, f64::MIN_EXP)
    }

    /// Finite values are below `2^max_exponent`.
    pub(super) fn max_exponent(self) -> i32 {
        self.choose(f32::MAX_EXP, f64::MAX_EXP)
    }

    pub(super) fn largest(self) -> f64 {
        self.choose(f32::MAX.into(), f64::MAX)
    }

    pub(super) fn round(self, x: f64) -> f64 {
        self.choose((x as f32).into(), x)
    }

    pub(super) fn round_big(self, x: &Big) -> f64 {
        match self {
            Width::F32 => x.to_f32().into(),
            Width::F64 => x.to_f64(),
        }
    }

    /// The value with the leading bits of `bits`.
    pub(super) fn with_bits(self, bits: u64) -> f64 {
        self.choose(f32::from_bits((bits >> 32) as u32).into(), f64::from_bits(bits))
    }

    /// The value `steps` places further from zero than `x`.
    pub(super) fn neighbour(self, x: f64, steps: i32) -> f64 {
        let single = f32::from_bits((x as f32).to_bits().wrapping_add_signed(steps));
        self.choose(single.into(), f64::from_bits(x.to_bits().wrapping_add_signed(steps.into())))
    }

    fn choose<T>(self, single: T, double: T) -> T {
        match self {
            Width::F32 => single,
            Width::F64 => double,
        }
    }
}
