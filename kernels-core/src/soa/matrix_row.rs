//! Windows on the matrix of one row, whose entries lie a stride apart.

use core::marker::PhantomData;
use core::ops::{Index, IndexMut};

use super::{Entries, Strided};
use crate::argument::{Binder, Mismatch, Row, Stager};
use crate::span::Span;
use crate::{Argument, DeviceType, ViewMut, gpu_hd};

/// The matrix of one row, read where it lies. It is indexed as `M` is.
#[derive(Clone, Copy, DeviceType)]
pub struct MatrixRef<'a, M: Entries> {
    entries: &'a [M::Entry],
    row: usize,
    stride: usize,
}

#[gpu_hd]
impl<'a, M: Entries> MatrixRef<'a, M> {
    /// # Safety
    /// `entries` reaches the last entry of this row.
    pub(super) unsafe fn new(entries: &'a [M::Entry], row: usize, stride: usize) -> Self {
        Self { entries, row, stride }
    }

    /// A copy of the matrix.
    pub fn get(self) -> M {
        gather(|position| {
            // SAFETY: `gather` stays below the count.
            unsafe { *self.entries.get_unchecked(position * self.stride + self.row) }
        })
    }
}

#[gpu_hd]
impl<M: Entries> Index<M::Index> for MatrixRef<'_, M> {
    type Output = M::Entry;

    #[track_caller]
    fn index(&self, index: M::Index) -> &M::Entry {
        // SAFETY: a position is below the count.
        unsafe { self.entries.get_unchecked(M::position(index) * self.stride + self.row) }
    }
}

/// The matrix of one row, written where it lies. It is indexed as `M` is.
///
/// As a kernel's parameter it is the matrix of each item's own row; the launch passes a [`Strided`]
/// view.
#[derive(DeviceType)]
pub struct MatrixMut<'a, M: Entries> {
    /// Of all rows.
    entries: Span<M::Entry>,
    row: usize,
    stride: usize,
    borrow: PhantomData<&'a mut M>,
}

#[gpu_hd]
impl<M: Entries> MatrixMut<'_, M> {
    /// # Safety
    /// `entries` reaches the last entry of this row, and nothing else uses the row while the window
    /// lives.
    pub(super) unsafe fn new(entries: Span<M::Entry>, row: usize, stride: usize) -> Self {
        Self { entries, row, stride, borrow: PhantomData }
    }

    /// A copy of the matrix.
    pub fn get(&self) -> M {
        gather(|position| {
            // SAFETY: `gather` stays below the count, and the entry is this row's.
            unsafe { *self.entries.element(position * self.stride + self.row) }
        })
    }

    /// Overwrites the matrix.
    pub fn set(&mut self, mut matrix: M) {
        for position in 0..M::COUNT {
            // SAFETY: the position is below the count, and the entry is this row's.
            unsafe {
                *self.entries.element_mut(position * self.stride + self.row) =
                    *matrix.entry_mut(position)
            };
        }
    }
}

#[gpu_hd]
impl<M: Entries> Index<M::Index> for MatrixMut<'_, M> {
    type Output = M::Entry;

    #[track_caller]
    fn index(&self, index: M::Index) -> &M::Entry {
        // SAFETY: a position is below the count, and the entry is borrowed with the row.
        unsafe { self.entries.element(M::position(index) * self.stride + self.row) }
    }
}

#[gpu_hd]
impl<M: Entries> IndexMut<M::Index> for MatrixMut<'_, M> {
    #[track_caller]
    fn index_mut(&mut self, index: M::Index) -> &mut M::Entry {
        // SAFETY: a position is below the count, and the entry is borrowed with the row.
        unsafe { self.entries.element_mut(M::position(index) * self.stride + self.row) }
    }
}

// SAFETY: `bind` checks that there is a row for each unit, and that no two rows share an entry.
#[gpu_hd]
unsafe impl<'a, M: Entries> Argument<'a> for MatrixMut<'a, M> {
    type Host = Strided<ViewMut<'a, M::Entry>>;
    /// The entries and the stride.
    type Bound = (Span<M::Entry>, usize);

    #[host_only]
    fn bind(mut host: Self::Host, binder: &mut dyn Binder) -> Result<Self::Bound, Mismatch> {
        let entries = binder.span_mut(host.entries.reborrow())?;
        host.check::<M>(entries.len())?;
        if host.rows != binder.units() {
            return Err(Mismatch::Length { found: host.rows, needed: binder.units() });
        }
        Ok((entries, host.stride))
    }

    unsafe fn part(&(entries, stride): &Self::Bound, index: usize) -> Self {
        // SAFETY: the row is there, and each unit takes its own once.
        unsafe { Self::new(entries, index, stride) }
    }

    const STAGED_BYTES: usize = match size_of::<M::Entry>() {
        size @ (4 | 8) => Row::room(M::COUNT * size),
        _ => 0,
    };

    #[host_only]
    #[inline(always)]
    unsafe fn stage(&mut self, stager: &mut impl Stager) {
        let (start, entry_size) =
            (self.entries.start().wrapping_add(self.row).cast(), size_of::<M::Entry>());
        let row = Row {
            start,
            entries: M::COUNT,
            entry_size,
            stride: Some(self.stride * entry_size),
            is_mutable: true,
        };
        if Self::STAGED_BYTES > 0
            && let Some(copy) = stager.visit(row)
        {
            // SAFETY: the copy has every entry, and only this window uses it.
            *self = unsafe { Self::new(Span::from_raw(copy.cast(), M::COUNT), 0, 1) };
        }
    }
}

/// The matrix with `entry(position)` at each position below the count, which a column never lets be
/// 0.
#[gpu_hd]
fn gather<M: Entries>(entry: impl Fn(usize) -> M::Entry) -> M {
    let mut matrix = M::filled(entry(0));
    for position in 1..M::COUNT {
        *matrix.entry_mut(position) = entry(position);
    }
    matrix
}
