//! Leads each generic function to the code for its width.

use core::cmp::Ordering;

use pastey::paste;

use super::functions;
use crate::{exact, gpu_hd};

/// Declares `Dispatch::NAME_of` for each name, and implements it for both widths.
///
/// The first two lists lead to `functions::NAME::NAME_f32` and `NAME_f64`, the others to the
/// float's own method.
macro_rules! dispatch {
    ($($names:tt)*) => {
        declare!($($names)*);
        implement!(f32 u32 $($names)*);
        implement!(f64 u64 $($names)*);
    };
}

macro_rules! declare {
    (
        [$($unary:ident)*] [$($binary:ident)*] [$($unary_method:ident)*] [$($binary_method:ident)*]
    ) => { paste! {
        /// The supertrait of [`Real`](super::Real) that nobody else can name, which also seals it.
        #[gpu_hd]
        pub trait Dispatch: Sized {
            $(fn [<$unary _of>](x: Self) -> Self;)*
            $(fn [<$binary _of>](a: Self, b: Self) -> Self;)*
            $(fn [<$unary_method _of>](x: Self) -> Self;)*
            $(fn [<$binary_method _of>](a: Self, b: Self) -> Self;)*
            fn sin_cos_of(x: Self) -> (Self, Self);
            fn mul_add_of(a: Self, b: Self, c: Self) -> Self;
            fn total_cmp_of(a: Self, b: Self) -> Ordering;
            /// # Safety
            /// No result depends on the sign or the payload of a NaN, which differ between devices.
            unsafe fn encoding_of(x: Self) -> u64;
            fn of_encoding(bits: u64) -> Self;
            fn nearest_to(integer: i64) -> Self;
        }
    } };
}

macro_rules! implement {
    (
        $T:ident $Bits:ident
        [$($unary:ident)*] [$($binary:ident)*] [$($unary_method:ident)*] [$($binary_method:ident)*]
    ) => { paste! {
        #[gpu_hd]
        impl Dispatch for $T {
            $(fn [<$unary _of>](x: $T) -> $T { functions::$unary::[<$unary _ $T>](x) })*
            $(fn [<$binary _of>](a: $T, b: $T) -> $T {
                functions::$binary::[<$binary _ $T>](a, b)
            })*
            $(fn [<$unary_method _of>](x: $T) -> $T { x.$unary_method() })*
            $(fn [<$binary_method _of>](a: $T, b: $T) -> $T { a.$binary_method(b) })*
            fn sin_cos_of(x: $T) -> ($T, $T) { functions::sin_cos::[<sin_cos_ $T>](x) }
            fn mul_add_of(a: $T, b: $T, c: $T) -> $T { a.mul_add(b, c) }
            fn total_cmp_of(a: $T, b: $T) -> Ordering { a.total_cmp(&b) }
            unsafe fn encoding_of(x: $T) -> u64 { exact::[<raw_bits_ $T>](x) as u64 }
            fn of_encoding(bits: u64) -> $T { $T::from_bits(bits as $Bits) }
            fn nearest_to(integer: i64) -> $T { integer as $T }
        }
    } };
}

dispatch! {
    [sqrt inverse_sqrt cbrt exp exp2 expm1 ln log2 log10 ln_1p
     sin cos tan asin acos atan sinh cosh tanh asinh erf erfc ln_gamma]
    [atan2 fmod hypot pow]
    [abs ceil floor round round_ties_even trunc]
    [copysign max min]
}
