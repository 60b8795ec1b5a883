//! Where a name does not tell whether `core` will order floats, method lookup selects by type.
//!
//! It prefers an inherent method to a trait's, and one that takes the value to one that takes a reference.

use super::constant::{KindOf, Ordered, limit_in_const};
use super::{Comparison, Ieee, is_integer, through_memory};
use crate::exact::route::Others;
use core::marker::PhantomData;
use core::ops;

/// The value whose type selects.
pub struct Asked<T>(pub T);

/// This comes first, since a type that rustc has yet to infer for `cmp::max` must be `Ord`.
impl<T: Ord> Asked<T> {
    pub fn __kind(self) -> Ordered {
        Ordered
    }
}

/// An argument of `min` or `max`. `Ord`'s use `<`, which is out of reach if it is derived.
///
/// The closure never runs. rustc checks it last, when the argument has the type that the call expects.
#[inline]
pub fn argument<T, K: KindOf<T>>(value: T, _: impl Fn(Asked<T>) -> K) -> T {
    let may_hold_float = size_of::<T>() >= size_of::<f32>() && !is_integer::<T>();
    if K::IS_ORD && may_hold_float { through_memory(value) } else { value }
}

/// An argument of `clamp`. Constant floats stay so, or their order would be checked at run time.
#[inline(always)]
pub fn limit<T, K: KindOf<T>>(value: T, kind: impl Fn(Asked<T>) -> K + Copy) -> T {
    argument(limit_in_const(value, kind), kind)
}

/// The result of `contains` or `is_empty`. `Bound` is inferred from a call of `__bound`.
#[inline]
pub fn tested<Bound, R>(_: PhantomData<Bound>, result: R) -> R {
    if is_integer::<Bound>() { result } else { Comparison::new().result(result) }
}

/// A marked `Deref` implements it too, as if for floats.
pub trait MayBeRange {
    type Bound;
}

macro_rules! ranges {
    ($($Range:ident)*) => {$(
        impl<T> MayBeRange for ops::$Range<T> {
            type Bound = T;
        }
    )*};
}

ranges!(Range RangeInclusive RangeFrom RangeTo RangeToInclusive);

impl<T: MayBeRange + ?Sized> MayBeRange for &T {
    type Bound = T::Bound;
}

impl<T: MayBeRange + ?Sized> MayBeRange for &mut T {
    type Bound = T::Bound;
}

impl<T: MayBeRange> Asked<T> {
    /// It stands in a branch that is never taken, so that the receiver is not evaluated twice.
    pub fn __bound(self, _: PhantomData<T::Bound>) -> ! {
        unreachable!()
    }
}

pub trait OfFloat<T> {
    fn __kind(self) -> T;
}

pub trait OfOther: Sized {
    fn __kind(self) -> Others {
        Others
    }

    /// What is no range is as harmless as one of integers.
    fn __bound(self, _: PhantomData<usize>) -> ! {
        unreachable!()
    }
}

impl<T: Ieee> OfFloat<T> for Asked<T> {
    fn __kind(self) -> T {
        self.0
    }
}

impl<T> OfOther for &Asked<T> {}

/// A function that is passed as a value is wrapped, if it has the signature of `core`'s.
macro_rules! functions {
    ($(
        $Trait:ident<$($T:ident),*> [$($generics:tt)*] $method:ident
        |$f:ident; $($argument:ident: $Argument:ty),*| -> $Result:ty $body:block
    )*) => {
        $(
            pub trait $Trait<$($generics)*> {
                fn $method(self) -> impl Fn($($Argument),*) -> $Result + Copy;
            }

            impl<F, $($generics)*> $Trait<$($T),*> for Asked<F>
            where
                F: Fn($($Argument),*) -> $Result + Copy,
            {
                #[inline(always)]
                fn $method(self) -> impl Fn($($Argument),*) -> $Result + Copy {
                    let $f = self.0;
                    crate::exact::same(#[inline(always)] move |$($argument: $Argument),*| $body)
                }
            }
        )*

        pub trait OtherFunction<F> {
            $(fn $method(self) -> F;)*
        }

        impl<F: Copy> OtherFunction<F> for &Asked<F> {$(
            #[inline(always)]
            fn $method(self) -> F {
                self.0
            }
        )*}
    };
}

functions! {
    Compares<A, B, R> [A: ?Sized, B: ?Sized, R] __comparison
    |f; a: &A, b: &B| -> R { Comparison::new().result(f(a, b)) }

    Tests<A> [A: ?Sized] __emptiness
    |f; a: &A| -> bool { Comparison::new().result(f(a)) }

    Chooses<T> [T: Ord] __choice
    |f; a: T, b: T| -> T { f(a, argument(b, |_| Ordered)) }

    Clamps<T> [T] __clamp
    |f; a: T, b: T, c: T| -> T { f(a, argument(b, |_| Ordered), argument(c, |_| Ordered)) }
}

/// Without names, which would hide those of users' own items.
pub mod selections {
    pub use super::{Chooses as _, Clamps as _, Compares as _, OtherFunction as _, Tests as _};
    pub use super::{OfFloat as _, OfOther as _};
}
