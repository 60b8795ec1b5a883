use crate::abi::*;
use crate::refusal::Refusal;
use std::any::type_name;
use std::fmt;

/// A valid [`isokern_type`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Type {
    Bytes = ISOKERN_TYPE_BYTES,
    U8 = ISOKERN_TYPE_U8,
    U16 = ISOKERN_TYPE_U16,
    U32 = ISOKERN_TYPE_U32,
    U64 = ISOKERN_TYPE_U64,
    I8 = ISOKERN_TYPE_I8,
    I16 = ISOKERN_TYPE_I16,
    I32 = ISOKERN_TYPE_I32,
    I64 = ISOKERN_TYPE_I64,
    F32 = ISOKERN_TYPE_F32,
    F64 = ISOKERN_TYPE_F64,
}

/// Evaluates an expression in which a name stands for the Rust type of a [`Type`].
#[doc(hidden)]
#[macro_export]
macro_rules! __with_type {
    ($type:expr, |$T:ident| $body:expr) => {
        $crate::__with_type!(@each $type, $T, $body,
            Bytes u8 U8 u8 U16 u16 U32 u32 U64 u64 I8 i8 I16 i16 I32 i32 I64 i64 F32 f32 F64 f64)
    };
    (@each $type:expr, $T:ident, $body:expr, $($Variant:ident $Number:ident)*) => {
        match $type {
            $($crate::__private::Type::$Variant => {
                type $T = $Number;
                $body
            })*
        }
    };
}

impl Type {
    pub const NUMBERS: [Self; 10] = {
        use Type::*;
        [U8, U16, U32, U64, I8, I16, I32, I64, F32, F64]
    };

    pub fn new(code: isokern_type) -> Result<Self, Refusal> {
        let known = Self::NUMBERS.into_iter().chain([Self::Bytes]).find(|it| *it as u32 == code);
        known.ok_or_else(|| Refusal::argument(format_args!("{code} is not an ISOKERN_TYPE_ code")))
    }

    /// In bytes. It is the alignment too.
    pub fn size(self) -> usize {
        __with_type!(self, |T| size_of::<T>())
    }

    fn name(self) -> &'static str {
        if self == Self::Bytes { "bytes" } else { __with_type!(self, |T| type_name::<T>()) }
    }

    /// That of a number, or of an array of them. All else is bytes.
    pub(crate) fn of<T>() -> Self {
        Self::NUMBERS.into_iter().find(|it| it.is_element_of::<T>()).unwrap_or(Self::Bytes)
    }

    fn is_element_of<T>(self) -> bool {
        type_name::<T>().trim_start_matches('[').split(';').next() == Some(self.name())
    }

    /// Bytes hold anything, and numbers hold their own type and arrays of it.
    pub(crate) fn require<T>(self) -> Result<(), Refusal> {
        let wanted = type_name::<T>();
        if self == Self::Bytes || self.is_element_of::<T>() {
            return Ok(());
        }
        Err(Refusal::argument(format_args!("it has {self}, but {wanted} is needed")))
    }

    /// The integer that `bytes` hold, if they are exactly one.
    pub(crate) fn integer(self, bytes: &[u8]) -> Option<i128> {
        let is_integer = !matches!(self, Self::Bytes | Self::F32 | Self::F64);
        let bytes = is_integer.then_some(bytes)?;
        __with_type!(self, |T| Some(T::from_ne_bytes(bytes.try_into().ok()?) as i128))
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
