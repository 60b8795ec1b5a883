//! Symmetric matrices, such as covariances.

use core::ops::{Add, Div, Index, IndexMut, Mul, Neg, Sub};

use super::{Matrix, Vector};
use crate::math::{Real, sqrt};
use crate::processor::unrolled;
use crate::{DeviceType, gpu_hd};

/// A symmetric `N × N` matrix, stored as its lower triangle row by row:
/// `(0,0) (1,0) (1,1) (2,0) …`.
///
/// `LEN` is `N (N + 1) / 2`, which stable Rust cannot work out in a type. Any other value fails to
/// compile, and [`Symmetric2`] to [`Symmetric6`] supply it. Generic code can take an
/// [`AnySymmetric`](super::AnySymmetric).
///
/// ```
/// use isokern_core::math::{Matrix, Symmetric2};
///
/// let covariance = Symmetric2::from_packed([4.0f32, 0.0, 0.25]);
/// let moved: Symmetric2<f32> = covariance.similarity(&Matrix([[1.0, 8.0], [0.0, 1.0]]));
/// assert_eq!(moved.packed(), [20.0, 2.0, 0.25]);
/// assert_eq!(covariance.inverse().unwrap().packed(), [0.25, 0.0, 4.0]);
/// ```
///
/// ```compile_fail,E0080
/// isokern_core::math::Symmetric::<f32, 3, 5>::zero();
/// ```
#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
#[repr(transparent)]
pub struct Symmetric<T, const N: usize, const LEN: usize>(pub(crate) Vector<T, LEN>);

/// A symmetric 2 × 2 matrix.
pub type Symmetric2<T> = Symmetric<T, 2, 3>;
/// A symmetric 3 × 3 matrix.
pub type Symmetric3<T> = Symmetric<T, 3, 6>;
/// A symmetric 4 × 4 matrix.
pub type Symmetric4<T> = Symmetric<T, 4, 10>;
/// A symmetric 5 × 5 matrix: the covariance of a helix.
pub type Symmetric5<T> = Symmetric<T, 5, 15>;
/// A symmetric 6 × 6 matrix: the covariance of a position and a momentum.
pub type Symmetric6<T> = Symmetric<T, 6, 21>;

impl<T, const N: usize, const LEN: usize> Symmetric<T, N, LEN> {
    const LEN_IS_RIGHT: () =
        assert!(LEN == N * (N + 1) / 2, "`Symmetric<T, N, LEN>` needs LEN = N (N + 1) / 2");
}

#[gpu_hd]
impl<T: Real, const N: usize, const LEN: usize> Symmetric<T, N, LEN> {
    /// The matrix with this lower triangle, given row by row.
    pub fn from_packed(packed: [T; LEN]) -> Self {
        let () = Self::LEN_IS_RIGHT;
        Symmetric(Vector(packed))
    }

    /// The matrix with the lower triangle of `matrix`, whose other entries are not read.
    pub fn from_lower(matrix: &Matrix<T, N, N>) -> Self {
        let mut symmetric = Self::zero();
        unrolled::<N>(0..N, |row| {
            unrolled::<N>(0..row + 1, |column| symmetric[(row, column)] = matrix[(row, column)])
        });
        symmetric
    }

    /// All zeros.
    pub fn zero() -> Self {
        Self::from_packed([T::ZERO; LEN])
    }

    /// Ones on the diagonal and zeros elsewhere.
    pub fn identity() -> Self {
        Self::from_lower(&Matrix::identity())
    }

    /// The lower triangle, row by row.
    pub fn packed(&self) -> [T; LEN] {
        self.0.0
    }

    /// The same matrix with both triangles stored.
    pub fn to_matrix(&self) -> Matrix<T, N, N> {
        let mut matrix = Matrix::<T, N, N>::zero();
        unrolled::<N>(0..N, |row| {
            unrolled::<N>(0..N, |column| matrix[(row, column)] = self[(row, column)])
        });
        matrix
    }

    /// `(J S) Jᵀ`: how a covariance `S` changes under a map with Jacobian `J`. Only the lower
    /// triangle is computed.
    pub fn similarity<const M: usize, const RESULT_LEN: usize>(
        &self,
        jacobian: &Matrix<T, M, N>,
    ) -> Symmetric<T, M, RESULT_LEN> {
        let left = *jacobian * self.to_matrix();
        let mut result = Symmetric::<T, M, RESULT_LEN>::zero();
        unrolled::<M>(0..M, |row| {
            unrolled::<M>(0..row + 1, |column| {
                result[(row, column)] = left.row(row).dot(jacobian.row(column))
            })
        });
        result
    }

    /// `vᵀ (S v)`: the `χ²` of a residual `v` with weight matrix `S`.
    pub fn quadratic_form(&self, vector: Vector<T, N>) -> T {
        vector.dot(*self * vector)
    }

