//! Products of dense and symmetric matrices. Each gives what it would for two dense ones.

use core::ops::Mul;

use super::{Matrix, Symmetric};
use crate::gpu_hd;
use crate::math::Real;

#[gpu_hd]
impl<T: Real, const R: usize, const N: usize, const LEN: usize> Mul<Symmetric<T, N, LEN>>
    for Matrix<T, R, N>
{
    type Output = Self;

    fn mul(self, other: Symmetric<T, N, LEN>) -> Self {
        self * other.to_matrix()
    }
}

#[gpu_hd]
impl<T: Real, const N: usize, const LEN: usize, const C: usize> Mul<Matrix<T, N, C>>
    for Symmetric<T, N, LEN>
{
    type Output = Matrix<T, N, C>;

    fn mul(self, other: Matrix<T, N, C>) -> Matrix<T, N, C> {
        self.to_matrix() * other
    }
}

#[gpu_hd]
impl<T: Real, const N: usize, const LEN: usize> Mul for Symmetric<T, N, LEN> {
    type Output = Matrix<T, N, N>;

    fn mul(self, other: Self) -> Matrix<T, N, N> {
        self.to_matrix() * other.to_matrix()
    }
}
