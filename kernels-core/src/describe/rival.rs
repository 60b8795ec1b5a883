//! Has rustc confirm that no unmarked method is found before the one whose probe the copy calls.
//!
//! For a receiver of type `R`, rustc tries `R`, `&R` and `&mut R` as the type of `self`, then the
//! same for what `R` refers to, and last for an array as a slice. A probe tells at which of these it
//! was found. For those before, the copy calls the method's own name with a *decoy* trait in scope.
//! Any other method there either wins, and gives no [`NoRival`], or makes the call ambiguous.

use super::Slot;
use super::call::{ByReceiver, Call};
use super::slot::dead;

/// What a decoy returns.
pub struct NoRival;

/// Decoys for the names of `core`'s methods. The copy declares those for any other.
#[allow(non_snake_case, clippy::all, reason = "the names are those of other methods")]
pub mod decoys {
    use super::NoRival;
    use crate::describe::copy::__HasGpuHdOnTheImplOfThisMethod;

    isokern_macros::decoys_for_core!();
}

#[diagnostic::on_unimplemented(
    message = "this calls another method than the one of its name that a device would run",
    label = "put `#[gpu_hd]` on the `impl` of that method",
    note = "if it is marked already, call it by its path, as in `Trait::method(x)`"
)]
pub trait NoRivals {}

#[diagnostic::do_not_recommend]
impl NoRivals for (NoRival, NoRival) {}
#[diagnostic::do_not_recommend]
impl NoRivals for (NoRival, NoRival, NoRival) {}

pub fn no_rivals(_: impl NoRivals) {}

/// The receivers that rustc tries, starting from `Self`, before it gets to `S`.
#[diagnostic::on_unimplemented(
    message = "device code cannot reach a method of `{S}` from `{Self}`",
    label = "this goes through a `Deref` that is not marked, or through too many steps",
    note = "put `#[gpu_hd]` on the `impl` of `Deref`, or write the `*`s"
)]
pub trait Before<S> {
    /// Three types that are tried in all three ways, and then two that are tried as they are. `None`
    /// fills the places that are not needed.
    type Tried<'r, None>
    where
        Self: 'r;
}

pub fn earlier<'r, None, T: Before<S> + ?Sized + 'r, S, R, D>(
    _: None,
    _: Slot<T>,
    _: Call<R, D, ByReceiver<S>>,
) -> T::Tried<'r, None> {
    dead()
}

macro_rules! rows {
    ($([$($generics:tt)*] $R:ty => $S:ty: [$($whole:ty),*] [$($single:ty),*];)*) => {$(
        #[diagnostic::do_not_recommend]
        #[allow(clippy::extra_unused_lifetimes, reason = "most rows need it")]
        impl<'a, $($generics)*> Before<$S> for $R {
            type Tried<'r, None> = rows!(@ [$($whole,)* None, None, None,] [$($single,)* None, None,]) where Self: 'r;
        }
    )*};
    (@ [$A:ty, $B:ty, $C:ty, $($_whole:ty,)*] [$D:ty, $E:ty, $($_single:ty,)*]) => {
        ($A, $B, $C, $D, $E)
    };
}

/// The rows for one order of references around the receiver, which are listed from the outside.
macro_rules! behind {
    ($([$($all:tt)*] $([$($inner:tt)*])*;)*) => {$(
        rows! {
            [T] $($all)* T => T: [$($all)* T $(, $($inner)* T)*] [];
        }
    )*};
}

/// The same, where the innermost is `&mut` and the method takes `&self`.
macro_rules! reborrowed {
    ($([$($all:tt)*] $([$($inner:tt)*])*;)*) => {$(
        rows! {
            [T] $($all)* T => &T: [$($all)* T $(, $($inner)* T)*] [T];
            [T] $($all)* [T] => &[T]: [$($all)* [T] $(, $($inner)* [T])*] [];
        }
    )*};
}

/// The same, for an array and a method of slices.
macro_rules! as_slice {
    ($([$($all:tt)*] $([$($inner:tt)*])*;)*) => {$(
        rows! {
            [T, const N: usize] $($all)* [T; N] => &[T]: [$($all)* [T; N] $(, $($inner)* [T; N])*] [];
            [T, const N: usize] $($all)* [T; N] => &'a mut [T]:
                [$($all)* [T; N] $(, $($inner)* [T; N])*] [&'a [T]];
        }
    )*};
}

rows! {
    [T] T => T: [] [];
    [T] T => &T: [] [T];
    [T] T => &'a mut T: [] [T, &'a T];
    [T] [T] => &[T]: [] [];
    [T] [T] => &'a mut [T]: [] [&'a [T]];
}

behind! {
    [&'a];
    [&'a mut];
    [&'a &'a] [&'a];
    [&'a &'a mut] [&'a mut];
    [&'a mut &'a] [&'a];
    [&'a mut &'a mut] [&'a mut];
    [&'a &'a &'a] [&'a &'a] [&'a];
    [&'a &'a &'a mut] [&'a &'a mut] [&'a mut];
    [&'a &'a mut &'a] [&'a mut &'a] [&'a];
    [&'a mut &'a &'a] [&'a &'a] [&'a];
}

reborrowed! {
    [&'a mut];
    [&'a &'a mut] [&'a mut];
    [&'a mut &'a mut] [&'a mut];
    [&'a &'a &'a mut] [&'a &'a mut] [&'a mut];
}

as_slice! {
    [];
    [&'a] [];
    [&'a mut] [];
    [&'a &'a] [&'a] [];
    [&'a &'a mut] [&'a mut] [];
    [&'a mut &'a] [&'a] [];
    [&'a mut &'a mut] [&'a mut] [];
}

// A fourth step has no place of its own, but the third has tried one of its three ways already.
rows! {
    [T, const N: usize] &'a &'a &'a [T; N] => &[T]:
        [&'a &'a &'a [T; N], &'a &'a [T; N], &'a [T; N]] [[T; N], &'a mut [T; N]];
    [T, const N: usize] &'a &'a &'a mut [T; N] => &[T]:
        [&'a &'a &'a mut [T; N], &'a &'a mut [T; N], &'a mut [T; N]] [[T; N], &'a [T; N]];
}
