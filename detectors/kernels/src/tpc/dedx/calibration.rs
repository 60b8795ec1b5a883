use super::polynomial::{Located, evaluate};
use super::{COEFFICIENTS, Charges, Grid, MapRange, PadMaps};
use crate::tpc::geometry::{PADS, REGIONS, ROCS, Row, SECTORS};
use isokern_core::{prefetch, prelude::*};

/// The parameters of one stack's correction for one kind of charge.
pub const STACK_PARAMETERS: usize = 8;

/// Tables hold the peak charge's part first, and then the total's.
pub(super) const MAX: usize = 0;
pub(super) const TOT: usize = 1;

const MAX_SIN_PHI_SQUARED: f32 = 0.99;
/// The greatest inclination for which each ROC's stack correction holds.
const MAX_TAN_LAMBDA: [f32; ROCS] = [1.9, 1.5, 1.22, 1.02];

/// A cluster, with the direction of the track that passes through it.
#[derive(Clone, Copy, Debug, DeviceType)]
pub struct Cluster {
    /// Its sector.
    pub sector: u8,
    /// Its pad row.
    pub row: u8,
    /// Its raw charges.
    pub charges: Charges,
    /// The track's local sin φ.
    pub sin_phi: f32,
    /// The track's tan λ.
    pub tan_lambda: f32,
    /// Its position along the beam.
    pub z: f32,
    /// Its pad coordinate. Whole numbers are pad centres.
    pub pad: f32,
    /// Its time, less the nearest whole time bin.
    pub rel_time: f32,
}

/// A cluster's calibrated charges, and the steps that led to them.
#[derive(Clone, Copy, Debug, DeviceType)]
#[non_exhaustive]
pub struct Calibrated {
    /// The result.
    pub charges: Charges,
    /// The pad whose maps were used.
    pub pad: u8,
    /// The distance from that pad's centre.
    pub rel_pad: f32,
    /// The track's inclination.
    pub tan_theta: f32,
    /// The total charge as it was before any gain correction.
    pub uncorrected_tot: f32,
    /// What the maps hold for the pad.
    pub maps: PadMaps<f32>,
    /// The factors for the track's direction and the cluster's place on the pad.
    pub topology: Charges,
    /// The factors for the stack.
    pub stack: Charges,
}

/// All that turns raw charges into calibrated ones.
#[derive(DeviceType, Arguments)]
pub struct Calibration<'a> {
    /// What [`encode_pad_maps`](super::encode_pad_maps) wrote, by sector and pad number.
    pub pad_codes: &'a [PadMaps<u16>],
    /// The ranges that it was given.
    pub ranges: PadMaps<MapRange>,
    /// Whether raw charges have yet to be divided by the pad's gain.
    pub use_full_gain_map: bool,
    /// The topology factors by kind (peak, then total) and region. With none, the analytic path
    /// length is used.
    pub grids: &'a [Grid],
    /// The coefficients of their cells.
    pub cells: &'a [[f32; COEFFICIENTS]],
    /// The stack corrections by kind, ROC and sector.
    pub stacks: &'a [[f32; STACK_PARAMETERS]],
    /// What they depend on. Negative: there are none. 0: nothing. 1: tan λ. 2: sin φ too.
    pub stack_dimensions: i8,
}

/// A cluster whose calibration is half done.
#[derive(Clone, Copy, Debug, DeviceType)]
pub(super) struct LookedUp {
    pad: u32,
    rel_pad: f32,
    tan_theta: f32,
    uncorrected_tot: f32,
    maps: PadMaps<f32>,
}

