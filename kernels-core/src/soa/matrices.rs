//! A matrix for each row, stored as one column for each entry.

use super::{Entries, MatrixMut, MatrixRef};
use crate::argument::{Binder, Mismatch};
use crate::index::check_index;
use crate::span::Span;
use crate::{Argument, DeviceType, View, gpu_hd};

/// The memory of a matrix column: the entry in position `p` of row `i` is
/// `entries[p * stride + i]`.
#[derive(Clone, Copy, Debug)]
pub struct Strided<E> {
    /// A slice or a view.
    pub entries: E,
    /// The number of matrices.
    pub rows: usize,
    /// At least `rows`.
    pub stride: usize,
}

impl<E> Strided<E> {
    /// Checks that `len` elements hold every entry of every `M`, each in a place of its own.
    pub(super) fn check<M: Entries>(&self, len: usize) -> Result<(), Mismatch> {
        const { assert!(M::COUNT > 0, "a matrix column needs at least one entry") };
        let Self { rows, stride, .. } = *self;
        let needed = (M::COUNT - 1).saturating_mul(stride).saturating_add(rows);
        if stride < rows {
            Err(Mismatch::Stride { stride, rows })
        } else if len < needed {
            Err(Mismatch::Length { found: len, needed })
        } else {
            Ok(())
        }
    }
}

/// A matrix column, for reading. A launch passes a [`Strided`] view for it.
#[derive(Clone, Copy, DeviceType)]
pub struct MatrixColumn<'a, M: Entries> {
    entries: &'a [M::Entry],
    rows: usize,
    stride: usize,
}

impl<'a, M: Entries> MatrixColumn<'a, M> {
    /// `None` if the stride is below the number of rows, or there are too few entries.
    pub fn new(memory: Strided<&'a [M::Entry]>) -> Option<Self> {
        let Strided { entries, rows, stride } = memory;
        memory.check::<M>(entries.len()).is_ok().then_some(Self { entries, rows, stride })
    }
}

#[gpu_hd]
impl<'a, M: Entries> MatrixColumn<'a, M> {
    /// The number of rows.
    pub fn len(self) -> usize {
        self.rows
    }

    /// Whether there are no rows.
    pub fn is_empty(self) -> bool {
        self.rows == 0
    }

    /// A window on the matrix of one row.
    #[track_caller]
    pub fn row(self, row: usize) -> MatrixRef<'a, M> {
        check_index(row, self.rows);
        // SAFETY: every entry of every row was checked to be there.
        unsafe { MatrixRef::new(self.entries, row, self.stride) }
    }
}

// SAFETY: nothing writes to a `View`, and `bind` checks that all entries are there.
#[gpu_hd]
unsafe impl<'a, M: Entries> Argument<'a> for MatrixColumn<'a, M> {
    type Host = Strided<View<'a, M::Entry>>;
    /// The entries, the rows and the stride.
    type Bound = (Span<M::Entry>, usize, usize);

    #[host_only]
    fn bind(host: Self::Host, binder: &mut dyn Binder) -> Result<Self::Bound, Mismatch> {
        let entries = binder.span(host.entries)?;
        host.check::<M>(entries.len())?;
        Ok((entries, host.rows, host.stride))
    }

    unsafe fn part(&(entries, rows, stride): &Self::Bound, _: usize) -> Self {
        // SAFETY: the view is lent for `'a`, and only for reading.
        Self { entries: unsafe { entries.whole() }, rows, stride }
    }
}

/// A matrix column, for writing on the host. In a kernel, each item gets its own [`MatrixMut`].
pub struct MatrixColumnMut<'a, M: Entries>(Strided<&'a mut [M::Entry]>);

impl<'a, M: Entries> MatrixColumnMut<'a, M> {
    /// `None` if the stride is below the number of rows, or there are too few entries.
    pub fn new(memory: Strided<&'a mut [M::Entry]>) -> Option<Self> {
        memory.check::<M>(memory.entries.len()).is_ok().then_some(Self(memory))
    }

    /// The same column, for reading.
    pub fn view(&self) -> MatrixColumn<'_, M> {
        MatrixColumn { entries: self.0.entries, rows: self.0.rows, stride: self.0.stride }
    }

    /// A window on the matrix of one row.
    #[track_caller]
    pub fn row_mut(&mut self, row: usize) -> MatrixMut<'_, M> {
        check_index(row, self.0.rows);
        // SAFETY: every entry of every row was checked to be there, and the whole column is
        // borrowed.
        unsafe { MatrixMut::new(Span::of(self.0.entries), row, self.0.stride) }
    }
}
