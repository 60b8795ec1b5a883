use core::ops::{Add, Index, IndexMut, Mul, Sub};

use super::{Matrix, Symmetric, Vector};
use crate::math::Real;
use crate::{Plain, gpu_hd};

/// The [`Symmetric`] of `N` rows, for generic code that would rather not carry its length.
///
/// ```
/// use isokern_core::math::{AnySymmetric, Symmetric2, Vector};
/// use isokern_core::prelude::*;
///
/// #[gpu_hd]
/// fn chi2<const N: usize>(errors: impl AnySymmetric<f32, N>, residual: Vector<f32, N>) -> f32 {
///     errors.inverse().map_or(f32::INFINITY, |weight| weight.quadratic_form(residual))
/// }
///
/// assert_eq!(chi2(Symmetric2::from_packed([4.0, 0.0, 1.0]), Vector([2.0, 3.0])), 10.0);
/// ```
#[gpu_hd]
pub trait AnySymmetric<T: Real, const N: usize>:
    Plain
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<T, Output = Self>
    + Index<(usize, usize), Output = T>
    + IndexMut<(usize, usize)>
{
    /// [`Symmetric::from_lower`].
    fn from_lower(matrix: &Matrix<T, N, N>) -> Self;
    /// [`Symmetric::to_matrix`].
    fn to_matrix(&self) -> Matrix<T, N, N>;
    /// [`Symmetric::quadratic_form`].
    fn quadratic_form(&self, vector: Vector<T, N>) -> T;
    /// [`Symmetric::cholesky`].
    fn cholesky(&self) -> Option<Matrix<T, N, N>>;
    /// [`Symmetric::inverse`].
    fn inverse(&self) -> Option<Self>;

    /// [`Symmetric::similarity`].
    fn similarity<const M: usize, S: AnySymmetric<T, M>>(&self, jacobian: &Matrix<T, M, N>) -> S {
        S::from_lower(&(*jacobian * self.to_matrix() * jacobian.transpose()))
    }
}

#[gpu_hd]
impl<T: Real, const N: usize, const LEN: usize> AnySymmetric<T, N> for Symmetric<T, N, LEN> {
    fn from_lower(matrix: &Matrix<T, N, N>) -> Self {
        Symmetric::from_lower(matrix)
    }

    fn to_matrix(&self) -> Matrix<T, N, N> {
        Symmetric::to_matrix(self)
    }

    fn quadratic_form(&self, vector: Vector<T, N>) -> T {
        Symmetric::quadratic_form(self, vector)
    }

    fn cholesky(&self) -> Option<Matrix<T, N, N>> {
        Symmetric::cholesky(self)
    }

    fn inverse(&self) -> Option<Self> {
        Symmetric::inverse(self)
    }
}
