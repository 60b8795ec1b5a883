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

pub fn any<T>(_: Slot<T>) -> T {
    dead()
}

/// Catches the type of a value after coercion.
pub fn is<T>(_: Slot<T>, value: T) -> T {
    value
}

/// Like `is`, for a struct or enum being built.
pub fn built<T>(_: Slot<T>, value: T) -> T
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

/// Declares a degree of knowledge: its fact, and the trait whose method finds it.
macro_rules! known {
    ($($Trait:ident for $Receiver:ty where T: [$($bound:tt)*] => $Known:ident, $ty:path;)*) => {$(
        pub struct $Known<T: ?Sized>(Slot<T>);

        impl<T: $($bound)*> $Known<T> {
            pub fn ty(self) -> Type {
                $ty()
            }
        }

        impl<T: $($bound)*> Facts for $Known<T> {
            fn tell(to: &mut dyn FnMut(Fact)) {
                to(Fact::Type($ty()));
            }
        }

        pub trait $Trait<T: ?Sized>: Sized {
            fn __known(self) -> $Known<T> {
                $Known(Slot::NEW)
            }
        }

        impl<T: $($bound)*> $Trait<T> for $Receiver {}
    )*};
}

// `(&&slot).__known()` takes the first of these that applies.
known! {
    KnownFully for &&Slot<T> where T: [DeviceType] => Full, Type::full::<T>;
    KnownInOutline for &Slot<T> where T: [Outlined] => InOutline, Type::outlined::<T>;
    KnownByIdentity for Slot<T> where T: [?Sized] => Identity, Type::identity::<T>;
}
