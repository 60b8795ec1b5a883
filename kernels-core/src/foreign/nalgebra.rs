//! nalgebra stores a matrix column by column, so only its vectors lie as ours do.

use super::{SameLayout, convert};
use crate::math::{Matrix, Real, Symmetric, Vector};
use nalgebra::{ArrayStorage, SMatrix, SVector};

convert!([T: Real, const N: usize] SVector<T, N>, Vector<T, N>:
    |vector| Self(vector.data.0[0]),
    |vector| Self::from_array_storage(ArrayStorage([vector.0])));

convert!([T: Real, const R: usize, const C: usize] SMatrix<T, R, C>, Matrix<T, R, C>:
    |matrix| Matrix(matrix.data.0).transpose(),
    |matrix| Self::from_array_storage(ArrayStorage(matrix.transpose().0)));

/// The way back is [`Symmetric::from_lower`].
impl<T: Real, const N: usize, const LEN: usize> From<Symmetric<T, N, LEN>> for SMatrix<T, N, N> {
    fn from(matrix: Symmetric<T, N, LEN>) -> Self {
        matrix.to_matrix().into()
    }
}

// SAFETY: both hold only an array of `N` floats.
unsafe impl<T: Real, const N: usize> SameLayout for SVector<T, N> {
    type Ours = Vector<T, N>;
}