    /// The lower triangular `L` with `L Lᵀ = S` and a positive diagonal.
    ///
    /// `None` if an entry is not finite, or the matrix is not positive definite to working
    /// precision.
    pub fn cholesky(&self) -> Option<Matrix<T, N, N>> {
        let (mut factor, mut is_definite) = (Matrix::<T, N, N>::zero(), true);
        unrolled::<N>(0..N, |row| {
            unrolled::<N>(0..row + 1, |column| {
                let mut rest = self[(row, column)];
                unrolled::<N>(0..column, |inner| {
                    rest -= factor[(row, inner)] * factor[(column, inner)]
                });
                if column < row {
                    factor[(row, column)] = rest / factor[(column, column)];
                } else {
                    is_definite &= (rest > T::ZERO) & rest.is_finite();
                    factor[(row, row)] = sqrt(rest);
                }
            });
        });
        if is_definite { Some(factor) } else { None }
    }

    /// The inverse, as `L⁻ᵀ L⁻¹`. `None` where [`cholesky`](Self::cholesky) is.
    pub fn inverse(&self) -> Option<Self> {
        let inverse_factor = lower_inverse(&self.cholesky()?);
        let mut inverse = Self::zero();
        unrolled::<N>(0..N, |row| {
            unrolled::<N>(0..row + 1, |column| {
                unrolled::<N>(row..N, |inner| {
                    inverse[(row, column)] +=
                        inverse_factor[(inner, row)] * inverse_factor[(inner, column)];
                });
            });
        });
        Some(inverse)
    }

    /// The determinant, as that of the dense matrix.
    pub fn determinant(&self) -> T {
        self.to_matrix().determinant()
    }

    /// Where an entry is stored. A row or column from `N` on gives a position from `LEN` on, so
    /// indexing catches it.
    pub(crate) fn position_of(row: usize, column: usize) -> usize {
        let lower_row = row.max(column).min(N);
        lower_row * (lower_row + 1) / 2 + row.min(column).min(N)
    }
}

/// Inverts a lower triangular matrix by forward substitution.
#[gpu_hd]
fn lower_inverse<T: Real, const N: usize>(lower: &Matrix<T, N, N>) -> Matrix<T, N, N> {
    let mut inverse = Matrix::<T, N, N>::zero();
    unrolled::<N>(0..N, |row| {
        let reciprocal = T::ONE / lower[(row, row)];
        unrolled::<N>(0..row, |column| {
            let mut sum = T::ZERO;
            unrolled::<N>(column..row, |inner| {
                sum -= lower[(row, inner)] * inverse[(inner, column)]
            });
            inverse[(row, column)] = sum * reciprocal;
        });
        inverse[(row, row)] = reciprocal;
    });
    inverse
}

#[gpu_hd]
impl<T: Real, const N: usize, const LEN: usize> Index<(usize, usize)> for Symmetric<T, N, LEN> {
    type Output = T;

    fn index(&self, (row, column): (usize, usize)) -> &T {
        &self.0.0[Self::position_of(row, column)]
    }
}

#[gpu_hd]
impl<T: Real, const N: usize, const LEN: usize> IndexMut<(usize, usize)> for Symmetric<T, N, LEN> {
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut T {
        &mut self.0.0[Self::position_of(row, column)]
    }
}

#[gpu_hd]
impl<T: Real, const N: usize, const LEN: usize> Add for Symmetric<T, N, LEN> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Symmetric(self.0 + other.0)
    }
}

#[gpu_hd]
impl<T: Real, const N: usize, const LEN: usize> Sub for Symmetric<T, N, LEN> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Symmetric(self.0 - other.0)
    }
}

#[gpu_hd]
impl<T: Real, const N: usize, const LEN: usize> Mul<T> for Symmetric<T, N, LEN> {
    type Output = Self;

    fn mul(self, factor: T) -> Self {
        Symmetric(self.0 * factor)
    }
}

#[gpu_hd]
impl<T: Real, const N: usize, const LEN: usize> Mul<Vector<T, N>> for Symmetric<T, N, LEN> {
    type Output = Vector<T, N>;

    fn mul(self, vector: Vector<T, N>) -> Vector<T, N> {
        self.to_matrix() * vector
    }
}

#[gpu_hd]
impl<T: Real, const N: usize, const LEN: usize> Div<T> for Symmetric<T, N, LEN> {
    type Output = Self;

    fn div(self, divisor: T) -> Self {
        Symmetric(self.0 / divisor)
    }
}

#[gpu_hd]
impl<T: Real, const N: usize, const LEN: usize> Neg for Symmetric<T, N, LEN> {
    type Output = Self;

    fn neg(self) -> Self {
        Symmetric(-self.0)
    }
}
