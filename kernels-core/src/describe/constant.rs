use super::slot::{Catcher, conjure, dead};
use super::{Fact, Slot, Type};

/// Catches a closure that evaluates a constant, to be called when the kernel is compiled.
pub struct Constant<V: ?Sized, F> {
    pub value: Slot<V>,
    _evaluate: Slot<F>,
}

impl<V, F> Clone for Constant<V, F> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<V, F> Copy for Constant<V, F> {}

pub fn constant<V, F: Fn(Receiver<'_, V>)>(_: Constant<V, F>, _: F) -> V {
    dead()
}

/// Is shown a constant by reference, so that a `static` need not be `Copy`.
pub struct Receiver<'a, V>(&'a mut dyn FnMut(*const ()), Slot<V>);

pub fn show<V>(receiver: Receiver<'_, V>, value: &V) {
    receiver.0(core::ptr::from_ref(value).cast());
}

impl<V, F: Fn(Receiver<'_, V>) + Copy> Catcher for Constant<V, F> {
    fn fact(ty: Type) -> Fact {
        // A name that is a variable after all makes the closure capture its address.
        if size_of::<F>() != 0 {
            return Fact::Variable;
        }
        let lend = |to: &mut dyn FnMut(*const ())| {
            // SAFETY: the closure captures nothing, so it has no bytes to get wrong.
            let evaluate: F = unsafe { core::mem::MaybeUninit::zeroed().assume_init() };
            evaluate(Receiver(to, Slot::NEW));
        };
        Fact::Constant { ty, lend }
    }
}

/// Catches a closure that tells whether a value is of one variant.
pub struct VariantTest<V: ?Sized, F>(Slot<V>, Slot<F>);

impl<V, F> Clone for VariantTest<V, F> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<V, F> Copy for VariantTest<V, F> {}

pub fn variant<V, F: Fn(&V) -> bool>(_: VariantTest<V, F>, _: F) -> V {
    dead()
}

/// Gives a constant or a variant the generic arguments of a value, which may be behind references.
pub fn like<V: ?Sized>(_: &V, _: &V) {}

impl<V, F: Fn(&V) -> bool + Copy> Catcher for VariantTest<V, F> {
    fn fact(ty: Type) -> Fact {
        // SAFETY: the fact's user passes the address of a live `V`.
        Fact::Variant { ty, is_it: |address| conjure::<F>()(unsafe { &*address.cast() }) }
    }
}
