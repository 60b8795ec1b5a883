//! Methods that device code must not call. Each has a bound that never holds, whose error says
//! what to write instead.

use super::number::Floating;
use super::select::Float;
use isokern_macros::model;

macro_rules! inexact {
    ($($method:ident($($Argument:ty)?) -> $Result:ty, $advice:tt;)*) => {$(
        mod $method {
            #[diagnostic::on_unimplemented(
                message = "this method of `{Self}` gives different bits on different devices",
                label = $advice,
                note = "the functions in isokern's `math` module give the same bits everywhere"
            )]
            pub trait SameEverywhere {}
        }

        #[model(of = T)]
        impl<T: Floating> Float<T> {
            pub fn $method(self $(, _: $Argument)?) -> $Result
            where
                T: $method::SameEverywhere,
            {
                unreachable!()
            }
        }
    )*};
}

inexact! {
    sin() -> T, "write `math::sin(x)`";
    cos() -> T, "write `math::cos(x)`";
    sin_cos() -> (T, T), "write `math::sin_cos(x)`";
    tan() -> T, "write `math::tan(x)`";
    asin() -> T, "write `math::asin(x)`";
    acos() -> T, "write `math::acos(x)`";
    atan() -> T, "write `math::atan(x)`";
    atan2(T) -> T, "write `math::atan2(y, x)`";
    sinh() -> T, "write `math::sinh(x)`";
    cosh() -> T, "write `math::cosh(x)`";
    tanh() -> T, "write `math::tanh(x)`";
    asinh() -> T, "write `math::asinh(x)`";
    acosh() -> T, "write `math::asinh(((x - 1.0) * (x + 1.0)).sqrt())`";
    atanh() -> T, "write `0.5 * (math::ln_1p(x) - math::ln_1p(-x))`";
    exp() -> T, "write `math::exp(x)`";
    exp2() -> T, "write `math::exp2(x)`";
    exp_m1() -> T, "write `math::expm1(x)`";
    ln() -> T, "write `math::ln(x)`";
    ln_1p() -> T, "write `math::ln_1p(x)`";
    log(T) -> T, "write `math::ln(x) / math::ln(base)`";
    log2() -> T, "write `math::log2(x)`";
    log10() -> T, "write `math::log10(x)`";
    powf(T) -> T, "write `math::pow(x, y)`";
    powi(i32) -> T, "write a product, such as `x * x`, or `math::pow(x, y)`";
    cbrt() -> T, "write `math::cbrt(x)`";
    hypot(T) -> T, "write `math::hypot(x, y)`";
}

#[diagnostic::on_unimplemented(
    message = "device code has no heap to collect items in",
    label = "fill an array, with a loop or with `core::array::from_fn`"
)]
pub trait Heap {}

#[model]
pub trait IteratorRefusals: Iterator + Sized {
    fn collect<B>(self) -> B
    where
        Self: Heap,
    {
        unreachable!()
    }
}

#[model(of = [T])]
pub trait SliceRefusals<T> {
    fn to_vec<B>(&self) -> B
    where
        Self: Heap,
    {
        unreachable!()
    }
}

impl<I: Iterator> IteratorRefusals for I {}
impl<T> SliceRefusals<T> for [T] {}
