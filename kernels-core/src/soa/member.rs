//! What a member is, and how many bytes it takes.

use super::{Association, Entries};
use crate::Plain;
use crate::types::canonicalize_bytes;

/// One field of a struct that derives `Soa`.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Member {
    name: &'static str,
    shape: Shape,
    element_bytes: usize,
    pub(super) alignment: usize,
    /// Makes the NaNs canonical in bytes that start with the member.
    pub(super) canonicalize: fn(&mut [u8]),
}

#[derive(Clone, Copy, Debug)]
enum Shape {
    /// This many padded columns, one after another.
    Columns(usize),
    /// This many bytes, whatever the number of rows.
    Fixed(usize),
}

/// Where a member lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Placement {
    /// The name of its field.
    pub name: &'static str,
    /// Its distance in bytes from the start of the layout.
    pub offset: usize,
    /// Its size, with padding.
    pub bytes: usize,
}

impl Member {
    pub const fn column<T: Plain>(name: &'static str) -> Self {
        Self::of::<T>(name, Shape::Columns(1))
    }

    pub const fn matrix<M: Entries>(name: &'static str) -> Self {
        assert!(M::COUNT > 0, "a matrix column needs at least one entry");
        assert!(
            size_of::<M::Entry>().is_power_of_two(),
            "the entries of a matrix column must be numbers"
        );
        // The stride between entries is counted in elements, so the padded size must be a whole
        // number of them.
        Self {
            alignment: size_of::<M::Entry>(),
            ..Self::of::<M::Entry>(name, Shape::Columns(M::COUNT))
        }
    }

    pub const fn scalar<T: Plain>(name: &'static str) -> Self {
        Self::of::<T>(name, Shape::Fixed(size_of::<T>()))
    }

    pub const fn lists<A: Association>(name: &'static str) -> Self {
        let content = Self::of::<A::Value>(
            name,
            Shape::Fixed(A::CONTENT_OFFSET + A::CAPACITY * size_of::<A::Value>()),
        );
        assert!(A::CAPACITY < u32::MAX as usize, "an association holds fewer than 2^32 - 1 values");
        Self {
            alignment: larger(content.alignment, align_of::<u32>()),
            canonicalize: |_| {},
            ..content
        }
    }

    const fn of<T: Plain>(name: &'static str, shape: Shape) -> Self {
        assert!(
            T::VERBATIM,
            "a member must be a number, or an array or `#[repr(C)]` struct of them without padding: \
             no `bool` and no enum, since any bytes must be a value"
        );
        let alignment = larger(align_of::<T>(), T::LAYOUT.align);
        Self {
            name,
            shape,
            element_bytes: size_of::<T>(),
            alignment,
            canonicalize: canonicalize_bytes::<T>,
        }
    }

    /// `None` if the member's end cannot be counted.
    pub(super) fn place(&self, offset: usize, rows: usize, alignment: usize) -> Option<Placement> {
        let (count, unpadded) = match self.shape {
            Shape::Columns(count) => (count, rows.checked_mul(self.element_bytes)?),
            Shape::Fixed(bytes) => (1, bytes),
        };
        let bytes = unpadded.checked_next_multiple_of(alignment)?.checked_mul(count)?;
        offset.checked_add(bytes).map(|_| Placement { name: self.name, offset, bytes })
    }
}

const fn larger(a: usize, b: usize) -> usize {
    if a > b { a } else { b }
}
