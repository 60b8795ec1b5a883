use crate::arrays::Element;
use isokern::{Buffer, Lent, Plain, View};

/// What one item sees of an array: a number, or nested arrays that cover its last axes.
pub(crate) trait Row: Plain {
    type Element: Element;

    fn shape() -> Vec<usize>;
    fn group(elements: &[Self::Element]) -> &[Self];
    fn flatten(rows: Vec<Self>) -> Vec<Self::Element>;
}

macro_rules! numbers {
    ($($T:ident)*) => {$(
        impl Row for $T {
            type Element = Self;

            fn shape() -> Vec<usize> {
                Vec::new()
            }

            fn group(elements: &[Self]) -> &[Self] {
                elements
            }

            fn flatten(rows: Vec<Self>) -> Vec<Self> {
                rows
            }
        }
    )*};
}

numbers!(u8 u16 u32 u64 i8 i32 f32 f64);

impl<R: Row, const N: usize> Row for [R; N] {
    type Element = R::Element;

    fn shape() -> Vec<usize> {
        [vec![N], R::shape()].concat()
    }

    fn group(elements: &[R::Element]) -> &[Self] {
        R::group(elements).as_chunks().0
    }

    fn flatten(rows: Vec<Self>) -> Vec<R::Element> {
        R::flatten(rows.into_flattened())
    }
}

/// An input that kernels can read: the caller's own array, or a converted copy.
pub(crate) enum Resident<'a, T> {
    Lent(Lent<'a, T>),
    Owned(Buffer<T>),
}

impl<T: Plain> Resident<'_, T> {
    pub fn view(&self) -> View<'_, T> {
        match self {
            Self::Lent(lent) => lent.view(),
            Self::Owned(buffer) => buffer.view(),
        }
    }

    pub fn len(&self) -> usize {
        self.view().len()
    }
}
