use crate::Launcher;
use crate::refusal::Refusal;
use crate::signature::Expected;
use crate::supply::{CheckedArgument, Supply};
use isokern::{Partition, Plain, Specialized, View, ViewMut};
use std::error::Error;

/// What C can pass to an exported kernel or function.
///
/// | Type | C passes |
/// |---|---|
/// | An integer or `bool` | A value of any integer type, if it fits |
/// | `f32`, `f64`, an array, [`Value`] | A value of that type |
/// | [`View`], [`ViewMut`] | A buffer |
/// | [`Partition`] | A buffer, and then the size of a chunk or a buffer of `u32` offsets |
/// | `Option` | What its content takes, or null in place of each such argument |
/// | [`Specialized`], a tuple | What their contents take |
///
/// The elements of a buffer or a value are numbers, or arrays or `#[repr(C)]` structs of them without
/// padding. C passes a struct as `ISOKERN_TYPE_BYTES`.
#[diagnostic::on_unimplemented(
    message = "C cannot pass `{Self}`",
    note = "export a function that takes views, numbers and `Value`s, and launches the kernel"
)]
pub trait Parameter<'a>: Sized {
    /// How many of C's arguments it takes.
    #[doc(hidden)]
    const COUNT: usize = 1;

    #[doc(hidden)]
    fn expected() -> Vec<Expected>;

    #[doc(hidden)]
    fn take(supply: &mut Supply<'a>) -> Result<Self, Refusal>;
}

/// A struct that C passes by value to an exported function.
#[derive(Clone, Copy, Debug)]
pub struct Value<T>(pub T);

macro_rules! parameters {
    ($([$($generics:tt)*] $Type:ty: $role:ident $Element:ty, |$supply:ident| $take:expr;)*) => {$(
        impl<'a, $($generics)*> Parameter<'a> for $Type {
            fn expected() -> Vec<Expected> {
                vec![Expected::of::<$Element>(Expected::$role)]
            }

            fn take($supply: &mut Supply<'a>) -> Result<Self, Refusal> {
                $take
            }
        }
    )*};
}

parameters! {
    [] f32: VALUE f32, |supply| supply.value();
    [] f64: VALUE f64, |supply| supply.value();
    [T: Plain, const N: usize] [T; N]: VALUE T, |supply| supply.value();
    [T: Plain] Value<T>: VALUE T, |supply| supply.value().map(Value);
    [T: Plain] View<'a, T>: READ T, |supply| supply.view();
    [T: Plain] ViewMut<'a, T>: WRITTEN T, |supply| supply.view_mut();
    [] bool: INTEGER u8, |supply| match supply.integer()? {
        switch @ (0_i128 | 1) => Ok(switch == 1),
        other => Err(Refusal::argument(format_args!("it is {other}, but a bool is 0 or 1"))),
    };
}

macro_rules! integers {
    ($($Type:ty)*) => { parameters! { $([] $Type: INTEGER i64, |supply| supply.integer();)* } };
}

integers!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);

impl<'a, T: Plain> Parameter<'a> for Partition<'a, T> {
    const COUNT: usize = 2;

    fn expected() -> Vec<Expected> {
        vec![Expected::of::<T>(Expected::WRITTEN), Expected::of::<u32>(Expected::PARTS)]
    }

    fn take(supply: &mut Supply<'a>) -> Result<Self, Refusal> {
        let whole = supply.view_mut()?;
        Ok(match supply.peek() {
            Some(CheckedArgument::Buffer(_)) => whole.segments(supply.view()?),
            _ => whole.chunks(supply.integer()?),
        })
    }
}

impl<'a, P: Parameter<'a>> Parameter<'a> for Option<P> {
    const COUNT: usize = P::COUNT;

    fn expected() -> Vec<Expected> {
        P::expected().into_iter().map(|it| Expected { is_optional: true, ..it }).collect()
    }

    fn take(supply: &mut Supply<'a>) -> Result<Self, Refusal> {
        if !matches!(supply.peek(), Some(CheckedArgument::Absent)) {
            return P::take(supply).map(Some);
        }
        if (0..P::COUNT).all(|_| matches!(supply.next(), CheckedArgument::Absent)) {
            return Ok(None);
        }
        Err(Refusal::argument("it must be null, as the argument before it is"))
    }
}

impl<'a, P: Parameter<'a>> Parameter<'a> for Specialized<P> {
    const COUNT: usize = P::COUNT;

    fn expected() -> Vec<Expected> {
        P::expected()
    }

    fn take(supply: &mut Supply<'a>) -> Result<Self, Refusal> {
        P::take(supply).map(Self::new)
    }
}

/// A function whose own parameters are the tuple `P`.
#[diagnostic::on_unimplemented(
    message = "this function cannot be exported",
    note = "it must take a `&mut Launcher`, a `usize` and at most 12 more parameters, and return `Result<(), E>`"
)]
pub trait Function<P> {
    fn call(self, on: &mut Launcher<'_>, units: usize, parameters: P)
    -> Result<(), Box<dyn Error>>;
}

macro_rules! tuples {
    (@one $($P:ident)*) => {
        #[allow(unused_variables, reason = "the empty tuple takes nothing")]
        impl<'a, $($P: Parameter<'a>),*> Parameter<'a> for ($($P,)*) {
            const COUNT: usize = 0 $(+ $P::COUNT)*;

            fn expected() -> Vec<Expected> {
                <[Vec<Expected>]>::concat(&[$($P::expected()),*])
            }

            fn take(supply: &mut Supply<'a>) -> Result<Self, Refusal> {
                Ok(($($P::take(supply)?,)*))
            }
        }

        #[allow(non_snake_case, reason = "each value has the name of its type")]
        impl<Exported, Fault, $($P),*> Function<($($P,)*)> for Exported
        where
            Exported: FnOnce(&mut Launcher<'_>, usize, $($P),*) -> Result<(), Fault>,
            Fault: Into<Box<dyn Error>>,
        {
            fn call(
                self,
                on: &mut Launcher<'_>,
                units: usize,
                ($($P,)*): ($($P,)*),
            ) -> Result<(), Box<dyn Error>> {
                self(on, units, $($P),*).map_err(Into::into)
            }
        }
    };
    () => { tuples!(@one); };
    ($First:ident $($Rest:ident)*) => {
        tuples!(@one $First $($Rest)*);
        tuples!($($Rest)*);
    };
}

tuples!(A B C D E F G H I J K L);
