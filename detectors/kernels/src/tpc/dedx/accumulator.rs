use super::{Charges, MAX_ENTRIES, Truncation, truncated_mean};
use crate::tpc::geometry::{ROCS, Row};
use isokern_core::prelude::*;

/// The least charge of a run that has no cluster.
const NO_CHARGE: Charges = Charges { tot: 1e10, max: 1e10 };

/// How a track keeps its calibrated charges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, DeviceType)]
#[non_exhaustive]
pub enum Storage {
    /// As they are.
    F32,
    /// As whole numbers that saturate. NaN becomes 0.
    U16,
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
    len: usize,
    entries: [u8; ROCS],
    fillers: [u8; ROCS],
    storage: Storage,
    run: Run,
}

/// Consecutive samples in one ROC.
#[derive(Clone, Copy, Debug, DeviceType)]
struct Run {
    roc: u8,
    /// It wraps.
    subthreshold_rows: u8,
    least: Charges,
}

#[gpu_hd]
impl Accumulator {
    /// A track without samples.
    pub fn new(storage: Storage) -> Self {
        Self {
            tot: [0.0; MAX_ENTRIES],
            max: [0.0; MAX_ENTRIES],
            len: 0,
            entries: [0; ROCS],
            fillers: [0; ROCS],
            storage,
            run: Run { roc: 0, subthreshold_rows: 0, least: NO_CHARGE },
        }
    }

    /// Adds a cluster's calibrated charges, unless there are already [`MAX_ENTRIES`].
    pub fn add_cluster(&mut self, row: u8, charges: Charges) {
        self.enter(row);
        if self.len < MAX_ENTRIES {
            self.append(charges);
            let least = self.run.least;
            self.run.least = Charges {
                tot: if charges.tot < least.tot { charges.tot } else { least.tot },
                max: if charges.max < least.max { charges.max } else { least.max },
            };
        }
    }

    /// Notes a row that the track crossed without leaving a cluster. It will count as the least
    /// charge of its run through the ROC.
    pub fn add_subthreshold(&mut self, row: u8) {
        self.enter(row);
        self.run.subthreshold_rows = self.run.subthreshold_rows.wrapping_add(1);
    }

    /// Ends the track, and takes its means.
    pub fn finish(&mut self, truncation: Truncation) -> Dedx {
        self.end_run();
        let mut dedx = Dedx {
            tot: [0.0; ROCS + 1],
            max: [0.0; ROCS + 1],
            hits: [0; ROCS],
            hits_with_subthreshold: self.entries,
        };
        // Entries go to ROCs by position, even if they did not arrive from the outside inward.
        let mut inner_start = self.len;
        for part in 0..ROCS + 1 {
            let (start, end) = if part < ROCS {
                dedx.hits[part] = self.entries[part] - self.fillers[part];
                let end = inner_start;
                inner_start -= self.entries[part] as usize;
                (inner_start, end)
            } else {
                (0, self.len)
            };
            dedx.tot[part] = truncated_mean(&self.tot[start..end], truncation);
            dedx.max[part] = truncated_mean(&self.max[start..end], truncation);
        }
        dedx
    }

    fn enter(&mut self, row: u8) {
        let roc = Row::at(row).roc;
        if roc != self.run.roc {
            self.end_run();
            self.run.roc = roc;
        }
    }

    fn end_run(&mut self) {
        let run = self.run;
        if self.len + (run.subthreshold_rows as usize) < MAX_ENTRIES {
            for _ in 0..run.subthreshold_rows {
                self.append(run.least);
            }
            self.fillers[run.roc as usize] += run.subthreshold_rows;
        }
        self.run = Run { roc: run.roc, subthreshold_rows: 0, least: NO_CHARGE };
    }

    fn append(&mut self, charges: Charges) {
        let stored = self.storage.stored(charges);
        self.tot[self.len] = stored.tot;
        self.max[self.len] = stored.max;
        self.len += 1;
        self.entries[self.run.roc as usize] += 1;
    }
}
