//! Questions about a type that rustc answers by choosing between two methods of one name. It
//! prefers the one that takes `self`, if that applies.

use super::fact::Facts;
use super::{Fact, Slot};
use core::ops::Index;

pub struct Answer<const HOLDS: bool>;

impl<const HOLDS: bool> Answer<HOLDS> {
    pub fn holds(self) -> bool {
        HOLDS
    }
}

impl<const HOLDS: bool> Facts for Answer<HOLDS> {
    fn tell(to: &mut dyn FnMut(Fact)) {
        to(Fact::Answer(HOLDS));
    }
}

pub trait IsCopy: Sized {
    fn __is_copy(self) -> Answer<true> {
        Answer
    }
}

/// A type that has methods of its own, or a reference to one. A type parameter is none.
pub trait Concrete {}

macro_rules! concrete {
    ($($generics:tt $($T:ty),*;)*) => { $($(impl_for!($generics $T);)*)* };
}

macro_rules! impl_for {
    ([$($generics:tt)*] $T:ty) => { impl<$($generics)*> Concrete for $T {} };
}

concrete! {
    [] bool, u8, u16, u32, u64, usize, i8, i16, i32, i64, isize, f32, f64, core::cmp::Ordering;
    [T] [T], Option<T>, core::ops::Range<T>, core::ops::RangeInclusive<T>;
    [T, E] Result<T, E>;
    [T, const N: usize] [T; N];
    [T: Concrete + ?Sized] &T, &mut T;
}

/// `A` are the parameters.
pub trait IsFnMut<A>: Sized {
    fn __is_fn_mut(self) -> Answer<true> {
        Answer
    }
}

macro_rules! arities {
    () => { impl<F: FnMut() -> R, R> IsFnMut<()> for Slot<F> {} };
    ($First:ident $($Rest:ident)*) => {
        impl<F: FnMut($First $(, $Rest)*) -> R, R, $First $(, $Rest)*> IsFnMut<($First, $($Rest,)*)> for Slot<F> {}
        arities!($($Rest)*);
    };
}

arities!(A1 A2 A3 A4 A5 A6 A7 A8 A9 A10 A11 A12);

#[diagnostic::on_unimplemented(
    message = "device code cannot use an `Index` that is implemented for a reference",
    label = "implement it for the type itself"
)]
pub trait LooksAtReferences {}

pub trait IndexesReference: Sized {
    fn __has_own_index(self) -> Answer<true>
    where
        Self: LooksAtReferences,
    {
        Answer
    }
}

impl<'a, T: ?Sized, I> IndexesReference for (Slot<&'a T>, Slot<I>) where &'a T: Index<I> {}
impl<'a, T: ?Sized, I> IndexesReference for (Slot<&'a mut T>, Slot<I>) where &'a mut T: Index<I> {}

macro_rules! own_index {
    ($($Trait:ident: $Base:ty;)*) => {$(
        pub trait $Trait: Sized {
            fn __has_own_index(self) -> Answer<true> {
                Answer
            }
        }

        impl<T: Index<I> + ?Sized, I> $Trait for &(Slot<$Base>, Slot<I>) {}
    )*};
}

own_index! {
    IndexesValue: T;
    IndexesBorrowed: &T;
    IndexesBorrowedMutably: &mut T;
}

/// rustc goes on through a second reference, or through `Deref`.
pub trait IndexesOtherwise: Sized {
    fn __has_own_index(self) -> Answer<false> {
        Answer
    }
}

impl<T: ?Sized, I> IndexesOtherwise for &mut (Slot<T>, Slot<I>) {}

pub trait HasDeref: Sized {
    fn __has_deref(self) -> Answer<true> {
        Answer
    }
}

pub trait IsConcrete: Sized {
    fn __is_concrete(self) -> Answer<true> {
        Answer
    }
}

#[diagnostic::on_unimplemented(
    message = "device code runs no destructors, so its types cannot implement `Drop`",
    label = "this type does",
    note = "do that work in a method, and call it"
)]
pub trait RunsDestructors {}

pub trait HasDestructor: Sized {
    fn __has_no_destructor(self)
    where
        Self: RunsDestructors,
    {
    }
}

#[allow(clippy::wrong_self_convention, reason = "the receiver decides which method is chosen")]
pub trait Otherwise {
    fn __is_copy(&self) -> Answer<false> {
        Answer
    }

    fn __is_concrete(&self) -> Answer<false> {
        Answer
    }

    fn __has_deref(&self) -> Answer<false> {
        Answer
    }

    fn __is_fn_mut(&self) -> Answer<false> {
        Answer
    }

    fn __has_no_destructor(&self) {}
}

impl<T: Concrete + ?Sized> IsConcrete for Slot<T> {}
impl<T: core::ops::Deref> HasDeref for Slot<T> {}
impl<T: Copy> IsCopy for Slot<T> {}
#[allow(drop_bounds, reason = "the question is about the type itself, and not its fields")]
impl<T: Drop> HasDestructor for Slot<T> {}
impl<T: ?Sized> Otherwise for Slot<T> {}