#[gpu_hd]
impl Calibration<'_> {
    /// Calibrates one cluster.
    pub fn apply(&self, cluster: Cluster) -> Calibrated {
        let found = self.look_up(cluster);
        let mut factors = [0.0; 2];
        if !self.grids.is_empty() {
            let factor = |kind: usize| {
                let Located { point, cell } = self.locate(kind, cluster, &found);
                let coefficients = &self.cells[cell as usize];
                evaluate(|term| coefficients[term], |axis| point[axis])
            };
            factors = [factor(MAX), factor(TOT)];
        }
        self.finish(cluster, &found, factors)
    }

    /// Starts to load what [`look_up`](Self::look_up) needs.
    pub(super) fn prefetch(&self, sector: u8, row: u8, pad: f32) {
        let row = Row::at(row);
        prefetch(self.pad_codes, pad_index(sector, row, nearest_pad(pad, row)));
    }

    /// Reads the pad's maps.
    pub(super) fn look_up(&self, cluster: Cluster) -> LookedUp {
        let row = Row::at(cluster.row);
        let pad = nearest_pad(cluster.pad, row);
        let rel_pad = math::abs(cluster.pad - pad as f32);
        let maps = self.ranges.decode(self.pad_codes[pad_index(cluster.sector, row, pad)]);
        let raw_tot = cluster.charges.tot;
        let uncorrected_tot = if self.use_full_gain_map { raw_tot } else { raw_tot * maps.gain };

        let sin_phi_squared = at_most(cluster.sin_phi * cluster.sin_phi, MAX_SIN_PHI_SQUARED);
        let tan_lambda_squared = cluster.tan_lambda * cluster.tan_lambda;
        let tan_theta = math::sqrt(tan_lambda_squared * (1.0 / (1.0 - sin_phi_squared)));
        LookedUp { pad, rel_pad, tan_theta, uncorrected_tot, maps }
    }

    /// Finds the cluster on the grid of one kind, of which there must be some.
    pub(super) fn locate(&self, kind: usize, cluster: Cluster, found: &LookedUp) -> Located {
        let (fourth, fifth) = if kind == TOT {
            (found.maps.threshold, found.uncorrected_tot)
        } else {
            (found.rel_pad, cluster.rel_time)
        };
        let point =
            [math::abs(cluster.z), found.tan_theta, math::abs(cluster.sin_phi), fourth, fifth];
        self.grids[kind * REGIONS + Row::at(cluster.row).region as usize].locate(point)
    }

    /// `factors` has the polynomials' values by kind, if there are grids.
    pub(super) fn finish(
        &self,
        cluster: Cluster,
        found: &LookedUp,
        factors: [f32; 2],
    ) -> Calibrated {
        let LookedUp { pad, rel_pad, tan_theta, uncorrected_tot, maps } = *found;
        let topology = if self.grids.is_empty() {
            let sec_phi_squared = 1.0 / (1.0 - cluster.sin_phi * cluster.sin_phi);
            let path = math::sqrt(tan_theta * tan_theta + sec_phi_squared);
            Charges { tot: path, max: path }
        } else {
            Charges { tot: factors[TOT], max: factors[MAX] }
        };
        let row = Row::at(cluster.row);
        let stack = Charges {
            tot: self.stack_factor(TOT, row, cluster),
            max: self.stack_factor(MAX, row, cluster),
        };
        let mut raw = cluster.charges;
        if self.use_full_gain_map {
            raw = Charges { tot: raw.tot / maps.gain, max: raw.max / maps.gain };
        }
        let charges = Charges {
            tot: raw.tot / topology.tot / stack.tot / maps.residual_gain,
            max: raw.max / topology.max / stack.max / maps.residual_gain,
        };
        let pad = pad as u8;
        Calibrated { charges, pad, rel_pad, tan_theta, uncorrected_tot, maps, topology, stack }
    }

    fn stack_factor(&self, kind: usize, row: Row, cluster: Cluster) -> f32 {
        if self.stack_dimensions < 0 {
            return 1.0;
        }
        let roc = row.roc as usize;
        let r = &self.stacks[(kind * ROCS + roc) * SECTORS + cluster.sector as usize];
        if self.stack_dimensions == 0 {
            return r[0];
        }
        let u = at_most(math::abs(cluster.tan_lambda), MAX_TAN_LAMBDA[roc]);
        let inclined = r[0] + u * (r[1] + u * (r[2] + u * (r[3] + u * r[4])));
        if self.stack_dimensions == 1 {
            return inclined;
        }
        inclined + cluster.sin_phi * (r[5] + cluster.sin_phi * r[6] + u * r[7])
    }
}

/// A coordinate off either end of the row gets the *last* pad.
#[gpu_hd]
fn nearest_pad(coordinate: f32, row: Row) -> u32 {
    ((coordinate + 0.5) as i32 as u32).min(row.pads as u32 - 1)
}

#[gpu_hd]
fn pad_index(sector: u8, row: Row, pad: u32) -> usize {
    sector as usize * PADS + row.first_pad as usize + pad as usize
}

#[gpu_hd]
fn at_most(value: f32, limit: f32) -> f32 {
    if value < limit { value } else { limit }
}
