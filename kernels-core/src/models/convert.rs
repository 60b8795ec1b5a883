use super::device::Device;
use super::number::Number;
use isokern_macros::model;

#[model]
pub trait CloneModel: Clone {
    #[builtin(Clone)]
    fn clone(&self) -> Self {}

    #[builtin(CloneFrom)]
    fn clone_from(&mut self, source: &Self) {}
}

#[model]
pub trait DefaultModel: Default {
    #[builtin(Default)]
    fn default() -> Self {}
}

#[model]
pub trait FromModel<T>: From<T> {
    #[builtin(From)]
    fn from(value: T) -> Self {}
}

#[model]
pub trait IntoModel<T>: Into<T> {
    #[builtin(From)]
    fn into(self) -> T {}
}

#[model]
pub trait TryFromModel<T>: TryFrom<T> {
    #[builtin(TryFrom)]
    fn try_from(value: T) -> Result<Self, Self::Error> {}
}

#[model]
pub trait TryIntoModel<T>: TryInto<T> {
    #[builtin(TryFrom)]
    fn try_into(self) -> Result<T, Self::Error> {}
}

/// The functions of numbers that take no `self`.
#[model]
pub trait NumberFunctions: Number {
    #[builtin(Numeric(Numeric::Bitcast))]
    fn from_bits(bits: Self::Word) -> Self {}

    fn from_le_bytes(bytes: Self::ByteArray) -> Self {
        let mut word: Self::Word = Device::zeroed();
        for index in 0..Self::BITS >> 3 {
            word = word | (Device::cast::<u8, Self::Word>(bytes[index as usize]) << (8 * index));
        }
        Self::from_word(word)
    }

    fn from_be_bytes(bytes: Self::ByteArray) -> Self {
        let mut word: Self::Word = Device::zeroed();
        for index in 0..Self::BITS >> 3 {
            word = (word << 8u32) | Device::cast::<u8, Self::Word>(bytes[index as usize]);
        }
        Self::from_word(word)
    }

    fn from_ne_bytes(bytes: Self::ByteArray) -> Self {
        Self::from_le_bytes(bytes)
    }

    fn from_le(x: Self) -> Self {
        x
    }

    fn from_be(x: Self) -> Self {
        Device::cast(Device::cast::<Self, Self::Word>(x).swap_bytes())
    }
}

impl<T: Clone> CloneModel for T {}
impl<T: Default> DefaultModel for T {}
impl<T, U: From<T>> FromModel<T> for U {}
impl<T: Into<U>, U> IntoModel<U> for T {}
impl<T, U: TryFrom<T>> TryFromModel<T> for U {}
impl<T: TryInto<U>, U> TryIntoModel<U> for T {}
impl<T: Number> NumberFunctions for T {}
