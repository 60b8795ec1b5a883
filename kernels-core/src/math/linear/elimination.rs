//! The determinant and the inverse of any square matrix, by Gaussian elimination with partial pivoting.

use super::{Matrix, Vector};
use crate::gpu_hd;
use crate::math::{Real, abs};
use crate::processor::unrolled;

#[gpu_hd]
impl<T: Real, const N: usize> Matrix<T, N, N> {
    /// The determinant.
    pub fn determinant(&self) -> T {
        let (mut rest, mut determinant) = (*self, T::ONE);
        unrolled::<N>(0..N, |column| {
            unrolled::<N>(column + 1..N, |row| {
                if rest.exchange_for_pivot(column, row) {
                    determinant = -determinant;
                }
            });
            let pivot = rest.0[column][column];
            determinant *= pivot;
            unrolled::<N>(column + 1..N, |row| {
                // Below a zero pivot, all are zero.
                let entry = rest.0[row][column];
                let factor = if entry == T::ZERO { entry } else { entry / pivot };
                rest.subtract_from_row(row, rest.row(column) * factor);
            });
        });
        determinant
    }

    /// The inverse. `None` if a pivot is zero, or an entry of either matrix is not finite. A matrix
    /// that is nearly singular gives huge entries.
    pub fn inverse(&self) -> Option<Self> {
        let (mut rest, mut inverse) = (*self, Self::identity());
        unrolled::<N>(0..N, |column| {
            unrolled::<N>(column + 1..N, |row| {
                if rest.exchange_for_pivot(column, row) {
                    (inverse.0[column], inverse.0[row]) = (inverse.0[row], inverse.0[column]);
                }
            });
            let pivot = rest.0[column][column];
            rest.0[column] = (rest.row(column) / pivot).0;
            inverse.0[column] = (inverse.row(column) / pivot).0;
            unrolled::<N>(0..N, |row| {
                if row != column {
                    let factor = rest.0[row][column];
                    rest.subtract_from_row(row, rest.row(column) * factor);
                    inverse.subtract_from_row(row, inverse.row(column) * factor);
                }
            });
        });
        if self.has_finite_entries() && inverse.has_finite_entries() { Some(inverse) } else { None }
    }

    /// Moves `row` up to the diagonal if it has the larger pivot. Unlike a search, that needs no index
    /// that would keep the matrix out of a GPU's registers.
    fn exchange_for_pivot(&mut self, column: usize, row: usize) -> bool {
        let is_larger = abs(self.0[row][column]) > abs(self.0[column][column]);
        if is_larger {
            (self.0[column], self.0[row]) = (self.0[row], self.0[column]);
        }
        is_larger
    }

    fn subtract_from_row(&mut self, row: usize, part: Vector<T, N>) {
        self.0[row] = (self.row(row) - part).0;
    }

    fn has_finite_entries(&self) -> bool {
        let mut are_finite = true;
        unrolled::<N>(0..N, |row| {
            unrolled::<N>(0..N, |column| are_finite &= self.0[row][column].is_finite())
        });
        are_finite
    }
}
