//! Probes of methods that device code must not call. Each has a bound that never holds, whose error
//! says what to write instead. From `#[model]` they would give that error three times.

#![allow(non_snake_case, reason = "that is how a probe is named")]

use super::select::Float;
use crate::describe::{Closure, Description, Named, Probe};

type Refused<R, S> = Probe<R, Closure<fn() -> Description>, Named, S>;

macro_rules! inexact {
    ($($probe:ident($($Argument:ty)?) -> $Result:ty, $advice:tt;)*) => {$(
        mod $probe {
            #[diagnostic::on_unimplemented(
                message = "this method of `{Self}` gives different bits on different devices",
                label = $advice
            )]
            pub trait Portable {}
        }

        impl<T> Float<T> {
            pub fn $probe(self $(, _: $Argument)?) -> Refused<$Result, T>
            where
                T: $probe::Portable,
            {
                unreachable!()
            }
        }
    )*};
}

inexact! {
    sin__marked_gpu_hd() -> T, "write `math::sin(x)`";
    cos__marked_gpu_hd() -> T, "write `math::cos(x)`";
    sin_cos__marked_gpu_hd() -> (T, T), "write `math::sin_cos(x)`";
    tan__marked_gpu_hd() -> T, "write `math::tan(x)`";
    asin__marked_gpu_hd() -> T, "write `math::asin(x)`";
    acos__marked_gpu_hd() -> T, "write `math::acos(x)`";
    atan__marked_gpu_hd() -> T, "write `math::atan(x)`";
    atan2__marked_gpu_hd(T) -> T, "write `math::atan2(y, x)`";
    sinh__marked_gpu_hd() -> T, "write `math::sinh(x)`";
    cosh__marked_gpu_hd() -> T, "write `math::cosh(x)`";
    tanh__marked_gpu_hd() -> T, "write `math::tanh(x)`";
    asinh__marked_gpu_hd() -> T, "write `math::asinh(x)`";
    acosh__marked_gpu_hd() -> T, "write `math::asinh(((x - 1.0) * (x + 1.0)).sqrt())`";
    atanh__marked_gpu_hd() -> T, "write `0.5 * (math::ln_1p(x) - math::ln_1p(-x))`";
    exp__marked_gpu_hd() -> T, "write `math::exp(x)`";
    exp2__marked_gpu_hd() -> T, "write `math::exp2(x)`";
    exp_m1__marked_gpu_hd() -> T, "write `math::expm1(x)`";
    ln__marked_gpu_hd() -> T, "write `math::ln(x)`";
    ln_1p__marked_gpu_hd() -> T, "write `math::ln_1p(x)`";
    log__marked_gpu_hd(T) -> T, "write `math::ln(x) / math::ln(base)`";
    log2__marked_gpu_hd() -> T, "write `math::log2(x)`";
    log10__marked_gpu_hd() -> T, "write `math::log10(x)`";
    powf__marked_gpu_hd(T) -> T, "write `math::pow(x, y)`";
    powi__marked_gpu_hd(i32) -> T, "write a product, such as `x * x`, or `math::pow(x, y)`";
    cbrt__marked_gpu_hd() -> T, "write `math::cbrt(x)`";
    hypot__marked_gpu_hd(T) -> T, "write `math::hypot(x, y)`";
}

#[diagnostic::on_unimplemented(
    message = "device code has no heap to collect items in",
    label = "fill an array, with a loop or with `core::array::from_fn`"
)]
pub trait Heap {}

pub trait IteratorRefusals: Iterator + Sized {
    fn collect__marked_gpu_hd<B>(self) -> Refused<B, Self>
    where
        Self: Heap,
    {
        unreachable!()
    }
}

pub trait SliceRefusals {
    fn to_vec__marked_gpu_hd<B>(&self) -> Refused<B, &Self>
    where
        Self: Heap,
    {
        unreachable!()
    }
}

impl<I: Iterator> IteratorRefusals for I {}
impl<T> SliceRefusals for [T] {}
