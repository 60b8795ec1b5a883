//! Dense matrices.

use core::ops::{Add, Div, Index, IndexMut, Mul, Neg, Sub};

use super::Vector;
use crate::math::Real;
use crate::processor::unrolled;
use crate::{DeviceType, gpu_hd};

/// A matrix of `R` rows and `C` columns, stored row by row and indexed by `(row, column)`.
///
/// ```
/// use isokern_core::math::{Matrix, Vector};
///
/// let drift = Matrix([[1.0f32, 10.0], [0.0, 1.0]]);
/// assert_eq!(drift * drift * Vector([1.0, 0.5]), Vector([11.0, 0.5]));
/// assert_eq!(drift.transpose()[(1, 0)], 10.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
#[repr(transparent)]
pub struct Matrix<T, const R: usize, const C: usize>(pub [[T; C]; R]);

#[gpu_hd]
impl<T: Real, const R: usize, const C: usize> Matrix<T, R, C> {
    /// All zeros.
    pub fn zero() -> Self {
        Matrix([[T::ZERO; C]; R])
    }

    /// Ones on the main diagonal and zeros elsewhere. If it is not square, it projects or embeds.
    pub fn identity() -> Self {
        let mut identity = Self::zero();
        unrolled::<R>(0..R.min(C), |index| identity.0[index][index] = T::ONE);
        identity
    }

    /// A copy of one row.
    pub fn row(&self, row: usize) -> Vector<T, C> {
        Vector(self.0[row])
    }

    /// A copy of one column.
    pub fn column(&self, column: usize) -> Vector<T, R> {
        let mut elements = [T::ZERO; R];
        unrolled::<R>(0..R, |row| elements[row] = self.0[row][column]);
        Vector(elements)
    }

    /// The matrix whose rows are the columns of this one.
    pub fn transpose(&self) -> Matrix<T, C, R> {
        let mut transposed = Matrix::<T, C, R>::zero();
        unrolled::<C>(0..C, |column| transposed.0[column] = self.column(column).0);
        transposed
    }

    /// A copy of the `H` rows and `W` columns from `(row, column)` on.
    #[track_caller]
    pub fn block<const H: usize, const W: usize>(
        &self,
        row: usize,
        column: usize,
    ) -> Matrix<T, H, W> {
        let (mut block, rows) = (Matrix::<T, H, W>::zero(), &self.0[row..][..H]);
        for (to, from) in block.0.iter_mut().zip(rows) {
            to.copy_from_slice(&from[column..][..W]);
        }
        block
    }

    /// Overwrites the entries from `(row, column)` on.
    #[track_caller]
    pub fn set_block<const H: usize, const W: usize>(
        &mut self,
        row: usize,
        column: usize,
        block: &Matrix<T, H, W>,
    ) {
        for (to, from) in self.0[row..][..H].iter_mut().zip(&block.0) {
            to[column..][..W].copy_from_slice(from);
        }
    }
}

#[gpu_hd]
impl<T: Real, const R: usize, const C: usize> Index<(usize, usize)> for Matrix<T, R, C> {
    type Output = T;

    fn index(&self, (row, column): (usize, usize)) -> &T {
        &self.0[row][column]
    }
}

#[gpu_hd]
impl<T: Real, const R: usize, const C: usize> IndexMut<(usize, usize)> for Matrix<T, R, C> {
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut T {
        &mut self.0[row][column]
    }
}

#[gpu_hd]
impl<T: Real, const R: usize, const C: usize> Add for Matrix<T, R, C> {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        unrolled::<R>(0..R, |row| self.0[row] = (self.row(row) + other.row(row)).0);
        self
    }
}

#[gpu_hd]
impl<T: Real, const R: usize, const C: usize> Sub for Matrix<T, R, C> {
    type Output = Self;

    fn sub(mut self, other: Self) -> Self {
        unrolled::<R>(0..R, |row| self.0[row] = (self.row(row) - other.row(row)).0);
        self
    }
}

#[gpu_hd]
impl<T: Real, const R: usize, const C: usize> Mul<T> for Matrix<T, R, C> {
    type Output = Self;

    fn mul(mut self, factor: T) -> Self {
        unrolled::<R>(0..R, |row| self.0[row] = (self.row(row) * factor).0);
        self
    }
}

#[gpu_hd]
impl<T: Real, const R: usize, const C: usize> Div<T> for Matrix<T, R, C> {
    type Output = Self;

    fn div(mut self, divisor: T) -> Self {
        unrolled::<R>(0..R, |row| self.0[row] = (self.row(row) / divisor).0);
        self
    }
}

#[gpu_hd]
impl<T: Real, const R: usize, const C: usize> Neg for Matrix<T, R, C> {
    type Output = Self;

    fn neg(self) -> Self {
        self * -T::ONE
    }
}

#[gpu_hd]
impl<T: Real, const R: usize, const C: usize> Mul<Vector<T, C>> for Matrix<T, R, C> {
    type Output = Vector<T, R>;

    fn mul(self, vector: Vector<T, C>) -> Vector<T, R> {
        let mut product = Vector::<T, R>::zero();
        unrolled::<R>(0..R, |row| product.0[row] = self.row(row).dot(vector));
        product
    }
}

#[gpu_hd]
impl<T: Real, const R: usize, const K: usize, const C: usize> Mul<Matrix<T, K, C>>
    for Matrix<T, R, K>
{
    type Output = Matrix<T, R, C>;

    fn mul(self, other: Matrix<T, K, C>) -> Matrix<T, R, C> {
        let mut product = Matrix::<T, R, C>::zero();
        unrolled::<R>(0..R, |row| {
            unrolled::<C>(0..C, |column| {
                product.0[row][column] = self.row(row).dot(other.column(column))
            })
        });
        product
    }
}
