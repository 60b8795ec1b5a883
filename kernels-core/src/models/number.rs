//! What lets one generic model serve every number type.

use super::select::{AnyFloat, AnyNumber, Float, Integer};
use crate::exact::Ieee;
use crate::gpu_hd;
use core::ops::{Add, BitAnd, BitOr, BitXor, Div, IndexMut, Mul, Not, Rem, Shl, Shr, Sub};

pub trait Number:
    FromWord
    + Copy
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Rem<Output = Self>
{
    type ByteArray: IndexMut<usize, Output = u8>;

    const BITS: u32;
    const ZERO: Self;
    const ONE: Self;
    const MIN: Self;
    const MAX: Self;
}

#[gpu_hd]
pub trait FromWord: Sized {
    /// The unsigned integer of the same size.
    type Word: Unsigned;

    fn from_word(word: Self::Word) -> Self;
}

pub trait Int:
    Number
    + AnyNumber<Wrapper = Integer<Self>>
    + Ord
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    type SignedWord: Signed;

    const SIGNED: bool;
}

pub trait Signed: Int {}
pub trait Unsigned: Int {}

pub trait Floating: Number + Ieee + AnyFloat<Wrapper = Float<Self>> {
    const HALF: Self;
    const JUST_BELOW_HALF: Self;
    const MIN_POSITIVE: Self;
    const INFINITY: Self;
    const DEGREES_PER_RADIAN: Self;
    const RADIANS_PER_DEGREE: Self;
}

/// A number that `sum` and `product` can make of items of type `Item`.
#[diagnostic::on_unimplemented(
    message = "device code can `sum` and `product` only numbers of a known type, not `{Self}`",
    note = "write `fold`"
)]
pub trait Total<Item> {}

macro_rules! number {
    ($T:ident, $Wrapper:ident) => {
        impl Number for $T {
            type ByteArray = [u8; size_of::<$T>()];

            const BITS: u32 = 8 * size_of::<$T>() as u32;
            const ZERO: Self = 0 as $T;
            const ONE: Self = 1 as $T;
            const MIN: Self = $T::MIN;
            const MAX: Self = $T::MAX;
        }

        impl AnyNumber for $T {
            type Wrapper = $Wrapper<$T>;
        }

        impl Total<$T> for $T {}
        impl Total<&$T> for $T {}
    };
}

macro_rules! integers {
    ($($U:ident $I:ident,)*) => {$(
        integers!(@ $U: Unsigned, $U $I);
        integers!(@ $I: Signed, $U $I);
    )*};
    (@ $T:ident: $Sign:ident, $U:ident $I:ident) => {
        number!($T, Integer);

        #[gpu_hd]
        impl FromWord for $T {
            type Word = $U;

            fn from_word(word: $U) -> $T {
                word as $T
            }
        }

        impl Int for $T {
            type SignedWord = $I;

            const SIGNED: bool = $T::MIN != 0;
        }

        impl $Sign for $T {}
    };
}

macro_rules! floats {
    ($($T:ident $Word:ident,)*) => {$(
        number!($T, Float);

        #[gpu_hd]
        impl FromWord for $T {
            type Word = $Word;

            fn from_word(word: $Word) -> $T {
                $T::from_bits(word)
            }
        }

        impl Floating for $T {
            const HALF: Self = 0.5;
            const JUST_BELOW_HALF: Self = $T::next_down(0.5);
            const MIN_POSITIVE: Self = $T::MIN_POSITIVE;
            const INFINITY: Self = $T::INFINITY;
            const DEGREES_PER_RADIAN: Self = $T::to_degrees(1.0);
            const RADIANS_PER_DEGREE: Self = $T::to_radians(1.0);
        }

        impl AnyFloat for $T {}
    )*};
}

integers!(u8 i8, u16 i16, u32 i32, u64 i64, usize isize,);
floats!(f32 u32, f64 u64,);
