use super::fact::Facts;
use super::slot::{Catcher, conjure, dead};
use super::{Description, Fact, Function, Slot, Type};
use core::any::type_name;

/// Stands for one function, with all its generic arguments chosen.
pub trait Describe: Sized {
    /// Where the function is, unless its description tells. `module_path!` moves with every edit above
    /// it, and rustc would check a description that holds it again.
    const MODULE: &'static str = "";

    fn describe() -> Description;

    /// A free function without generic parameters is described by the type of its name.
    fn describe_with_path() -> Description {
        Self::describe().of::<Self>().within(Self::MODULE)
    }
}

/// Describes a generic function by a closure without data, which shares its parameters.
pub struct Closure<F>(Slot<F>);

impl<F: Fn() -> Description + Copy> Describe for Closure<F> {
    fn describe() -> Description {
        conjure::<F>()()
    }

    fn describe_with_path() -> Description {
        Self::describe()
    }
}

/// Describes a function that passes its arguments on to `F`, which `D` should describe.
pub struct Forwarded<F, D>(Slot<(F, D)>);

impl<F, D: Describe> Describe for Forwarded<F, D> {
    fn describe() -> Description {
        Description { forwards_to: Some(type_name::<F>()), ..D::describe_with_path() }
    }

    fn describe_with_path() -> Description {
        Self::describe()
    }
}

/// What a probe returns: the type of the function's result, its description, and for a method the
/// type of `self`.
pub struct Probe<R, D, K = Named, S = ()>(Slot<R>, Slot<(D, K, S)>);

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

impl<R, D, K, S> Probe<R, D, K, S> {
    pub const NEW: Self = Self(Slot::NEW, Slot::NEW);

    /// A method, because an argument would be pressed into the type that the context expects.
    pub fn called(self, _: Call<R, D, ByReceiver<S>>) -> R {
        dead()
    }
}

impl Function {
    pub fn new<F: Fn() -> Description + Copy>(_: F) -> Self {
        Self::of::<Closure<F>>()
    }

    /// The function that a probe stands for.
    pub fn probed<P: Mirrored<A>, A>(_: P) -> Self {
        Self::of::<P::Description>()
    }

    /// The same, with the function itself, for the code generator to check that they match.
    pub fn tied<F, P: Mirrored<A>, A>(_: F, _: P) -> Self {
        Self::of::<Forwarded<F, P::Description>>()
    }

    pub(crate) fn of<D: Describe>() -> Self {
        Self { id: typeid::of::<D>(), describe: D::describe_with_path }
    }
}

/// In place of the native item of a callee, which has no name in a method call.
pub struct ByReceiver<S>(Slot<S>);

/// Catches a callee: its result, its description, and its native item or [`ByReceiver`].
pub struct Call<R: ?Sized, D, N> {
    pub result: Slot<R>,
    _callee: Slot<(D, N)>,
}

impl<R, D, N> Clone for Call<R, D, N> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R, D, N> Copy for Call<R, D, N> {}

impl<R, D: Describe, N> Catcher for Call<R, D, N> {
    fn fact(result: Type) -> Fact {
        Fact::Call { callee: Function::of::<D>(), result, native: type_name::<N>() }
    }
}

impl<R, D: Describe, N> Facts for Call<R, D, N> {
    fn tell(to: &mut dyn FnMut(Fact)) {
        to(Self::fact(Type::identity::<R>()));
    }
}

pub mod copy {
    use super::{Call, Callable, Closure, Description, Fits, Mirrored, Probe};

    pub fn __probe<R, F: Fn() -> Description, K, S>(_: F) -> Probe<R, Closure<F>, K, S> {
        Probe::NEW
    }

    /// For a result whose type has no name, and must be taken from the native function.
    pub fn __returning<R, F: Fn() -> Description, K, S>(_: R, _: F) -> Probe<R, Closure<F>, K, S> {
        Probe::NEW
    }

    /// Ties a function to its probe, so that both get the same generic arguments.
    pub fn __tie<R, D, N, P, A>(_: Call<R, D, N>, native: N, _: P) -> N
    where
        P: Mirrored<A, Result = R, Description = D>,
        N: Callable<A>,
        P::Naming: Fits<R, N::Result>,
    {
        native
    }

    // The same for a call, where the count of parameters is known and rustc need not try each.
    macro_rules! ties {
        ($($tie:ident($($A:ident)*))*) => {$(
            pub fn $tie<R, D, K: Fits<R, Q>, S, Q, N: Fn($($A),*) -> Q, $($A),*>(
                _: Call<R, D, N>,
                native: N,
                _: impl Fn($($A),*) -> Probe<R, D, K, S>,
            ) -> N {
                native
            }
        )*};
    }

    /// The same for a function that implements no `Fn` trait, or has more parameters. Both have
    /// been called with the same arguments.
    pub fn __tie_results<R, D, K: Fits<R, Q>, S, Q, N>(
        _: Call<R, D, N>,
        native: N,
        _: Q,
        _: Probe<R, D, K, S>,
    ) -> N {
        native
    }

    /// What the path of a function means as a type, if no `#[gpu_hd]` has given it that meaning.
    #[allow(non_camel_case_types, reason = "no name of a user's may be the same")]
    pub struct __callee;

    #[diagnostic::on_unimplemented(
        message = "device code cannot call this function, which is not marked",
        label = "put `#[gpu_hd]` on it",
        note = "a function of another crate must be marked there; if it is not, write your own. \
                `math::` has the usual mathematical ones"
    )]
    pub trait IsMarked {}

    #[diagnostic::on_unimplemented(
        message = "device code cannot call this method of `{Self}`, which is not marked",
        label = "put `#[gpu_hd]` on its `impl`, and on its trait if it has one",
        note = "a method of another crate must be marked there, and of `core`'s only those that \
                the manual lists can be used"
    )]
    pub trait __HasGpuHdOnTheImplOfThisMethod {}

    impl __callee
    where
        for<'any> Self: IsMarked,
    {
        pub fn marked_gpu_hd() {}
    }

    ties! {
        __tie0() __tie1(A1) __tie2(A1 A2) __tie3(A1 A2 A3) __tie4(A1 A2 A3 A4)
        __tie5(A1 A2 A3 A4 A5) __tie6(A1 A2 A3 A4 A5 A6) __tie7(A1 A2 A3 A4 A5 A6 A7)
        __tie8(A1 A2 A3 A4 A5 A6 A7 A8)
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

        impl<P: Fn($($A),*) -> Probe<R, D, K, S>, R, D: Describe, K, S, $($A),*> Mirrored<($($A,)*)> for P {
            type Result = R;
            type Description = D;
            type Naming = K;
        }
    };
}

arities!(A1 A2 A3 A4 A5 A6 A7 A8 A9 A10 A11 A12);
