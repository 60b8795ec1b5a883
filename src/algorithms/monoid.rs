use crate::prelude::*;

/// An associative operation on `T`, with a neutral value.
///
/// Values are combined in a tree that only their number decides. So an operation that is
/// associative only up to rounding gives the same bits everywhere too.
#[gpu_hd]
pub trait Monoid<T: Plain>: Plain {
    /// Whether the operands may be exchanged, which makes a reduction faster.
    const COMMUTATIVE: bool = false;

    /// Whether every tree gives the same bits, so that a device may choose its own.
    #[doc(hidden)]
    const EXACT: bool = false;

    /// If it is exact and its values are integers, the bits of [`to_word`](Self::to_word) that count.
    /// Blocks can then pass a value to each other in atomics.
    #[doc(hidden)]
    const WORD_BITS: u32 = 0;

    #[doc(hidden)]
    fn to_word(self, _value: T) -> u64 {
        0
    }

    #[doc(hidden)]
    fn of_word(self, _word: u64) -> T {
        self.neutral()
    }

    /// The value that changes no other.
    fn neutral(self) -> T;

    /// Combines a value with one that comes later.
    fn combine(self, earlier: T, later: T) -> T;
}

/// Addition of numbers. Integers wrap, and the sum of no floats is +0.
#[derive(Clone, Copy, Debug, DeviceType)]
pub struct Sum;

/// The least of some numbers. It passes over NaN, and −0 is below +0. The least of none is the
/// highest value of the type.
#[derive(Clone, Copy, Debug, DeviceType)]
pub struct Min;

/// The greatest of some numbers. It passes over NaN, and +0 is above −0. The greatest of none is
/// the lowest value of the type.
#[derive(Clone, Copy, Debug, DeviceType)]
pub struct Max;

macro_rules! monoid {
    ($Op:ident, $T:ident, $neutral:expr, |$a:ident, $b:ident| $combined:expr $(, { $($more:tt)* })?) => {
        #[gpu_hd]
        impl Monoid<$T> for $Op {
            const COMMUTATIVE: bool = true;
            $($($more)*)?

            fn neutral(self) -> $T {
                $neutral
            }

            fn combine(self, $a: $T, $b: $T) -> $T {
                $combined
            }
        }
    };
}

macro_rules! integer_monoid {
    ($Op:ident, $T:ident, $neutral:expr, |$a:ident, $b:ident| $combined:expr) => {
        monoid!($Op, $T, $neutral, |$a, $b| $combined, {
            const EXACT: bool = true;
            const WORD_BITS: u32 = $T::BITS;

            fn to_word(self, value: $T) -> u64 {
                value as u64
            }

            fn of_word(self, word: u64) -> $T {
                word as $T
            }
        });
    };
}

macro_rules! integers {
    ($($T:ident)*) => {$(
        integer_monoid!(Sum, $T, 0, |earlier, later| earlier.wrapping_add(later));
        integer_monoid!(Min, $T, $T::MAX, |earlier, later| earlier.min(later));
        integer_monoid!(Max, $T, $T::MIN, |earlier, later| earlier.max(later));
    )*};
}

macro_rules! floats {
    ($($T:ident)*) => {$(
        monoid!(Sum, $T, 0.0, |earlier, later| earlier + later);
        monoid!(Min, $T, $T::INFINITY, |earlier, later| earlier.min(later));
        monoid!(Max, $T, $T::NEG_INFINITY, |earlier, later| earlier.max(later));
    )*};
}

integers!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);
floats!(f32 f64);

/// Leaves an overflow to be seen in the last of some offsets.
#[derive(Clone, Copy, DeviceType)]
pub(super) struct SaturatingSum;

integer_monoid!(SaturatingSum, u32, 0, |earlier, later| earlier.saturating_add(later));
