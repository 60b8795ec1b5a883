use super::tally::{NO_CHARGE, Tally};
use super::{Charges, MAX_ENTRIES, Truncation, truncated_mean};
use crate::tpc::geometry::{ROCS, Row};
use isokern_core::prelude::*;

/// How a track keeps its calibrated charges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, DeviceType)]
#[non_exhaustive]
pub enum Storage {
    /// As they are.
    F32,
    /// As whole numbers that saturate. NaN becomes 0.
    U16,
    /// As the nearest half-precision numbers, which overflow to infinity.
    F16,
}

#[gpu_hd]
impl Storage {
    /// What is read back of `charges`.
    pub fn stored(self, charges: Charges) -> Charges {
        match self {
            Storage::F32 => charges,
            Storage::U16 => {
                Charges { tot: charges.tot as u16 as f32, max: charges.max as u16 as f32 }
            }
            Storage::F16 => {
                let halved = |charge| math::F16::from_f32(charge).to_f32();
                Charges { tot: halved(charges.tot), max: halved(charges.max) }
            }
        }
    }
}

/// The energy loss of one track.
#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
pub struct Dedx {
    /// Truncated means of the total charge: for each ROC, and then for the whole detector.
    pub tot: [f32; ROCS + 1],
    /// The same of the peak charge.
    pub max: [f32; ROCS + 1],
    /// The clusters that were used in each ROC.
    pub hits: [u8; ROCS],
    /// Those, and the stand-ins for rows whose charge was below the threshold.
    pub hits_with_subthreshold: [u8; ROCS],
}

/// Collects the charges of one track, from its outermost row inward.
///
/// ```
/// use isokern_hep::tpc::dedx::{Accumulator, Charges, Storage, Truncation};
///
/// let mut track = Accumulator::new(Storage::F32);
/// track.add_cluster(12, Charges { tot: 60.0, max: 20.0 });
/// track.add_subthreshold(11);
/// track.add_cluster(10, Charges { tot: 30.0, max: 11.0 });
/// let dedx = track.finish(Truncation { low: 0, high: 128 });
/// assert_eq!((dedx.tot[4], dedx.max[4], dedx.hits[0]), (40.0, 14.0, 2));
/// ```
#[derive(Clone, Copy, Debug, DeviceType)]
pub struct Accumulator {
    tot: [f32; MAX_ENTRIES],
    max: [f32; MAX_ENTRIES],
    tally: Tally,
    storage: Storage,
    /// Of the current run.
    least: Charges,
}

#[gpu_hd]
impl Accumulator {
    /// A track without samples.
    pub fn new(storage: Storage) -> Self {
        let none = [0.0; MAX_ENTRIES];
        Self { tot: none, max: none, tally: Tally::new(), storage, least: NO_CHARGE }
    }

    /// Adds a cluster's calibrated charges, unless there are already [`MAX_ENTRIES`].
    pub fn add_cluster(&mut self, row: u8, charges: Charges) {
        self.enter(row);
        for entry in self.tally.add(1, 0) {
            self.store(entry, charges);
            let least = self.least;
            self.least = Charges {
                tot: if charges.tot < least.tot { charges.tot } else { least.tot },
                max: if charges.max < least.max { charges.max } else { least.max },
            };
        }
    }

    /// Notes a row that the track crossed without leaving a cluster. It will count as the least
    /// charge of its run through the ROC.
    pub fn add_subthreshold(&mut self, row: u8) {
        self.enter(row);
        self.tally.add(0, 1);
    }

    /// Ends the track, and takes its means.
    pub fn finish(&mut self, truncation: Truncation) -> Dedx {
        self.start_run(self.tally.roc);
        let Self { tot, max, tally, .. } = self;
        let mut dedx = Dedx {
            tot: [0.0; ROCS + 1],
            max: [0.0; ROCS + 1],
            hits: tally.hits(),
            hits_with_subthreshold: tally.entries(),
        };
        for part in 0..ROCS + 1 {
            dedx.tot[part] = truncated_mean(&tot[tally.part(part)], truncation);
            dedx.max[part] = truncated_mean(&max[tally.part(part)], truncation);
        }
        dedx
    }

    fn enter(&mut self, row: u8) {
        let roc = Row::at(row).roc;
        if roc != self.tally.roc {
            self.start_run(roc);
        }
    }

    fn start_run(&mut self, roc: u8) {
        let least = core::mem::replace(&mut self.least, NO_CHARGE);
        for entry in self.tally.start_run(roc).1 {
            self.store(entry, least);
        }
    }

    fn store(&mut self, entry: usize, charges: Charges) {
        let stored = self.storage.stored(charges);
        (self.tot[entry], self.max[entry]) = (stored.tot, stored.max);
    }
}
