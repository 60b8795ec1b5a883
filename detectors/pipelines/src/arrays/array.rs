use super::element::{Element, Stored, Values, with_values};
use std::borrow::Cow;
use std::fmt;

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

    /// Like [`new`](Self::new), but the values may lie in the memory of a C program.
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

    /// The elements as `T`, or the flat index of the first that `T` cannot hold exactly.
    pub(crate) fn converted<T: Element>(&self) -> Result<Cow<'_, [T]>, usize> {
        if let Some(same) = self.as_slice() {
            return Ok(Cow::Borrowed(same));
        }
        with_values!(&self.values, |values| {
            values
                .iter()
                .enumerate()
                .map(|(i, value)| T::exactly(value.number()).ok_or(i))
                .collect()
        })
    }

    /// The element at a flat index, in decimal.
    pub(crate) fn decimal(&self, flat: usize) -> String {
        with_values!(&self.values, |values| format!("{:?}", values[flat]))
    }

    /// The index on each axis of the element at a flat index.
    pub(crate) fn coordinates(&self, mut flat: usize) -> Vec<usize> {
        let mut index = vec![0; self.shape.len()];
        for (coordinate, len) in index.iter_mut().zip(&self.shape).rev() {
            (*coordinate, flat) = (flat % len, flat / len);
        }
        index
    }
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

/// Prints a shape whose free axes are `None`, such as `[any, 5]`.
pub(crate) struct Shape<'a>(pub &'a [Option<usize>]);

impl fmt::Display for Shape<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let axis = |len: &Option<usize>| len.map_or("any".to_owned(), |len| len.to_string());
        write!(f, "[{}]", self.0.iter().map(axis).collect::<Vec<_>>().join(", "))
    }
}
