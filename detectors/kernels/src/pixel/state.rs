use isokern_core::prelude::*;

/// φ, the transverse impact parameter, charge over pT, cot θ and the longitudinal impact parameter.
pub const PARAMETERS: usize = 5;
/// The upper triangle of their covariance.
pub const PACKED_COVARIANCE: usize = 15;

/// A track's parameters at the beam spot.
#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
pub struct State {
    /// See [`PARAMETERS`].
    pub parameters: [f32; PARAMETERS],
    /// The upper triangle of their covariance, row by row.
    pub covariance: [f32; PACKED_COVARIANCE],
}

#[gpu_hd]
#[allow(clippy::needless_range_loop, reason = "the indices are those of a matrix")]
impl State {
    /// Rounds a vector and the upper triangle of a matrix.
    pub fn from_dense(
        vector: &[f64; PARAMETERS],
        matrix: &[[f64; PARAMETERS]; PARAMETERS],
    ) -> Self {
        let mut state =
            Self { parameters: [0.0; PARAMETERS], covariance: [0.0; PACKED_COVARIANCE] };
        for row in 0..PARAMETERS {
            state.parameters[row] = vector[row] as f32;
            for column in row..PARAMETERS {
                state.covariance[packed_index(row, column)] = matrix[row][column] as f32;
            }
        }
        state
    }

    /// Writes the parameters and their whole symmetric covariance.
    pub fn to_dense(
        &self,
        vector: &mut [f64; PARAMETERS],
        matrix: &mut [[f64; PARAMETERS]; PARAMETERS],
    ) {
        for row in 0..PARAMETERS {
            vector[row] = self.parameters[row] as f64;
            for column in row..PARAMETERS {
                let value = self.covariance[packed_index(row, column)] as f64;
                matrix[row][column] = value;
                matrix[column][row] = value;
            }
        }
    }

    /// The azimuth.
    pub fn phi(&self) -> f32 {
        self.parameters[0]
    }

    /// The transverse impact parameter.
    pub fn tip(&self) -> f32 {
        self.parameters[1]
    }

    /// +1 or −1, even for a straight track, whose zero has a sign. A NaN gives +1.
    pub fn charge(&self) -> f32 {
        math::copysign(1.0, self.parameters[2])
    }

    /// The longitudinal impact parameter.
    pub fn zip(&self) -> f32 {
        self.parameters[4]
    }

    pub(super) fn has_nan(&self) -> bool {
        let mut found = false;
        for parameter in self.parameters.iter() {
            found |= parameter.is_nan();
        }
        found
    }
}

#[gpu_hd]
fn packed_index(row: usize, column: usize) -> usize {
    row * PARAMETERS + column - row * (row + 1) / 2
}
