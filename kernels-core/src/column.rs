use crate::argument::{Binder, Mismatch};
use crate::index::check_index;
use crate::span::Span;
use crate::{Argument, DeviceType, Parts, Plain, ViewMut, gpu_hd};
use core::marker::PhantomData;
use core::ops::{Index, IndexMut};

/// One column of a row-major matrix that has a column for each item or block of the launch.
#[derive(DeviceType)]
pub struct Column<'a, T> {
    /// From the column's first element to its last.
    span: Span<T>,
    stride: usize,
    len: usize,
    borrow: PhantomData<&'a mut T>,
}

#[gpu_hd]
impl<T> Column<'_, T> {
    /// The number of rows.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The `len` rows from `start` on. Fails the launch if they are not all there.
    #[track_caller]
    pub fn rows(&mut self, start: usize, len: usize) -> Column<'_, T> {
        assert!(
            start <= self.len && len <= self.len - start,
            "rows out of bounds: {} from {} on, of {}",
            { len },
            { start },
            { self.len }
        );
        let skipped = self.span.len().min(start * self.stride);
        // SAFETY: the tail lies inside the span, and only this column's elements are used of it.
        let span = unsafe { self.span.skip(skipped) };
        Column { span, stride: self.stride, len, borrow: PhantomData }
    }
}

#[gpu_hd]
impl<T> Index<usize> for Column<'_, T> {
    type Output = T;

    #[track_caller]
    fn index(&self, row: usize) -> &T {
        check_index(row, self.len);
        // SAFETY: the element is this column's, and is borrowed with it.
        unsafe { self.span.element(row * self.stride) }
    }
}

#[gpu_hd]
impl<T> IndexMut<usize> for Column<'_, T> {
    #[track_caller]
    fn index_mut(&mut self, row: usize) -> &mut T {
        check_index(row, self.len);
        // SAFETY: the element is this column's, and is borrowed with it.
        unsafe { self.span.element_mut(row * self.stride) }
    }
}

// SAFETY: rows are disjoint.
#[gpu_hd]
unsafe impl<'a, T: Send + Sync> Parts for Column<'a, T> {
    type Part = &'a mut T;
    type Whole = (Span<T>, usize);

    fn split(self) -> (Self::Whole, usize) {
        ((self.span, self.stride), self.len)
    }

    unsafe fn part((span, stride): Self::Whole, row: usize) -> &'a mut T {
        // SAFETY: the row exists, and is taken once.
        unsafe { span.element_mut(row * stride) }
    }
}

// SAFETY: columns are disjoint, and `bind` checks that all are whole.
#[gpu_hd]
unsafe impl<'a, T: Plain> Argument<'a> for Column<'a, T> {
    type Host = ViewMut<'a, T>;
    /// The matrix, its columns and its rows.
    type Bound = (Span<T>, usize, usize);

    #[host_only]
    fn bind(view: ViewMut<'a, T>, binder: &mut dyn Binder) -> Result<Self::Bound, Mismatch> {
        let (len, units) = (view.len(), binder.units());
        let span = binder.span_mut(view)?;
        if !len.is_multiple_of(units) {
            return Err(Mismatch::Columns { len, units });
        }
        Ok((span, units, len / units.max(1)))
    }

    unsafe fn part(&(matrix, stride, len): &Self::Bound, index: usize) -> Self {
        // SAFETY: no more is skipped than there is, even of a matrix without rows.
        let span = unsafe { matrix.skip(index.min(matrix.len())) };
        Self { span, stride, len, borrow: PhantomData }
    }
}
