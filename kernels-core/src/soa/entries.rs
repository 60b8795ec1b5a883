//! The order in which a matrix column stores the entries of a matrix.

use crate::index::check_index;
use crate::math::{Matrix, Real, Symmetric, Vector};
use crate::{Plain, gpu_hd};

/// What a `#[soa(matrix)]` member can be: a [`Vector`], a [`Matrix`] or a [`Symmetric`] matrix.
///
/// A matrix is stored column by column, and a symmetric one in its packed order.
#[gpu_hd]
pub trait Entries: Plain + Sealed {
    /// The type of one entry.
    type Entry: Plain;
    /// What names one entry.
    type Index;

    /// How many entries are stored.
    const COUNT: usize;

    /// Below `COUNT`, or the check fails.
    #[doc(hidden)]
    #[track_caller]
    fn position(index: Self::Index) -> usize;

    #[doc(hidden)]
    fn filled(entry: Self::Entry) -> Self;

    #[doc(hidden)]
    fn entry_mut(&mut self, position: usize) -> &mut Self::Entry;
}

pub trait Sealed {}

impl<T, const N: usize> Sealed for Vector<T, N> {}
impl<T, const R: usize, const C: usize> Sealed for Matrix<T, R, C> {}
impl<T, const N: usize, const LEN: usize> Sealed for Symmetric<T, N, LEN> {}

#[gpu_hd]
impl<T: Plain, const N: usize> Entries for Vector<T, N> {
    type Entry = T;
    type Index = usize;

    const COUNT: usize = N;

    #[track_caller]
    fn position(index: usize) -> usize {
        check_index(index, N);
        index
    }

    fn filled(entry: T) -> Self {
        Vector([entry; N])
    }

    fn entry_mut(&mut self, position: usize) -> &mut T {
        &mut self.0[position]
    }
}

#[gpu_hd]
impl<T: Plain, const R: usize, const C: usize> Entries for Matrix<T, R, C> {
    type Entry = T;
    type Index = (usize, usize);

    const COUNT: usize = R * C;

    #[track_caller]
    fn position((row, column): (usize, usize)) -> usize {
        check_index(row, R);
        check_index(column, C);
        row + column * R
    }

    fn filled(entry: T) -> Self {
        Matrix([[entry; C]; R])
    }

    fn entry_mut(&mut self, position: usize) -> &mut T {
        &mut self.0[position % R][position / R]
    }
}

#[gpu_hd]
impl<T: Real, const N: usize, const LEN: usize> Entries for Symmetric<T, N, LEN> {
    type Entry = T;
    type Index = (usize, usize);

    const COUNT: usize = LEN;

    #[track_caller]
    fn position((row, column): (usize, usize)) -> usize {
        Vector::<T, LEN>::position(Self::position_of(row, column))
    }

    fn filled(entry: T) -> Self {
        Self::from_packed([entry; LEN])
    }

    fn entry_mut(&mut self, position: usize) -> &mut T {
        &mut self.0[position]
    }
}
