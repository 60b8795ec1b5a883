use crate::tpc::geometry::is_side_c;
use isokern_core::prelude::*;

/// y, z, sin φ, tan λ and charge over transverse momentum, at one end of a track.
pub type Parameters = [f32; 5];

pub(super) const Z: usize = 1;
pub(super) const SIN_PHI: usize = 2;
pub(super) const TAN_LAMBDA: usize = 3;
pub(super) const Q_OVER_PT: usize = 4;

/// The bits of a track's flags.
pub struct TrackFlags;

impl TrackFlags {
    /// The fit succeeded.
    pub const FITTED: u8 = 0x01;
    /// It lies on side C.
    pub const SIDE_C: u8 = 0x04;
    /// It was merged across the central electrode.
    pub const MERGED_ACROSS: u8 = 0x08;
    /// It was absorbed into a looper.
    pub const ABSORBED: u8 = 0x10;
}

/// A hit with any of these was rejected by the fit, or is too steeply inclined.
const NOT_GOOD: u8 = 0xE0;

#[gpu_hd]
pub(super) fn is_good(state: u8) -> bool {
    state & NOT_GOOD == 0
}

/// [`is_good`] for all four bytes.
#[gpu_hd]
pub(super) fn are_good(states: u32) -> bool {
    states & u32::from_le_bytes([NOT_GOOD; 4]) == 0
}

/// The hits of all tracks, in columns. A hit links a track to a cluster.
#[derive(DeviceType, Arguments)]
pub struct Hits<'a> {
    /// Where each track's hits start, and then their number.
    pub offsets: &'a [u32],
    /// The cluster's global index.
    pub cluster: &'a [u32],
    /// The cluster's sector.
    pub sector: &'a [u8],
    /// The cluster's row.
    pub row: &'a [u8],
    /// What the fit made of it.
    pub state: &'a [u8],
}

/// The same columns, for the hits of one track.
#[derive(Clone, Copy, DeviceType)]
pub(super) struct TrackHits<'a> {
    pub clusters: &'a [u32],
    pub sectors: &'a [u8],
    pub rows: &'a [u8],
    pub states: &'a [u8],
}

#[gpu_hd]
impl<'a> Hits<'a> {
    pub(super) fn of(&self, track: usize) -> TrackHits<'a> {
        let (start, end) = (self.start(track), self.end(track));
        TrackHits {
            clusters: &self.cluster[..end][start..],
            sectors: &self.sector[..end][start..],
            rows: &self.row[..end][start..],
            states: &self.state[..end][start..],
        }
    }

    pub(super) fn start(&self, track: usize) -> usize {
        self.offsets[track] as usize
    }

    pub(super) fn end(&self, track: usize) -> usize {
        self.offsets[track + 1] as usize
    }

    pub(super) fn is_good(&self, hit: usize) -> bool {
        is_good(self.state[hit])
    }

    pub(super) fn is_on_side_c(&self, hit: usize) -> bool {
        is_side_c(self.sector[hit])
    }

    pub(super) fn count_good(&self, track: usize) -> u32 {
        let mut count = 0;
        for state in self.state[self.start(track)..self.end(track)].iter() {
            count += is_good(*state) as u32;
        }
        count
    }

    /// The track must have one.
    pub(super) fn first_good(&self, track: usize) -> usize {
        let mut hit = self.start(track);
        while !self.is_good(hit) {
            hit += 1;
        }
        hit
    }

    /// The track must have one.
    pub(super) fn last_good(&self, track: usize) -> usize {
        let mut hit = self.end(track) - 1;
        while !self.is_good(hit) {
            hit -= 1;
        }
        hit
    }
}
