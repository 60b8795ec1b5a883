//! What `#[gpu_hd]` puts around a method call that may turn out to be on a float.

use super::Ieee;
use core::cmp::Ordering;

/// A float, or any depth of references to one.
pub trait FloatReceiver {
    type Float: Ieee;

    fn float(&self) -> Self::Float;
}

macro_rules! receivers {
    ($([$($generics:tt)*] $Receiver:ty => $Float:ty, |$it:ident| $float:expr;)*) => {$(
        impl<$($generics)*> FloatReceiver for $Receiver {
            type Float = $Float;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn float(&self) -> $Float {
                let $it = self;
                $float
            }
        }
    )*};
}

receivers! {
    [] f32 => f32, |it| *it;
    [] f64 => f64, |it| *it;
    [T: FloatReceiver] &T => T::Float, |it| T::float(it);
    [T: FloatReceiver] &mut T => T::Float, |it| T::float(it);
}

/// `(&receiver).float_operands()` prefers the first of these two.
pub mod routing {
    use super::{FloatReceiver, Floats, Others};

    pub trait OnFloat: FloatReceiver {
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn float_operands(&self) -> Floats<Self::Float> {
            Floats(self.float(), self.float())
        }
    }

    pub trait OnOther {
        /// With `&self`, this would tie with `OnFloat` on a reference to a float.
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn float_operands(&mut self) -> Others {
            Others
        }
    }

    #[diagnostic::on_unimplemented(
        message = "in a `const fn`, this float method cannot be given the same result on every device",
        label = "remove `const` from the function, or compute this in a `const` item"
    )]
    pub trait NeedsNoRouting {}

    pub fn unrouted(_: impl NeedsNoRouting) {}

    impl NeedsNoRouting for Others {}
    impl<T: FloatReceiver> OnFloat for T {}
    impl<T: ?Sized> OnOther for &T {}
}

/// A receiver that is no place, and so can be moved. That takes fewer calls than [`routing`].
pub struct Moved<T>(pub T);

impl<T: FloatReceiver> Moved<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn __routed(self) -> Exact<T::Float> {
        Exact(self.0.float())
    }
}

/// Gives back any other receiver. rustc prefers the inherent method where that applies.
pub trait Unrouted<T>: Sized {
    fn __routed(self) -> T;

    /// For a `const fn`, which cannot route, and must refuse what would need it.
    fn __operands(self) -> Others {
        Others
    }
}

impl<T> Unrouted<T> for Moved<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn __routed(self) -> T {
        self.0
    }
}

/// What a path names, a method of a float, and the exact function for that. Each function has a
/// type of its own, so the first two have one type just if the path names that method.
pub struct Named<P, M, E>(pub P, pub M, pub E);

impl<M, E> Named<M, M, E> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn __routed(self) -> E {
        self.2
    }

    pub fn __operands(self) -> Floats<()> {
        Floats((), ())
    }
}

impl<P, M, E> Unrouted<P> for Named<P, M, E> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn __routed(self) -> P {
        self.0
    }
}

/// A float whose methods are the exact ones.
pub struct Exact<F>(F);

/// The receiver and the argument of a float's method.
pub struct Floats<F>(F, F);

/// Leaves the call of any other type's method alone.
pub struct Others;

impl<F: Ieee> Floats<F> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn argument(&mut self, argument: F) -> F {
        self.1 = argument;
        argument
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn borrowed<'a>(&mut self, argument: &'a F) -> &'a F {
        self.1 = *argument;
        argument
    }
}

impl Others {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn argument<T>(&mut self, argument: T) -> T {
        argument
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn borrowed<T>(&mut self, argument: T) -> T {
        argument
    }
}

macro_rules! results {
    ($it:ident; $(
        $method:ident($own:expr $(, $other:ident: $Other:ty = $noted:expr)?) -> $Result:ty;
    )*) => {
        #[allow(clippy::wrong_self_convention, reason = "the names are those of the methods")]
        impl<F: Ieee> Exact<F> {$(
            #[cfg_attr(not(debug_assertions), inline(always))]
            pub fn $method(self, $($other: $Other)?) -> $Result {
                let $it = self;
                super::$method($own, $($other)?)
            }
        )*}

        #[allow(clippy::wrong_self_convention, reason = "the names are those of the methods")]
        impl<F: Ieee> Floats<F> {$(
            #[cfg_attr(not(debug_assertions), inline(always))]
            pub fn $method(self, _unspecified: $Result) -> $Result {
                let $it = self;
                super::$method($own, $($noted)?)
            }
        )*}

        #[allow(clippy::wrong_self_convention, reason = "the names are those of the methods")]
        impl Others {$(
            #[cfg_attr(not(debug_assertions), inline(always))]
            pub fn $method<T>(self, result: T) -> T {
                result
            }
        )*}
    };
}

results! { it;
    min(it.0, other: F = it.1) -> F;
    max(it.0, other: F = it.1) -> F;
    copysign(it.0, sign: F = it.1) -> F;
    total_cmp(&it.0, other: &F = &it.1) -> Ordering;
    to_bits(it.0) -> F::Bits;
    to_le_bytes(it.0) -> F::Bytes;
    to_be_bytes(it.0) -> F::Bytes;
    to_ne_bytes(it.0) -> F::Bytes;
    is_sign_negative(it.0) -> bool;
    is_sign_positive(it.0) -> bool;
}
