use super::slot::{conjure, dead};
use super::{Fact, Function, Sink, Slot, Type};
use core::any::type_name;

/// A closure without data that describes one function.
pub trait Describe: Fn(&mut dyn Sink) + Copy {}

impl<D: Fn(&mut dyn Sink) + Copy> Describe for D {}

/// What a probe returns: the type of the function's result, and its description.
pub struct Probe<R, D, K = Named>(Slot<R>, Slot<(D, K)>);

/// The probe's result type is the native function's.
pub enum Named {}

/// The result holds an `impl Trait`, which rustc takes for another type in each signature.
pub enum Opaque {}

/// Holds if a probe's result `R` fits the native result `N`.
pub trait Fits<R, N> {}

impl<R> Fits<R, R> for Named {}
impl<R, N> Fits<R, N> for Opaque {}

/// `!`, which stable Rust lets only a function's result be.
pub type Never = <fn() -> ! as Callable<()>>::Result;

impl<R, D: Fn(&mut dyn Sink) + Copy, K> Probe<R, D, K> {
    pub fn new(_: D) -> Self {
        Self(Slot::NEW, Slot::NEW)
    }

    /// For a result whose type has no name, and must be taken from the native function.
    pub fn returning(_: R, describe: D) -> Self {
        Self::new(describe)
    }
}

impl<R, D, K> Probe<R, D, K> {
    /// A method, because an argument would be pressed into the type that the context expects.
    pub fn called(self, _: Call<R, D, ()>) -> R {
        dead()
    }
}

impl Function {
    pub fn new<D: Fn(&mut dyn Sink) + Copy>(_: D) -> Self {
        Self::of::<D>()
    }

    /// The function that a probe stands for.
    pub fn probed<P: Mirrored<A>, A>(_: P) -> Self {
        Self::of::<P::Description>()
    }

    pub(crate) fn of<D: Describe>() -> Self {
        Self { id: typeid::of::<D>(), describe: |sink| conjure::<D>()(sink) }
    }
}

/// Catches a callee: its result, its description and, if it is named by a path, its native item.
pub struct Call<R, D, N> {
    pub result: Slot<R>,
    callee: Slot<(D, N)>,
}

impl<R, D, N> Clone for Call<R, D, N> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R, D, N> Copy for Call<R, D, N> {}

impl<R, D: Describe, N> Call<R, D, N> {
    pub const NEW: Self = Self { result: Slot::NEW, callee: Slot::NEW };

    /// Ties a function to its probe, so that both get the same generic arguments.
    pub fn function<P, A>(self, native: N, _: P) -> N
    where
        P: Mirrored<A, Result = R, Description = D>,
        N: Callable<A>,
        P::Naming: Fits<R, N::Result>,
    {
        let _ = self.callee;
        native
    }

    pub fn fact(self, result: Type) -> Fact {
        Fact::Call { callee: Function::of::<D>(), result, native: None }
    }

    pub fn checked_fact(self, result: Type) -> Fact {
        Fact::Call { callee: Function::of::<D>(), result, native: Some(type_name::<N>()) }
    }
}

/// A function whose parameters are the tuple `A`.
pub trait Callable<A> {
    type Result;
}

/// A probe whose parameters are the tuple `A`.
pub trait Mirrored<A> {
    type Result;
    type Description: Describe;
    type Naming;
}

macro_rules! arities {
    () => { arities!(@); };
    ($first:ident $($rest:ident)*) => {
        arities!(@ $first $($rest)*);
        arities!($($rest)*);
    };
    (@ $($A:ident)*) => {
        impl<N: Fn($($A),*) -> R, R, $($A),*> Callable<($($A,)*)> for N {
            type Result = R;
        }

        impl<P: Fn($($A),*) -> Probe<R, D, K>, R, D: Describe, K, $($A),*> Mirrored<($($A,)*)> for P {
            type Result = R;
            type Description = D;
            type Naming = K;
        }
    };
}

arities!(A1 A2 A3 A4 A5 A6 A7 A8);
