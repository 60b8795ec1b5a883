//! Column vectors.

use core::ops::{Add, Index, IndexMut, Mul, Neg, Sub};

use crate::math::{Real, sqrt};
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
        for index in 0..N {
            sum += self.0[index] * other.0[index];
        }
        sum
    }

    /// The Euclidean length: the square root of `self.dot(self)`, which may overflow or underflow.
    pub fn norm(self) -> T {
        sqrt(self.dot(self))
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
        for index in 0..N {
            self.0[index] += other.0[index];
        }
        self
    }
}

#[gpu_hd]
impl<T: Real, const N: usize> Sub for Vector<T, N> {
    type Output = Self;

    fn sub(mut self, other: Self) -> Self {
        for index in 0..N {
            self.0[index] -= other.0[index];
        }
        self
    }
}

#[gpu_hd]
impl<T: Real, const N: usize> Mul<T> for Vector<T, N> {
    type Output = Self;

    fn mul(mut self, factor: T) -> Self {
        for index in 0..N {
            self.0[index] *= factor;
        }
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
