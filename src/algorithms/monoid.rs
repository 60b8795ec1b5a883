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
    ($Op:ident, $T:ident, $exact:literal, $neutral:expr, |$a:ident, $b:ident| $combined:expr) => {
        #[gpu_hd]
        impl Monoid<$T> for $Op {
            const COMMUTATIVE: bool = true;
            const EXACT: bool = $exact;

            fn neutral(self) -> $T {
                $neutral
            }

            fn combine(self, $a: $T, $b: $T) -> $T {
                $combined
            }
        }
    };
}

macro_rules! integers {
    ($($T:ident)*) => {$(
        monoid!(Sum, $T, true, 0, |earlier, later| earlier.wrapping_add(later));
        monoid!(Min, $T, true, $T::MAX, |earlier, later| earlier.min(later));
        monoid!(Max, $T, true, $T::MIN, |earlier, later| earlier.max(later));
    )*};
}

macro_rules! floats {
    ($($T:ident)*) => {$(
        monoid!(Sum, $T, false, 0.0, |earlier, later| earlier + later);
        monoid!(Min, $T, false, $T::INFINITY, |earlier, later| earlier.min(later));
        monoid!(Max, $T, false, $T::NEG_INFINITY, |earlier, later| earlier.max(later));
    )*};
}

integers!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);
floats!(f32 f64);
