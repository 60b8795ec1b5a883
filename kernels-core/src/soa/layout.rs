//! The places of a structure's members, for a number of rows.

use core::fmt;
use core::marker::PhantomData;

use super::carver::{Bytes, Carver};
use super::{Placement, Soa};
use crate::{View, ViewMut};

/// CMSSW counts rows in an `int`.
const MAX_ROWS: usize = i32::MAX as usize;

/// Where the members of `S` lie for a number of rows. It owns no memory.
///
/// Each method that takes bytes uses the first [`bytes`](Self::bytes) of them. It refuses fewer,
/// and bytes that start where an element may not.
pub struct Layout<S> {
    rows: usize,
    bytes: usize,
    structure: PhantomData<fn() -> S>,
}

/// Why there is no layout, or why it does not fit some memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the variants describe their fields")]
pub enum LayoutError {
    /// There are more than 2³¹ − 1 rows, or more bytes than can be addressed.
    TooManyRows { rows: usize },
    /// The memory has too few bytes.
    TooShort { found: usize, needed: usize },
    /// The memory does not start at a multiple of the alignment that the members' types need.
    Misaligned { needed: usize },
}

impl<S: Soa> Layout<S> {
    /// The strictest alignment of any member's elements.
    const ELEMENT_ALIGNMENT: usize = {
        let (mut strictest, mut index) = (1, 0);
        while index < S::MEMBERS.len() {
            if S::MEMBERS[index].alignment > strictest {
                strictest = S::MEMBERS[index].alignment;
            }
            index += 1;
        }
        strictest
    };

    /// The layout for this many rows.
    pub fn new(rows: usize) -> Result<Self, LayoutError> {
        const {
            let fits = S::ALIGNMENT.is_power_of_two() && S::ALIGNMENT >= Self::ELEMENT_ALIGNMENT;
            assert!(
                fits,
                "`alignment` must be a power of two, and at least that of every member's type"
            );
        }
        let end = S::MEMBERS
            .iter()
            .try_fold(0, |end, member| Some(end + member.place(end, rows, S::ALIGNMENT)?.bytes));
        match end {
            Some(bytes) if rows <= MAX_ROWS && bytes <= isize::MAX as usize => {
                Ok(Self { rows, bytes, structure: PhantomData })
            }
            _ => Err(LayoutError::TooManyRows { rows }),
        }
    }

    /// The number of rows.
    pub fn rows(self) -> usize {
        self.rows
    }

    /// The size in bytes, which is also where another layout may begin.
    pub fn bytes(self) -> usize {
        self.bytes
    }

    /// Where each member lies, in the order of declaration.
    pub fn members(self) -> impl Iterator<Item = Placement> {
        S::MEMBERS.iter().scan(0, move |end, member| {
            member.place(*end, self.rows, S::ALIGNMENT).inspect(|placement| *end += placement.bytes)
        })
    }

    /// Reads the host's `bytes` as this structure, with no copy.
    pub fn view(self, bytes: &[u8]) -> Result<S::View<'_>, LayoutError> {
        self.carver(bytes).map(S::view)
    }

    /// Reads and writes the host's `bytes` as this structure, with no copy.
    pub fn view_mut(self, bytes: &mut [u8]) -> Result<S::ViewMut<'_>, LayoutError> {
        self.carver(bytes).map(S::view_mut)
    }

    /// Lends a device's `bytes` to a kernel's `NameView` parameter.
    pub fn lend(self, bytes: View<'_, u8>) -> Result<S::ViewHost<'_>, LayoutError> {
        self.carver(bytes).map(S::view_host)
    }

    /// Lends each member in a device's `bytes` for writing.
    pub fn parts(self, bytes: ViewMut<'_, u8>) -> Result<S::Parts<'_>, LayoutError> {
        self.carver(bytes).map(S::parts)
    }

    /// Makes every NaN in `bytes` the canonical one, for bytes that did not come from a buffer.
    pub fn canonicalize(self, bytes: &mut [u8]) -> Result<(), LayoutError> {
        self.require(bytes.len())?;
        for (member, placement) in S::MEMBERS.iter().zip(self.members()) {
            (member.canonicalize)(&mut bytes[placement.offset..][..placement.bytes]);
        }
        Ok(())
    }

    fn carver<B: Bytes>(self, bytes: B) -> Result<Carver<B>, LayoutError> {
        self.require(bytes.count())?;
        if self.bytes > 0 && !bytes.start().is_multiple_of(Self::ELEMENT_ALIGNMENT) {
            return Err(LayoutError::Misaligned { needed: Self::ELEMENT_ALIGNMENT });
        }
        Ok(Carver::new(bytes, S::MEMBERS, self.rows, S::ALIGNMENT))
    }

    fn require(self, found: usize) -> Result<(), LayoutError> {
        if found < self.bytes {
            Err(LayoutError::TooShort { found, needed: self.bytes })
        } else {
            Ok(())
        }
    }
}

impl<S> Clone for Layout<S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S> Copy for Layout<S> {}

impl<S> fmt::Debug for Layout<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} rows of {} in {} bytes", self.rows, core::any::type_name::<S>(), self.bytes)
    }
}

impl fmt::Display for LayoutError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::TooManyRows { rows } => {
                write!(f, "{rows} rows are more than this layout can have")
            }
            Self::TooShort { found, needed } => {
                write!(f, "the memory has {found} bytes, but the layout needs {needed}")
            }
            Self::Misaligned { needed } => {
                write!(f, "the memory must start at a multiple of {needed} bytes")
            }
        }
    }
}

impl core::error::Error for LayoutError {}
