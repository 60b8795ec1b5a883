//! The structs and enums of `core` that device code may use.

use super::{DeviceType, Layout, Outlined, Plain, Reader, Transfer, Writer, outline, split};
use crate::argument::by_value;
use crate::describe::{Derived, Examples, RangeKind, Shape, Sink, Type, Variant, example_in};
use core::array::TryFromSliceError;
use core::cmp::Ordering;
use core::convert::Infallible;
use core::marker::PhantomData;
use core::num::{TryFromIntError, Wrapping};
use core::ops::{Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};

macro_rules! standard {
    ($($Type:ident $(<$($T:ident),*>)?: $shape:expr, |$value:pat_param, $pass:ident| $split:expr
        $(, |$variant:pat_param, $examples:pat_param| $example:expr)?;)*) => {$(
        // SAFETY: each `split` passes on the values of its generic parameters that the shape lists.
        unsafe impl$(<$($T),*>)? Outlined for $Type$(<$($T),*>)? {
            fn outline(sink: &mut dyn Sink) {
                let parts = [$($(Type::identity::<$T>()),*)?];
                outline::<Self>(sink, $shape, &parts, split!(|$value, $pass| $split));
            }

            $(fn example($variant: usize, $examples: &mut Examples<'_>) -> Option<Self> {
                Some($example)
            })?
        }

        impl$(<$($T: DeviceType),*>)? DeviceType for $Type$(<$($T),*>)? {
            fn mention_parts(_sink: &mut dyn Sink) {
                $($(_sink.mention(Type::full::<$T>());)*)?
            }
        }
    )*};
}

/// As the derive would describe it.
const WRAPPING: Shape<'static> = Shape::Data {
    is_specialized: false,
    tag: None,
    align: 1,
    variants: &[Variant { name: "Wrapping", discriminant: 0, fields: &["0"] }],
    derived: &Derived {
        clone: true,
        clone_is_copy: false,
        copy: false,
        default: Some(0),
        partial_eq: true,
        partial_ord: true,
        ord: true,
    },
};

standard! {
    Option<T>: Shape::Option, |option, pass| usize::from(option.as_ref().map(|x| pass.part(x)).is_some()),
        |variant, it| if variant == 0 { None } else { Some(example_in(it)?.0) };
    Result<T, E>: Shape::Result, |result, pass| match result {
        Ok(value) => { pass.part(value); 0 }
        Err(error) => { pass.part(error); 1 }
    }, |variant, it| if variant == 0 { Ok(example_in(it)?.0) } else { Err(example_in(it)?.0) };
    Ordering: Shape::Ordering, |ordering, pass| (*ordering as isize + 1) as usize,
        |variant, _| variant.cmp(&1);
    Range<T>: Shape::Range(RangeKind::HalfOpen), |range, pass| {
        pass.part(&range.start);
        pass.part(&range.end);
        0
    }, |_, it| example_in(it)?.0..example_in(it)?.0;
    RangeInclusive<T>: Shape::Range(RangeKind::Inclusive), |range, pass| {
        pass.part(range.start());
        pass.part(range.end());
        0
    }, |_, it| example_in(it)?.0..=example_in(it)?.0;
    RangeFrom<T>: Shape::Range(RangeKind::From), |range, pass| { pass.part(&range.start); 0 };
    RangeTo<T>: Shape::Range(RangeKind::To), |range, pass| { pass.part(&range.end); 0 };
    RangeToInclusive<T>: Shape::Range(RangeKind::ToInclusive), |range, pass| { pass.part(&range.end); 0 };
    RangeFull: Shape::Range(RangeKind::Full), |_, pass| 0;
    Wrapping<T>: WRAPPING, |wrapping, pass| { pass.part(&wrapping.0); 0 },
        |_, it| Wrapping(example_in(it)?.0);
    // A device keeps nothing of these errors.
    Infallible: Shape::Tuple, |_, pass| 0;
    TryFromIntError: Shape::Tuple, |_, pass| 0, |_, _| u8::try_from(-1).err()?;
    TryFromSliceError: Shape::Tuple, |_, pass| 0, |_, _| <[u8; 1]>::try_from(&[][..]).err()?;
}

// SAFETY: it has no parts.
unsafe impl<T: ?Sized> Outlined for PhantomData<T> {
    fn outline(sink: &mut dyn Sink) {
        outline::<Self>(sink, Shape::Tuple, &[], |_, _| 0);
    }

