use super::call::Call;
use super::constant::{Constant, VariantTest};
use super::fact::Facts;
use super::{Fact, Type};
use crate::types::{DeviceType, Outlined};
use core::marker::PhantomData;

/// Catches one type that rustc infers in code that never runs.
pub struct Slot<T: ?Sized>(PhantomData<fn(&T) -> &T>);

impl<T: ?Sized> Clone for Slot<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Slot<T> {}

impl<T: ?Sized> Slot<T> {
    pub const NEW: Self = Self(PhantomData);

    pub fn of(_: &T) -> Self {
        Self::NEW
    }
}

/// A primitive is known by its identity alone.
impl<T: ?Sized> Facts for Slot<T> {
    fn tell(to: &mut dyn FnMut(Fact)) {
        to(Fact::Type(Type::identity::<T>()));
    }
}

pub fn note<T: ?Sized>(_: Slot<T>, _: &T) {}

/// Catches the type of a place, and neither moves nor coerces it.
pub fn place<'a, T: ?Sized>(_: Slot<T>, _: &T) -> &'a mut T {
    dead()
}

/// The place that a pattern is matched against, for the copy to ask about first.
pub fn subject<'a, T: ?Sized>(_: &T) -> &'a mut T {
    dead()
}

/// What the names of the primitives mean in a function, where an alias may hide one.
pub struct Primitives<Names>(Slot<Names>);

macro_rules! primitives {
    ($($T:ident)*) => {
        impl<$($T),*> Facts for Primitives<($($T,)*)> {
            fn tell(to: &mut dyn FnMut(Fact)) {
                $(to(Fact::Type(Type::identity::<$T>()));)*
            }
        }
    };
}

primitives!(A B C D E F G H I J K L M);

pub fn any<T>(_: Slot<T>) -> T {
    dead()
}

/// Catches the type of a value after coercion.
pub fn is<T>(_: Slot<T>, value: T) -> T {
    value
}

/// Like `is`, for a struct or enum being built.
pub fn built<T>(_: Slot<T>, value: T, _confirmation: ()) -> T
where
    (): Builds<T>,
{
    value
}

/// As a bound on `T` itself, this would draw the advice to borrow it.
#[diagnostic::on_unimplemented(
    message = "device code cannot use `{T}`",
    label = "not a device type",
    note = "put `#[derive(DeviceType)]` on its definition"
)]
pub trait Builds<T> {}

#[diagnostic::do_not_recommend]
impl<T: Outlined> Builds<T> for () {}

pub(crate) fn dead() -> ! {
    unreachable!("the dead copy of a function is only type-checked")
}

/// The one value of a closure type that captures no data.
pub(crate) fn conjure<F: Copy>() -> F {
    const { assert!(size_of::<F>() == 0) };
    // SAFETY: the attributes pass only closures that capture nothing but slots. Such a type is
    // inhabited, and has no bytes to get wrong.
    unsafe { core::mem::zeroed() }
}

/// What catches a type, and has a fact to tell about it.
pub trait Catcher {
    fn fact(caught: Type) -> Fact;
}

impl<T: ?Sized> Catcher for Slot<T> {
    fn fact(caught: Type) -> Fact {
        Fact::Type(caught)
    }
}

/// Declares a degree of knowledge: its fact, and the trait whose method finds it.
macro_rules! known {
    ($($Trait:ident by $Receiver:ty where T: [$($bound:tt)*] => $Known:ident, $ty:path;)*) => {$(
        pub struct $Known<T: ?Sized, C>(Slot<T>, Slot<C>);

        impl<T: $($bound)*, C> $Known<T, C> {
            pub fn ty(self) -> Type {
                $ty()
            }
        }

        impl<T: $($bound)*, C: Catcher> Facts for $Known<T, C> {
            fn tell(to: &mut dyn FnMut(Fact)) {
                to(C::fact($ty()));
            }
        }

        pub trait $Trait<T: ?Sized>: Sized {
            fn __known(self: $Receiver) -> $Known<T, Self> {
                $Known(Slot::NEW, Slot::NEW)
            }
        }

        impl<T: $($bound)*> $Trait<T> for Slot<T> {}
        impl<T: $($bound)*, D, N> $Trait<T> for Call<T, D, N> {}
        impl<T: $($bound)*, F> $Trait<T> for Constant<T, F> {}
        impl<T: $($bound)*, F> $Trait<T> for VariantTest<T, F> {}
    )*};
}

// `catcher.__known()` takes the first of these that applies.
known! {
    KnownFully by Self where T: [DeviceType] => Full, Type::full::<T>;
    KnownInOutline by &Self where T: [Outlined] => InOutline, Type::outlined::<T>;
    KnownByIdentity by &mut Self where T: [?Sized] => Identity, Type::identity::<T>;
}
