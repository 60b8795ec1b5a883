use super::{Charges, MAX_ENTRIES};
use crate::tpc::geometry::ROCS;
use core::ops::Range;
use isokern_core::prelude::*;

/// The least charge of a run that has no cluster.
pub(super) const NO_CHARGE: Charges = Charges { tot: 1e10, max: 1e10 };

/// Decides which *entries* a track's samples give, one *run* of samples in a ROC after another.
/// Whoever feeds it keeps their charges.
#[derive(Clone, Copy, Debug, DeviceType)]
pub(super) struct Tally {
    len: usize,
    /// A byte for each ROC, as are the fillers. An array would not stay in a GPU's registers.
    entries: u32,
    /// The entries that stand in for rows below the threshold.
    fillers: u32,
    /// That of the current run, as are the next two.
    pub roc: u8,
    first_entry: usize,
    /// It wraps.
    subthreshold_rows: u8,
}

#[gpu_hd]
impl Tally {
    pub fn new() -> Self {
        Self { len: 0, entries: 0, fillers: 0, roc: 0, first_entry: 0, subthreshold_rows: 0 }
    }

    /// Adds samples to the run, and gives the entries of as many of the clusters as have room.
    pub fn add(&mut self, clusters: usize, subthreshold_rows: u8) -> Range<usize> {
        let start = self.len;
        self.len = MAX_ENTRIES.min(start + clusters);
        self.subthreshold_rows = self.subthreshold_rows.wrapping_add(subthreshold_rows);
        start..self.len
    }

    /// Starts a run in `roc`. It gives the last run's clusters, and the entries that are to hold the
    /// least of their charges.
    pub fn start_run(&mut self, roc: u8) -> (Range<usize>, Range<usize>) {
        let (first, end, one) = (self.first_entry, self.len, 1u32 << (8 * (self.roc as u32 % 4)));
        if end + (self.subthreshold_rows as usize) < MAX_ENTRIES {
            self.len += self.subthreshold_rows as usize;
            self.fillers += self.subthreshold_rows as u32 * one;
        }
        self.entries += (self.len - first) as u32 * one;
        (self.roc, self.first_entry, self.subthreshold_rows) = (roc, self.len, 0);
        (first..end, end..self.len)
    }

    /// In each ROC, of the runs that have ended.
    pub fn entries(&self) -> [u8; ROCS] {
        self.entries.to_le_bytes()
    }

    /// Those that are clusters.
    pub fn hits(&self) -> [u8; ROCS] {
        (self.entries - self.fillers).to_le_bytes()
    }

    /// The entries of a ROC, or for [`ROCS`], all. They go to ROCs by position, even if they did not
    /// arrive from the outside inward.
    pub fn part(&self, part: usize) -> Range<usize> {
        if part >= ROCS {
            return 0..self.len;
        }
        // Each byte of the product is the sum of those up to it.
        let inside =
            |entries: u32| (entries.wrapping_mul(0x0101_0101) >> (8 * part)) as u8 as usize;
        self.len - inside(self.entries)..self.len - inside(self.entries << 8)
    }
}
