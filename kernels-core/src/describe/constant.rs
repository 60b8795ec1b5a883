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
        let lend = |to: &mut dyn FnMut(*const ())| conjure::<F>()(Receiver(to, Slot::NEW));
        Fact::Constant { ty, lend }
    }
}
