//! Numbers of any precision, with operators.

use std::ffi::c_long;
use std::ops::{Add, Div, Mul, Sub};
use std::ptr;

use crate::mpfr::{Binary, Mpfr, Raw, TO_NEAREST, Unary};

/// A precision, from which numbers are made.
#[derive(Clone, Copy)]
pub(crate) struct Precision {
    pub mpfr: &'static Mpfr,
    pub bits: u32,
}

impl Precision {
    pub fn number(self, value: f64) -> Big {
        let mut number = self.nan();
        // SAFETY: the number is initialised.
        unsafe { (self.mpfr.set_f64)(&mut number.raw, value, TO_NEAREST) };
        number
    }

    pub fn pi(self) -> Big {
        self.number(-1.0).apply("acos")
    }

    fn nan(self) -> Big {
        let mut raw = Raw { precision: 0, sign: 0, exponent: 0, limbs: ptr::null_mut() };
        // SAFETY: this is what initialises a number; its limbs are on the heap, so it may move
        // afterwards.
        unsafe { (self.mpfr.init)(&mut raw, self.bits as c_long) };
        Big { raw, precision: self }
    }
}

/// An initialised MPFR number. Results are rounded to nearest, at the precision of the first
/// operand.
pub(crate) struct Big {
    raw: Raw,
    precision: Precision,
}

impl Big {
    /// `mpfr_NAME(self)`.
    pub fn apply(&self, name: &str) -> Big {
        self.unary(self.precision.mpfr.unary(name))
    }

    pub fn unary(&self, function: Unary) -> Big {
        self.unary_at(function, self.precision)
    }

    pub fn binary(&self, function: Binary, other: &Big) -> Big {
        let mut result = self.precision.nan();
        // SAFETY: all three numbers are initialised.
        unsafe { function(&mut result.raw, &self.raw, &other.raw, TO_NEAREST) };
        result
    }

    /// The nearest `f64` with at most this many significant bits.
    pub fn leading_bits(&self, bits: u32) -> f64 {
        self.unary_at(self.precision.mpfr.unary("set"), Precision { bits, ..self.precision })
            .to_f64()
    }

    pub fn times_power_of_two(&self, exponent: i32) -> Big {
        let mut result = self.precision.nan();
        // SAFETY: both numbers are initialised.
        unsafe {
            (self.precision.mpfr.scale)(&mut result.raw, &self.raw, exponent.into(), TO_NEAREST)
        };
        result
    }

    /// The `e` with `2^(e−1) ≤ |self| < 2^e`; very negative for zero.
    pub fn exponent(&self) -> i32 {
        self.raw.exponent.clamp(i32::MIN.into(), i32::MAX.into()) as i32
    }

    pub fn to_f64(&self) -> f64 {
        // SAFETY: the number is initialised.
        unsafe { (self.precision.mpfr.get_f64)(&self.raw, TO_NEAREST) }
    }

    pub fn to_f32(&self) -> f32 {
        // SAFETY: the number is initialised.
        unsafe { (self.precision.mpfr.get_f32)(&self.raw, TO_NEAREST) }
    }

    fn unary_at(&self, function: Unary, precision: Precision) -> Big {
        let mut result = precision.nan();
        // SAFETY: both numbers are initialised.
        unsafe { function(&mut result.raw, &self.raw, TO_NEAREST) };
        result
    }
}

impl Drop for Big {
    fn drop(&mut self) {
        // SAFETY: the number is initialised, and is not used again.
        unsafe { (self.precision.mpfr.clear)(&mut self.raw) }
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator<&Big> for &Big {
            type Output = Big;

            fn $method(self, other: &Big) -> Big {
                self.binary(self.precision.mpfr.$method, other)
            }
        }

        impl $operator<&Big> for Big {
            type Output = Big;

            fn $method(self, other: &Big) -> Big {
                $operator::$method(&self, other)
            }
        }

        impl $operator<f64> for &Big {
            type Output = Big;

            fn $method(self, other: f64) -> Big {
                $operator::$method(self, &self.precision.number(other))
            }
        }

        impl $operator<f64> for Big {
            type Output = Big;

            fn $method(self, other: f64) -> Big {
                $operator::$method(&self, other)
            }
        }
    )*};
}

operators!(Add add, Sub sub, Mul mul, Div div);

/// The sum of `values`, rounded once to each width.
pub fn exact_sum(mpfr: &'static Mpfr, values: &[f64]) -> (f32, f64) {
    // From the least subnormal to the greatest finite value, and room for carries.
    let precision = Precision { mpfr, bits: 2200 };
    let numbers = values.iter().map(|&value| precision.number(value));
    let sum = numbers.reduce(|sum, number| sum.binary(mpfr.add, &number));
    sum.map_or((0.0, 0.0), |sum| (sum.to_f32(), sum.to_f64()))
}
