//! Arrays and tuples.

use super::{DeviceType, Layout, Outlined, Plain, Reader, Transfer, Writer, outline, split};
use crate::argument::by_value;
use crate::describe::{Examples, Shape, Sink, Type, example_in};
use core::mem::offset_of;

// SAFETY: the parts are the elements.
unsafe impl<T, const N: usize> Outlined for [T; N] {
    fn outline(sink: &mut dyn Sink) {
        let split = split!(|array, pass| {
            array.iter().for_each(|element| pass.part(element));
            0
        });
        outline::<Self>(sink, Shape::Array(N), &[Type::identity::<T>()], split);
    }

    fn example(_: usize, examples: &mut Examples<'_>) -> Option<Self> {
        let elements = [(); N].map(|()| example_in(examples).map(|it| it.0));
        elements.iter().all(Option::is_some).then(|| elements.map(Option::unwrap))
    }
}

impl<T: DeviceType, const N: usize> DeviceType for [T; N] {
    fn mention_parts(sink: &mut dyn Sink) {
        sink.mention(Type::full::<T>());
    }
}

// SAFETY: elements lie back to back on both sides.
unsafe impl<T: Transfer, const N: usize> Transfer for [T; N] {
    const LAYOUT: Layout =
        Layout { size: T::LAYOUT.size * if N == 0 { 1 } else { N }, ..T::LAYOUT };
    const VERBATIM: bool = T::VERBATIM && N > 0;
    const HAS_FLOATS: bool = T::HAS_FLOATS;
    const STARTS_AS_ZEROS: bool = T::STARTS_AS_ZEROS;

    #[inline]
    fn store(&self, bytes: &mut [u8]) {
        let mut writer = Writer::new(bytes);
        self.iter().for_each(|element| writer.put(element));
    }

    #[inline]
    fn load(bytes: &[u8]) -> Self {
        let mut reader = Reader::new(bytes);
        core::array::from_fn(|_| reader.take())
    }

    #[inline]
    fn canonicalize(&mut self) {
        self.iter_mut().for_each(T::canonicalize);
    }

    #[inline]
    fn canonicalize_stored(bytes: &mut [u8]) {
        super::canonicalize_bytes::<T>(bytes);
    }
}

impl<T: Plain, const N: usize> Plain for [T; N] {}

by_value!([T: Plain, const N: usize] [T; N]);

macro_rules! tuple {
    ($($T:ident $i:tt)*) => {
        // SAFETY: the parts are the fields.
        unsafe impl<$($T),*> Outlined for ($($T,)*) {
            fn outline(sink: &mut dyn Sink) {
                let split = split!(|_tuple, pass| {
                    $(pass.part(&_tuple.$i);)*
                    0
                });
                outline::<Self>(sink, Shape::Tuple, &[$(Type::identity::<$T>()),*], split);
            }

            fn example(_: usize, _examples: &mut Examples<'_>) -> Option<Self> {
                Some(($(example_in::<$T>(_examples)?.0,)*))
            }
        }

        impl<$($T: DeviceType),*> DeviceType for ($($T,)*) {
            fn mention_parts(_sink: &mut dyn Sink) {
                $(_sink.mention(Type::full::<$T>());)*
            }
        }

        // SAFETY: it is verbatim only if verbatim fields fill it in order.
        unsafe impl<$($T: Transfer),*> Transfer for ($($T,)*) {
            const LAYOUT: Layout = Layout::of_struct(&[$($T::LAYOUT),*]);
            const VERBATIM: bool = $($T::VERBATIM &&)* Self::LAYOUT
                .is_filled_by(size_of::<Self>(), &[$((offset_of!(Self, $i), size_of::<$T>())),*]);
            const HAS_FLOATS: bool = $($T::HAS_FLOATS ||)* false;
            const STARTS_AS_ZEROS: bool = $($T::STARTS_AS_ZEROS &&)* true;

            #[inline]
            fn store(&self, bytes: &mut [u8]) {
                let mut _writer = Writer::new(bytes);
                $(_writer.put(&self.$i);)*
            }

            #[inline]
            #[allow(clippy::unused_unit, reason = "the empty tuple is one of them")]
            fn load(bytes: &[u8]) -> Self {
                let mut _reader = Reader::new(bytes);
                ($(_reader.take::<$T>(),)*)
            }

            #[inline]
            fn canonicalize(&mut self) {
                $(self.$i.canonicalize();)*
            }

            #[inline]
            fn canonicalize_stored(bytes: &mut [u8]) {
                let mut _writer = Writer::new(bytes);
                $(_writer.canonicalize::<$T>();)*
            }
        }

        impl<$($T: Plain),*> Plain for ($($T,)*) {}
    };
}

/// Calls a macro for each size of tuple that device code may use.
macro_rules! each_tuple {
    ($action:ident) => {
        each_tuple!($action [] A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11);
    };
    ($action:ident [$($done:tt)*]) => {};
    ($action:ident [$($done:tt)*] $T:ident $i:tt $($rest:tt)*) => {
        $action!($($done)* $T $i);
        each_tuple!($action [$($done)* $T $i] $($rest)*);
    };
}

pub(crate) use each_tuple;

tuple!();
each_tuple!(tuple);
by_value!([]());
