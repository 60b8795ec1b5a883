//! Column vectors.

use core::ops::{Add, Div, Index, IndexMut, Mul, Neg, Sub};

use super::Matrix;
use crate::math::{Real, sqrt};
use crate::processor::unrolled;
use crate::{DeviceType, gpu_hd};

/// A column of `N` numbers.
///
/// ```
/// use isokern_core::math::Vector;
///
/// let step = Vector([1.0f32, 2.0, 2.0]);
/// assert_eq!((step * 2.0 - step).norm(), 3.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
#[repr(transparent)]
pub struct Vector<T, const N: usize>(pub [T; N]);

#[gpu_hd]
impl<T: Real, const N: usize> Vector<T, N> {
    /// All zeros.
    pub fn zero() -> Self {
        Vector([T::ZERO; N])
    }

    /// The scalar product, summed from the first element to the last.
    pub fn dot(self, other: Self) -> T {
        // Only the negative zero leaves every first term unchanged, which lets compilers drop that
        // addition.
        let mut sum = -T::ZERO;
        unrolled::<N>(0..N, |index| sum += self.0[index] * other.0[index]);
        sum
    }

    /// The Euclidean length: the square root of `self.dot(self)`, which may overflow or underflow.
    pub fn norm(self) -> T {
        sqrt(self.dot(self))
    }

    /// `self otherᵀ`.
    pub fn outer<const C: usize>(self, other: Vector<T, C>) -> Matrix<T, N, C> {
        let mut product = Matrix::<T, N, C>::zero();
        unrolled::<N>(0..N, |row| product.0[row] = (other * self.0[row]).0);
        product
    }

    /// A copy of the `M` elements from `start` on.
    #[track_caller]
    pub fn segment<const M: usize>(&self, start: usize) -> Vector<T, M> {
        let mut segment = Vector::<T, M>::zero();
        segment.0.copy_from_slice(&self.0[start..][..M]);
        segment
    }

    /// Overwrites the elements from `start` on.
    #[track_caller]
    pub fn set_segment<const M: usize>(&mut self, start: usize, segment: Vector<T, M>) {
        self.0[start..][..M].copy_from_slice(&segment.0);
    }
}

#[gpu_hd]
impl<T: Real> Vector<T, 3> {
    /// The vector product.
    pub fn cross(self, other: Self) -> Self {
        let (a, b) = (self.0, other.0);
        Vector([a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]])
    }
}

#[gpu_hd]
impl<T: Real, const N: usize> Index<usize> for Vector<T, N> {
    type Output = T;

    fn index(&self, index: usize) -> &T {
        &self.0[index]
    }
}

#[gpu_hd]
impl<T: Real, const N: usize> IndexMut<usize> for Vector<T, N> {
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.0[index]
    }
}

#[gpu_hd]
impl<T: Real, const N: usize> Add for Vector<T, N> {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        unrolled::<N>(0..N, |index| self.0[index] += other.0[index]);
        self
    }
}

#[gpu_hd]
impl<T: Real, const N: usize> Sub for Vector<T, N> {
    type Output = Self;

    fn sub(mut self, other: Self) -> Self {
        unrolled::<N>(0..N, |index| self.0[index] -= other.0[index]);
        self
    }
}

#[gpu_hd]
impl<T: Real, const N: usize> Mul<T> for Vector<T, N> {
    type Output = Self;

    fn mul(mut self, factor: T) -> Self {
        unrolled::<N>(0..N, |index| self.0[index] *= factor);
        self
    }
}

#[gpu_hd]
impl<T: Real, const N: usize> Neg for Vector<T, N> {
    type Output = Self;

    fn neg(self) -> Self {
        self * -T::ONE
    }
}

#[gpu_hd]
impl<T: Real, const N: usize> Div<T> for Vector<T, N> {
    type Output = Self;

    fn div(mut self, divisor: T) -> Self {
        unrolled::<N>(0..N, |index| self.0[index] /= divisor);
        self
    }
}
