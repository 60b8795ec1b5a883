use super::calibration::LookedUp;
use super::{Accumulator, Calibration, Charges, Cluster, Storage, Truncation};
use crate::tpc::geometry::ROCS;
use isokern_core::prelude::*;

/// The samples of all tracks, in columns. A sample is a [`Cluster`] or a sub-threshold mark.
#[derive(DeviceType, Arguments)]
pub struct Samples<'a> {
    /// Where each track's samples start, and then their number.
    pub offsets: &'a [u32],
    /// Non-zero for a mark, of which only the row is read.
    pub subthreshold: &'a [u8],
    /// See [`Cluster::row`].
    pub row: &'a [u8],
    /// See [`Cluster::sector`].
    pub sector: &'a [u8],
    /// The raw total charge.
    pub q_tot: &'a [f32],
    /// The raw peak charge.
    pub q_max: &'a [f32],
    /// See [`Cluster::sin_phi`].
    pub sin_phi: &'a [f32],
    /// See [`Cluster::tan_lambda`].
    pub tan_lambda: &'a [f32],
    /// See [`Cluster::z`].
    pub z: &'a [f32],
    /// See [`Cluster::pad`].
    pub pad: &'a [f32],
    /// See [`Cluster::rel_time`].
    pub rel_time: &'a [f32],
}

#[gpu_hd]
impl Samples<'_> {
    pub(super) fn is_cluster(&self, sample: usize) -> bool {
        self.subthreshold[sample] == 0
    }

    pub(super) fn cluster(&self, sample: usize) -> Cluster {
        Cluster {
            sector: self.sector[sample],
            row: self.row[sample],
            charges: Charges { tot: self.q_tot[sample], max: self.q_max[sample] },
            sin_phi: self.sin_phi[sample],
            tan_lambda: self.tan_lambda[sample],
            z: self.z[sample],
            pad: self.pad[sample],
            rel_time: self.rel_time[sample],
        }
    }
}

/// Where a track's [`Dedx`](super::Dedx) goes, field by field.
#[derive(DeviceType, Arguments)]
pub struct DedxColumns<'a> {
    /// The means of the total charge.
    pub tot: &'a mut [f32; ROCS + 1],
    /// The means of the peak charge.
    pub max: &'a mut [f32; ROCS + 1],
    /// The clusters in each ROC.
    pub hits: &'a mut [u8; ROCS],
    /// The entries in each ROC.
    pub hits_with_subthreshold: &'a mut [u8; ROCS],
}

/// The samples of one block of [`calibrate`].
pub const CALIBRATION_BATCH: usize = 64;

/// Calibrates the clusters among a batch of samples. The pad maps and the polynomials are too
/// large for a CPU's cache, so each phase starts to load what the next one needs.
#[kernel(block_size = 64)]
pub fn calibrate(
    block: Block,
    #[shared] found: &mut [LookedUp; CALIBRATION_BATCH],
    samples: Samples<'_>,
    calibration: Calibration<'_>,
    charges: &mut [Charges],
) {
    let (first, len) = (block.index() * CALIBRATION_BATCH, charges.len());
    block.for_each(len, |i| {
        let sample = first + i;
        calibration.expect(samples.sector[sample], samples.row[sample], samples.pad[sample]);
    });
    block.for_each_mut(&mut found[..len], |i, found| {
        if samples.is_cluster(first + i) {
            *found = calibration.look_up(samples.cluster(first + i));
        }
    });
    block.for_each_mut(charges, |i, charges| {
        if samples.is_cluster(first + i) {
            *charges = calibration.finish(samples.cluster(first + i), &found[i]).charges;
        }
    });
}

/// Takes the means of one track, given what [`calibrate`] wrote.
#[kernel(block_size = 64)]
pub fn accumulate(
    track: Item,
    samples: Samples<'_>,
    charges: &[Charges],
    storage: Storage,
    truncation: Truncation,
    output: DedxColumns<'_>,
) {
    let mut accumulator = Accumulator::new(storage);
    for sample in samples.offsets[track.index()]..samples.offsets[track.index() + 1] {
        let sample = sample as usize;
        if samples.is_cluster(sample) {
            accumulator.add_cluster(samples.row[sample], charges[sample]);
        } else {
            accumulator.add_subthreshold(samples.row[sample]);
        }
    }
    let dedx = accumulator.finish(truncation);
    *output.tot = dedx.tot;
    *output.max = dedx.max;
    *output.hits = dedx.hits;
    *output.hits_with_subthreshold = dedx.hits_with_subthreshold;
}
