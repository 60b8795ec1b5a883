use std::borrow::Cow;
use std::fmt;

/// A type that arrays hold: `bool`, an integer of 8 to 64 bits, `f32` or `f64`.
pub trait Element: Stored + Copy + Default + Send + Sync + fmt::Debug + 'static {}

/// The value of any element, without loss.
#[derive(Clone, Copy)]
pub enum Number {
    Integer(i128),
    Real(f64),
}

pub trait Stored: Clone + 'static {
    const NAME: &'static str;

    fn wrap(values: Cow<'static, [Self]>) -> Values;
    fn slice(values: &Values) -> Option<&[Self]>;
    fn number(self) -> Number;
    fn unwrap(values: Values) -> Result<Cow<'static, [Self]>, Values>;
    /// `None` unless this type has that very value, or is a float whose range has it.
    fn nearest(number: Number) -> Option<Self>;
    fn bits(self) -> u64;

    /// Where the value lies on a line that has one step between neighbours. A NaN lies nowhere.
    fn position(self) -> Option<i128> {
        self.number().integer()
    }
}

impl Number {
    fn integer(self) -> Option<i128> {
        match self {
            Self::Integer(integer) => Some(integer),
            // What saturates here fits no element type.
            Self::Real(real) => (real.fract() == 0.0).then_some(real as i128),
        }
    }
}

macro_rules! conversions {
    (switch $T:ident) => {
        fn number(self) -> Number {
            Number::Integer(self.into())
        }

        fn nearest(number: Number) -> Option<Self> {
            number.integer().filter(|value| matches!(value, 0 | 1)).map(|value| value == 1)
        }

        fn bits(self) -> u64 {
            self.into()
        }
    };
    (integer $T:ident) => {
        fn number(self) -> Number {
            Number::Integer(self.into())
        }

        fn nearest(number: Number) -> Option<Self> {
            number.integer()?.try_into().ok()
        }

        fn bits(self) -> u64 {
            self as u64 & (u64::MAX >> (64 - $T::BITS))
        }
    };
    (real $T:ident) => {
        fn number(self) -> Number {
            Number::Real(self.into())
        }

        fn nearest(number: Number) -> Option<Self> {
            match number {
                Number::Integer(integer) => Some(integer as $T),
                Number::Real(real) => {
                    Some(real as $T).filter(|it| it.is_finite() == real.is_finite())
                }
            }
        }

        fn bits(self) -> u64 {
            self.to_bits().into()
        }

        fn position(self) -> Option<i128> {
            let steps = i128::from(self.abs().to_bits());
            (!self.is_nan()).then_some(if self.is_sign_negative() { -steps } else { steps })
        }
    };
}

macro_rules! elements {
    ($($Variant:ident: $class:ident $T:ident),*) => {
        /// The elements of one array.
        #[derive(Clone, Debug)]
        pub enum Values {
            $($Variant(Cow<'static, [$T]>)),*
        }

        $(
            impl Element for $T {}

            impl Stored for $T {
                const NAME: &'static str = stringify!($T);

                fn wrap(values: Cow<'static, [Self]>) -> Values {
                    Values::$Variant(values)
                }

                fn slice(values: &Values) -> Option<&[Self]> {
                    if let Values::$Variant(values) = values { Some(values) } else { None }
                }

                fn unwrap(values: Values) -> Result<Cow<'static, [Self]>, Values> {
                    if let Values::$Variant(values) = values { Ok(values) } else { Err(values) }
                }

                conversions!($class $T);
            }
        )*

        /// Evaluates an expression for the vector inside, whatever its type.
        macro_rules! with_values {
            ($values:expr, |$vector:ident| $body:expr) => {
                match $values {
                    $($crate::arrays::element::Values::$Variant($vector) => $body),*
                }
            };
        }

        pub(crate) use with_values;
    };
}

elements! {
    Bool: switch bool,
    U8: integer u8, U16: integer u16, U32: integer u32, U64: integer u64,
    I8: integer i8, I16: integer i16, I32: integer i32, I64: integer i64,
    F32: real f32, F64: real f64
}
