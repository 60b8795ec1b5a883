//! The clusters of a time frame: one list, grouped by sector and then by row.

use super::geometry::{ROWS, SECTORS};
use isokern_core::prelude::*;

/// Groups in the list: one for each sector and row.
pub const GROUPS: usize = SECTORS * ROWS;
/// Steps of a packed time in one time bin.
pub const TIME_STEPS: u32 = 64;
/// The last time bin that a cluster can have.
pub const LAST_TIME_BIN: u32 = TIME_MASK / TIME_STEPS;

/// The bits above these are flags.
const TIME_MASK: u32 = (1 << 24) - 1;

/// The table of clusters.
#[derive(DeviceType, Arguments)]
pub struct Clusters<'a> {
    /// The global index at which each [`group`] starts, and then the number of clusters.
    pub offsets: &'a [u32],
    /// Each cluster's packed time and flags.
    pub time_flags: &'a [u32],
}

#[gpu_hd]
impl Clusters<'_> {
    /// A cluster's time, in time bins.
    pub fn time(&self, cluster: u32) -> f32 {
        (self.time_flags[cluster as usize] & TIME_MASK) as f32 / TIME_STEPS as f32
    }
}

/// The group that holds the clusters of a sector and row.
#[gpu_hd]
pub fn group(sector: u8, row: u8) -> usize {
    sector as usize * ROWS + row as usize
}

/// The whole time bin in a cluster's packed time and flags.
#[gpu_hd]
pub fn time_bin(time_flags: u32) -> u32 {
    (time_flags & TIME_MASK) / TIME_STEPS
}
