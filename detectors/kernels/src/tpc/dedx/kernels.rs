use super::calibration::{LookedUp, MAX, TOT};
use super::polynomial::{COEFFICIENTS, Located, POINT, evaluate};
use super::{Calibration, Charges, Cluster};
use isokern_core::{Chunks, prefetch, prelude::*, transpose};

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
    /// Some of the samples. Checking each column once frees a GPU's registers of its length.
    pub(super) fn part(&self, start: usize, len: usize) -> Self {
        Self {
            offsets: self.offsets,
            subthreshold: &self.subthreshold[start..][..len],
            row: &self.row[start..][..len],
            sector: &self.sector[start..][..len],
            q_tot: &self.q_tot[start..][..len],
            q_max: &self.q_max[start..][..len],
            sin_phi: &self.sin_phi[start..][..len],
            tan_lambda: &self.tan_lambda[start..][..len],
            z: &self.z[start..][..len],
            pad: &self.pad[start..][..len],
            rel_time: &self.rel_time[start..][..len],
        }
    }

    /// Starts to load one sample, which may lie past the end.
    fn prefetch(&self, sample: usize) {
        prefetch(self.subthreshold, sample);
        prefetch(self.row, sample);
        prefetch(self.sector, sample);
        prefetch(self.q_tot, sample);
        prefetch(self.q_max, sample);
        prefetch(self.sin_phi, sample);
        prefetch(self.tan_lambda, sample);
        prefetch(self.z, sample);
        prefetch(self.pad, sample);
        prefetch(self.rel_time, sample);
    }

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

/// The samples of one block of [`calibrate`].
pub const CALIBRATION_BATCH: usize = 64;

/// The samples whose floats fill a cache line.
const SAMPLES_IN_LINE: usize = 16;

/// The polynomials that a CPU evaluates side by side.
const LANES: usize = 32;

/// What the phases of [`calibrate`] pass on, for each sample.
#[derive(Clone, Copy, DeviceType)]
pub struct Batch {
    clusters: [Option<Cluster>; CALIBRATION_BATCH],
    found: [LookedUp; CALIBRATION_BATCH],
    /// By sample and kind, like the factors. A mark's lie in the first cell.
    located: [Located; 2 * CALIBRATION_BATCH],
    factors: [f32; 2 * CALIBRATION_BATCH],
}

/// Calibrates the clusters among a batch of samples. The pad maps and the polynomials are too
/// large for a CPU's cache, so it works in phases, and starts to load them well before their use.
#[kernel(block_size = 64)]
pub fn calibrate(
    block: Block,
    #[shared] batch: &mut Batch,
    samples: Samples<'_>,
    calibration: Calibration<'_>,
    charges: &mut [Charges],
) {
    let len = charges.len();
    let samples = samples.part(block.index() * CALIBRATION_BATCH, len);
    // SAFETY: the phases below are the steps of `apply`.
    if !unsafe { block.is_single_thread() } {
        return block.for_each_mut(charges, |i, charges| {
            if samples.is_cluster(i) {
                *charges = calibration.apply(samples.cluster(i)).charges;
            }
        });
    }
    let Batch { clusters, found, located, factors } = batch;
    block.for_each_mut(&mut clusters[..len], |i, slot| {
        let cluster = samples.cluster(i);
        *slot = samples.is_cluster(i).then_some(cluster);
        calibration.prefetch(cluster.sector, cluster.row, cluster.pad);
    });
    block.for_each_mut(&mut found[..len], |i, found| {
        if let Some(cluster) = clusters[i] {
            *found = calibration.look_up(cluster);
        }
    });
    if !calibration.grids.is_empty() {
        block.for_each_mut(Chunks::new(&mut located[..2 * len], 2), |i, located| {
            if let Some(cluster) = clusters[i] {
                located[MAX] = calibration.locate(MAX, cluster, &found[i]);
                located[TOT] = calibration.locate(TOT, cluster, &found[i]);
                prefetch(calibration.cells, located[MAX].cell as usize);
                prefetch(calibration.cells, located[TOT].cell as usize);
            }
        });
        let (mut terms, mut points) = ([[0.0; LANES]; COEFFICIENTS], [[0.0; LANES]; POINT]);
        for first in (0..2 * len).step_by(LANES) {
            let (located, factors) = (&located[first..][..LANES], &mut factors[first..][..LANES]);
            transpose(|lane| &calibration.cells[located[lane].cell as usize], &mut terms);
            transpose(|lane| &located[lane].point, &mut points);
            for (lane, factor) in factors.iter_mut().enumerate() {
                *factor = evaluate(|term| terms[term][lane], |axis| points[axis][lane]);
            }
        }
    }
    block.for_each_mut(charges, |i, charges| {
        if i % SAMPLES_IN_LINE == 0 {
            samples.prefetch(CALIBRATION_BATCH + i);
        }
        if let Some(cluster) = clusters[i] {
            let factors = [factors[2 * i], factors[2 * i + 1]];
            *charges = calibration.finish(cluster, &found[i], factors).charges;
        }
    });
}
