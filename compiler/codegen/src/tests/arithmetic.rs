//! The IR's operators, computed by Rust's own.

use crate::ir::{BinaryOp, Scalar, UnaryOp};

/// A scalar and its zero-extended bits.
pub type Number = (Scalar, u64);

trait Bits: Copy {
    const SCALAR: Scalar;
    fn of(bits: u64) -> Self;
    fn bits(self) -> u64;
    fn number(self) -> Number {
        (Self::SCALAR, self.bits() & Self::SCALAR.mask())
    }
}

macro_rules! bits {
    ($($ty:ty, $scalar:ident, |$b:ident| $of:expr, |$x:ident| $bits:expr;)*) => {$(
        impl Bits for $ty {
            const SCALAR: Scalar = Scalar::$scalar;
            fn of($b: u64) -> Self { $of }
            fn bits(self) -> u64 { let $x = self; $bits }
        }
    )*};
}

bits! {
    bool, Bool, |b| b != 0, |x| x.into();
    u8, U8, |b| b as u8, |x| x.into();
    u16, U16, |b| b as u16, |x| x.into();
    u32, U32, |b| b as u32, |x| x.into();
    u64, U64, |b| b, |x| x;
    i8, I8, |b| b as i8, |x| x as u64;
    i16, I16, |b| b as i16, |x| x as u64;
    i32, I32, |b| b as i32, |x| x as u64;
    i64, I64, |b| b as i64, |x| x as u64;
    f32, F32, |b| f32::from_bits(b as u32), |x| x.to_bits().into();
    f64, F64, |b| f64::from_bits(b), |x| x.to_bits();
}

/// Evaluates one of two expressions with `$T` as the scalar's Rust type. `bool` counts as `u8`.
macro_rules! with_type {
    ($scalar:expr, $T:ident, $integer:expr, $float:expr) => {
        with_type!(@arms $scalar, $T, Bool u8 $integer, U8 u8 $integer, U16 u16 $integer,
            U32 u32 $integer, U64 u64 $integer, I8 i8 $integer, I16 i16 $integer, I32 i32 $integer,
            I64 i64 $integer, F32 f32 $float, F64 f64 $float)
    };
    (@arms $scalar:expr, $T:ident, $($name:ident $ty:ident $body:expr),*) => {
        match $scalar { $(Scalar::$name => { type $T = $ty; $body })* }
    };
}

pub fn unary(op: UnaryOp, (scalar, bits): Number) -> Number {
    if scalar == Scalar::Bool {
        return (bits == 0).number();
    }
    with_type!(
        scalar,
        T,
        match op {
            UnaryOp::Negate => T::of(bits).wrapping_neg().number(),
            UnaryOp::Not => (!T::of(bits)).number(),
            UnaryOp::CountOnes => T::of(bits).count_ones().number(),
            UnaryOp::LeadingZeros => T::of(bits).leading_zeros().number(),
            _ => panic!("{op:?} on an integer"),
        },
        match op {
            UnaryOp::Negate => -T::of(bits),
            UnaryOp::Abs => T::of(bits).abs(),
            UnaryOp::Sqrt => T::of(bits).sqrt(),
            UnaryOp::Floor => T::of(bits).floor(),
            UnaryOp::Ceil => T::of(bits).ceil(),
            UnaryOp::Trunc => T::of(bits).trunc(),
            UnaryOp::RoundTiesEven => T::of(bits).round_ties_even(),
            _ => panic!("{op:?} on a float"),
        }
        .number()
    )
}

pub fn binary(op: BinaryOp, (scalar, left): Number, (_, right): Number) -> Number {
    fn compare<T: PartialOrd>(op: BinaryOp, a: T, b: T) -> bool {
        match op {
            BinaryOp::Equal => a == b,
            BinaryOp::NotEqual => a != b,
            BinaryOp::Less => a < b,
            BinaryOp::LessEqual => a <= b,
            BinaryOp::Greater => a > b,
            _ => a >= b,
        }
    }
    if op.is_comparison() {
        macro_rules! holds {
            () => {
                compare(op, T::of(left), T::of(right))
            };
        }
        return with_type!(scalar, T, holds!(), holds!()).number();
    }
    let (_, bits) = with_type!(
        scalar,
        T,
        match (op, T::of(left), T::of(right)) {
            (BinaryOp::Add, a, b) => a.wrapping_add(b),
            (BinaryOp::Subtract, a, b) => a.wrapping_sub(b),
            (BinaryOp::Multiply, a, b) => a.wrapping_mul(b),
            (BinaryOp::Divide, a, b) => a / b,
            (BinaryOp::Remainder, a, b) => a % b,
            (BinaryOp::And, a, b) => a & b,
            (BinaryOp::Or, a, b) => a | b,
            (BinaryOp::Xor, a, b) => a ^ b,
            (BinaryOp::ShiftLeft, a, _) => a.wrapping_shl(right as u32),
            (BinaryOp::ShiftRight, a, _) => a.wrapping_shr(right as u32),
            _ => T::of(((u128::from(left) * u128::from(right)) >> 64) as u64),
        }
        .number(),
        match (op, T::of(left), T::of(right)) {
            (BinaryOp::Add, a, b) => a + b,
            (BinaryOp::Subtract, a, b) => a - b,
            (BinaryOp::Multiply, a, b) => a * b,
            (BinaryOp::Divide, a, b) => a / b,
            (_, a, b) => a % b,
        }
        .number()
    );
    (scalar, bits)
}

pub fn mul_add([(scalar, a), (_, b), (_, c)]: [Number; 3]) -> Number {
    match scalar {
        Scalar::F32 => f32::of(a).mul_add(f32::of(b), f32::of(c)).number(),
        _ => f64::of(a).mul_add(f64::of(b), f64::of(c)).number(),
    }
}

#[allow(clippy::unnecessary_cast, reason = "every pair of types is spelled alike")]
pub fn cast(to: Scalar, (from, bits): Number) -> Number {
    macro_rules! convert {
        () => {
            with_type!(to, U, (T::of(bits) as U).number(), (T::of(bits) as U).number())
        };
    }
    with_type!(from, T, convert!(), convert!())
}

/// NaN has many patterns, and devices may choose any.
pub fn canonical(number: Number) -> Number {
    let is_nan = binary(BinaryOp::NotEqual, number, number).1 == 1;
    if is_nan { (number.0, number.0.mask()) } else { number }
}
