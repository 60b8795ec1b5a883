//! A record of how each cluster that entered a mean was calibrated.

use super::{Calibration, Samples, Storage};
use crate::tpc::geometry::{ROCS, Row};
use isokern_core::prelude::*;

/// Where one cluster's record goes.
#[derive(DeviceType, Arguments)]
pub struct Trace<'a> {
    /// Its row.
    pub row: &'a mut u8,
    /// Its sector.
    pub sector: &'a mut u8,
    /// Its row's region.
    pub region: &'a mut u8,
    /// Its total charge, as stored.
    pub q_tot: &'a mut f32,
    /// Its peak charge, as stored.
    pub q_max: &'a mut f32,
    /// Its row's x.
    pub x: &'a mut f32,
    /// Its pad's y.
    pub y: &'a mut f32,
    /// The track's local sin φ.
    pub sin_phi: &'a mut f32,
    /// The track's tan λ.
    pub tan_lambda: &'a mut f32,
    /// Its time, less the nearest whole time bin.
    pub rel_time: &'a mut f32,
    /// Its distance from the central electrode.
    pub abs_z: &'a mut f32,
    /// The track's inclination.
    pub tan_theta: &'a mut f32,
    /// Its distance from the pad's centre.
    pub rel_pad: &'a mut f32,
    /// Its total charge before any gain correction.
    pub uncorrected_tot: &'a mut f32,
    /// The pad's threshold.
    pub threshold: &'a mut f32,
    /// The pad's gain.
    pub gain: &'a mut f32,
    /// The pad's residual gain.
    pub residual_gain: &'a mut f32,
    /// The topology factor of the total charge.
    pub topology_tot: &'a mut f32,
    /// That of the peak charge.
    pub topology_max: &'a mut f32,
    /// The stack factor of the total charge.
    pub stack_tot: &'a mut f32,
    /// That of the peak charge.
    pub stack_max: &'a mut f32,
}

/// Counts the records of one track.
#[kernel]
pub fn count_traced(_track: Item, hits: &[u8; ROCS], records: &mut u32) {
    *records = hits[0] as u32 + hits[1] as u32 + hits[2] as u32 + hits[3] as u32;
}

/// Lists the samples that one track has records of. They are its first clusters, since a track
/// that has ignored one ignores all that follow.
#[kernel]
pub fn list_traced(track: Item, samples: Samples<'_>, traced: &mut [u32]) {
    let mut sample = samples.offsets[track.index()];
    for slot in traced.iter_mut() {
        while !samples.is_cluster(sample as usize) {
            sample += 1;
        }
        *slot = sample;
        sample += 1;
    }
}

/// Writes the record of one listed sample.
#[kernel]
pub fn trace(
    _record: Item,
    sample: &u32,
    samples: Samples<'_>,
    calibration: Calibration<'_>,
    storage: Storage,
    record: Trace<'_>,
) {
    let cluster = samples.part(*sample as usize, 1).cluster(0);
    let row = Row::at(cluster.row);
    let calibrated = calibration.apply(cluster);
    let stored = storage.stored(calibrated.charges);
    *record.row = cluster.row;
    *record.sector = cluster.sector;
    *record.region = row.region;
    *record.q_tot = stored.tot;
    *record.q_max = stored.max;
    *record.x = row.x;
    *record.y = row.pad_y(cluster.sector, calibrated.pad);
    *record.sin_phi = cluster.sin_phi;
    *record.tan_lambda = cluster.tan_lambda;
    *record.rel_time = cluster.rel_time;
    *record.abs_z = math::abs(cluster.z);
    *record.tan_theta = calibrated.tan_theta;
    *record.rel_pad = calibrated.rel_pad;
    *record.uncorrected_tot = calibrated.uncorrected_tot;
    *record.threshold = calibrated.maps.threshold;
    *record.gain = calibrated.maps.gain;
    *record.residual_gain = calibrated.maps.residual_gain;
    *record.topology_tot = calibrated.topology.tot;
    *record.topology_max = calibrated.topology.max;
    *record.stack_tot = calibrated.stack.tot;
    *record.stack_max = calibrated.stack.max;
}