    fn example(_: usize, _: &mut Examples<'_>) -> Option<Self> {
        Some(Self)
    }
}

impl<T: ?Sized> DeviceType for PhantomData<T> {
    fn mention_parts(_: &mut dyn Sink) {}
}

// SAFETY: it is not verbatim.
unsafe impl<T: Send + Sync + ?Sized> Transfer for PhantomData<T> {
    const LAYOUT: Layout = <()>::LAYOUT;
    const VERBATIM: bool = false;
    const HAS_FLOATS: bool = false;
    const STARTS_AS_ZEROS: bool = true;

    fn store(&self, _: &mut [u8]) {}

    fn load(_: &[u8]) -> Self {
        Self
    }

    fn canonicalize(&mut self) {}
}

// SAFETY: it is not verbatim.
unsafe impl Transfer for Ordering {
    const LAYOUT: Layout = i8::LAYOUT;
    const VERBATIM: bool = false;
    const HAS_FLOATS: bool = false;
    const STARTS_AS_ZEROS: bool = true;

    fn store(&self, bytes: &mut [u8]) {
        (*self as i8).store(bytes);
    }

    fn load(bytes: &[u8]) -> Self {
        i8::load(bytes).cmp(&0)
    }

    fn canonicalize(&mut self) {}
}

// SAFETY: it is not verbatim.
unsafe impl<T: Transfer> Transfer for Option<T> {
    const LAYOUT: Layout = <(bool, T)>::LAYOUT;
    const VERBATIM: bool = false;
    const HAS_FLOATS: bool = T::HAS_FLOATS;
    const STARTS_AS_ZEROS: bool = true;

    fn store(&self, bytes: &mut [u8]) {
        if let Some(value) = self {
            let mut writer = Writer::new(bytes);
            writer.put(&true);
            writer.put(value);
        }
    }

    fn load(bytes: &[u8]) -> Self {
        let mut reader = Reader::new(bytes);
        reader.take::<bool>().then(|| reader.take())
    }

    fn canonicalize(&mut self) {
        self.iter_mut().for_each(T::canonicalize);
    }
}

// SAFETY: it is not verbatim.
unsafe impl<T: Transfer, E: Transfer> Transfer for Result<T, E> {
    const LAYOUT: Layout = <(bool, T, E)>::LAYOUT;
    const VERBATIM: bool = false;
    const HAS_FLOATS: bool = T::HAS_FLOATS || E::HAS_FLOATS;
    const STARTS_AS_ZEROS: bool = T::STARTS_AS_ZEROS;

    fn store(&self, bytes: &mut [u8]) {
        let mut writer = Writer::new(bytes);
        writer.put(&self.is_err());
        match self {
            Ok(value) => writer.put(value),
            Err(error) => {
                writer.skip::<T>();
                writer.put(error);
            }
        }
    }

    fn load(bytes: &[u8]) -> Self {
        let (failed, value, error) = Transfer::load(bytes);
        if failed { Err(error) } else { Ok(value) }
    }

    fn canonicalize(&mut self) {
        match self {
            Ok(value) => value.canonicalize(),
            Err(error) => error.canonicalize(),
        }
    }
}

// SAFETY: it is `repr(transparent)`, so it is verbatim if `T` is.
unsafe impl<T: Transfer> Transfer for Wrapping<T> {
    const LAYOUT: Layout = T::LAYOUT;
    const VERBATIM: bool = T::VERBATIM;
    const HAS_FLOATS: bool = T::HAS_FLOATS;
    const STARTS_AS_ZEROS: bool = T::STARTS_AS_ZEROS;

    fn store(&self, bytes: &mut [u8]) {
        self.0.store(bytes);
    }

    fn load(bytes: &[u8]) -> Self {
        Self(T::load(bytes))
    }

    fn canonicalize(&mut self) {
        self.0.canonicalize();
    }

    fn canonicalize_stored(bytes: &mut [u8]) {
        T::canonicalize_stored(bytes);
    }
}

impl<T: Plain> Plain for Wrapping<T> {}
impl<T: Send + Sync + ?Sized + 'static> Plain for PhantomData<T> {}
impl Plain for Ordering {}
impl<T: Plain> Plain for Option<T> {}
impl<T: Plain, E: Plain> Plain for Result<T, E> {}

by_value!([T: Send + Sync + ?Sized + 'static] PhantomData<T>);
by_value!([] Ordering);
by_value!([T: Plain, E: Plain] Result<T, E>);
by_value!([T: Plain] Wrapping<T>);
