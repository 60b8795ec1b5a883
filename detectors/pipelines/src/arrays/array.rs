use super::element::{Element, Stored, Values, with_values};
use isokern::__private::prefer_huge_pages;
use std::borrow::Cow;

/// Numbers of one type, with a shape, in row-major order.
///
/// A number converts into an array without axes, a vector into an array with one, and a vector of
/// rows into an array with two.
#[derive(Clone, Debug)]
pub struct Array {
    shape: Vec<usize>,
    pub(super) values: Values,
}

impl Array {
    /// An array of the given shape.
    ///
    /// # Panics
    /// If `values` does not have one element for each place in `shape`.
    pub fn new<T: Element>(shape: &[usize], values: Vec<T>) -> Self {
        Self::over(shape, values.into())
    }

    /// Like [`new`](Self::new), but the values may lie in the memory of a C or Python program.
    #[doc(hidden)]
    pub fn over<T: Element>(shape: &[usize], values: Cow<'static, [T]>) -> Self {
        assert_eq!(shape.iter().product::<usize>(), values.len(), "values do not fill the shape");
        Self { shape: shape.to_vec(), values: T::wrap(values) }
    }

    /// The length of each axis.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.shape.iter().product()
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The elements' type, as Rust spells it.
    pub fn type_name(&self) -> &'static str {
        fn name<T: Element>(_: &[T]) -> &'static str {
            T::NAME
        }
        with_values!(&self.values, |values| name(values))
    }

    /// The elements, if their type is `T`.
    pub fn as_slice<T: Element>(&self) -> Option<&[T]> {
        T::slice(&self.values)
    }

    /// The elements, if their type is `T`, and otherwise the array again.
    pub fn into_vec<T: Element>(self) -> Result<Vec<T>, Self> {
        let Self { shape, values } = self;
        T::unwrap(values).map(Cow::into_owned).map_err(|values| Self { shape, values })
    }

    /// The same elements, in a shape that has room for just so many.
    pub(crate) fn reshaped(self, shape: Vec<usize>) -> Self {
        assert_eq!(shape.iter().product::<usize>(), self.len(), "values do not fill the shape");
        Self { shape, ..self }
    }

    /// The elements as `T`. Floats are rounded to the nearest.
    pub(crate) fn converted<T: Element>(&self) -> Result<Cow<'_, [T]>, Unconvertible> {
        if let Some(same) = self.as_slice() {
            return Ok(Cow::Borrowed(same));
        }
        let mut converted = with_room(self.len()).ok_or(Unconvertible::NoMemory)?;
        with_values!(&self.values, |values| {
            for (i, value) in values.iter().enumerate() {
                converted.push(T::nearest(value.number()).ok_or(Unconvertible::Element(i))?);
            }
        });
        Ok(converted.into())
    }

    /// The element at a flat index, in decimal.
    pub(crate) fn decimal(&self, flat: usize) -> String {
        with_values!(&self.values, |values| format!("{:?}", values[flat]))
    }
}

/// The index on each axis of the element at a flat index.
pub(crate) fn coordinates(shape: &[usize], mut flat: usize) -> Vec<usize> {
    let mut index = vec![0; shape.len()];
    for (coordinate, len) in index.iter_mut().zip(shape).rev() {
        (*coordinate, flat) = (flat % len, flat / len);
    }
    index
}

/// Why an array cannot have another type.
pub(crate) enum Unconvertible {
    /// The one at this flat index does not fit it.
    Element(usize),
    NoMemory,
}

/// An empty vector with room for `len` elements, if there is the memory.
pub(crate) fn with_room<T>(len: usize) -> Option<Vec<T>> {
    let mut values = Vec::new();
    values.try_reserve_exact(len).ok()?;
    prefer_huge_pages(values.spare_capacity_mut());
    Some(values)
}

impl<T: Element> From<T> for Array {
    fn from(value: T) -> Self {
        Self::new(&[], vec![value])
    }
}

impl<T: Element> From<Vec<T>> for Array {
    fn from(values: Vec<T>) -> Self {
        Self::new(&[values.len()], values)
    }
}

impl<T: Element, const N: usize> From<Vec<[T; N]>> for Array {
    fn from(rows: Vec<[T; N]>) -> Self {
        Self::new(&[rows.len(), N], rows.into_flattened())
    }
}
