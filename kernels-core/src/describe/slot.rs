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

    /// Catches the type of a place, and neither moves nor coerces it.
    pub fn place<'a>(self, _: &T) -> &'a mut T {
        dead()
    }

    /// For a primitive, which is known by identity alone.
    pub fn primitive(self) -> Fact {
        Fact::Type(Type::identity::<T>())
    }
}

impl<T> Slot<T> {
    pub fn any(self) -> T {
        dead()
    }

    /// Catches the type of a value after coercion.
    pub fn is(self, value: T) -> T {
        value
    }

    /// Like `is`, for a struct or enum being built.
    pub fn built(self, value: T) -> T
    where
        T: Outlined,
    {
        value
    }
}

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

pub trait KnownFully {
    fn type_in_slot(self) -> Type;
}

pub trait KnownInOutline {
    fn type_in_slot(self) -> Type;
}

pub trait KnownByIdentity {
    fn type_in_slot(self) -> Type;
}

// `(&&slot).type_in_slot()` takes the first of these that applies.
impl<T: DeviceType> KnownFully for &&Slot<T> {
    fn type_in_slot(self) -> Type {
        Type::full::<T>()
    }
}

impl<T: Outlined> KnownInOutline for &Slot<T> {
    fn type_in_slot(self) -> Type {
        Type::outlined::<T>()
    }
}

impl<T: ?Sized> KnownByIdentity for Slot<T> {
    fn type_in_slot(self) -> Type {
        Type::identity::<T>()
    }
}

/// Catches a closure that evaluates a constant, to be called when the kernel is compiled.
pub struct Constant<V, F> {
    pub value: Slot<V>,
    evaluate: Slot<F>,
}

/// Is shown a constant by reference, so that a `static` need not be `Copy`.
pub struct Receiver<'a, V>(&'a mut dyn FnMut(*const ()), Slot<V>);

impl<V> Receiver<'_, V> {
    pub fn show(self, value: &V) {
        self.0(core::ptr::from_ref(value).cast());
    }
}

impl<V, F> Clone for Constant<V, F> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<V, F> Copy for Constant<V, F> {}

impl<V, F: Fn(Receiver<'_, V>) + Copy> Constant<V, F> {
    pub const NEW: Self = Self { value: Slot::NEW, evaluate: Slot::NEW };

    pub fn is(self, _: F) -> V {
        let _ = self.evaluate;
        dead()
    }

    pub fn fact(self, ty: Type) -> Fact {
        Fact::Constant { ty, lend: |to| conjure::<F>()(Receiver(to, Slot::NEW)) }
    }
}
