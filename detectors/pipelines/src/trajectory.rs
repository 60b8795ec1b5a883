//! Simulated tracks through the TPC, for the generators.

use crate::random::Random;
use isokern_hep::tpc::geometry::{ROWS, Row, SECTORS};

/// The curvature in 1/cm of a track of 1 GeV in a field of 0.5 T.
const CURVATURE_AT_1_GEV: f32 = 0.0015;
/// A track is lost once it runs this steeply along the rows.
const MAX_SIN_PHI: f32 = 0.95;
pub(crate) const DRIFT_LENGTH: f32 = 250.0;

/// A helix from the beam line.
pub(crate) struct Trajectory {
    pub sector: u8,
    pub q_over_pt: f32,
    pub tan_lambda: f32,
    /// Its energy loss, in units of the least.
    pub ionisation: f32,
    /// Where it runs across its sector, from −1 to 1.
    across: f32,
    first_row: u8,
}

impl Trajectory {
    pub fn draw(random: &mut Random) -> Self {
        let (pt, tan_lambda) = (random.pt(), random.uniform(-1.3, 1.3));
        let mass: f32 = [0.494, 0.938].get(random.usize(..12)).copied().unwrap_or(0.14);
        let momentum_squared = pt * pt * (1.0 + tan_lambda * tan_lambda);
        let side_start = if tan_lambda < 0.0 { SECTORS as u8 / 2 } else { 0 };
        Self {
            sector: side_start + random.u8(..SECTORS as u8 / 2),
            q_over_pt: random.sign() / pt,
            tan_lambda,
            ionisation: (1.0 + 0.7 * mass * mass / momentum_squared).min(20.0),
            across: random.uniform(-0.9, 0.9),
            // Some come from decays, or were found only in part.
            first_row: if random.chance(0.5) { random.u8(..ROWS as u8) } else { 0 },
        }
    }

    /// The rows that it crosses, from the outermost.
    pub fn rows(&self) -> impl Iterator<Item = u8> {
        (self.first_row..ROWS as u8).rev().filter(|&row| {
            self.sin_phi(row).abs() < MAX_SIN_PHI && self.z(row).abs() < DRIFT_LENGTH
        })
    }

    pub fn sin_phi(&self, row: u8) -> f32 {
        0.17 * self.across + 0.5 * CURVATURE_AT_1_GEV * self.q_over_pt * Row::at(row).x
    }

    pub fn z(&self, row: u8) -> f32 {
        self.tan_lambda * Row::at(row).x
    }

    /// Its pad coordinate. One that leaves its sector comes back in at the other edge.
    pub fn pad(&self, row: u8) -> f32 {
        let along_row = (0.5 + 0.5 * self.across + 1.4 * self.sin_phi(row)).rem_euclid(1.0);
        along_row * f32::from(Row::at(row).pads - 1)
    }
}
