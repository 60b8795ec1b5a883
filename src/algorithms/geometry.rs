//! How work is cut up. A block takes a *span*, one *tile* at a time, and each of its *lanes* takes
//! a *run* of the tile.
//!
//! The constants fix the tree of every reduction and scan, and with it the bits of a float sum.

use super::Launcher;

/// Logical lanes. A block may have any number of threads.
pub(super) const LANES: usize = 128;

/// Odd, so that neighbouring lanes meet different banks of shared memory.
pub(super) const RUN: usize = 15;

pub(super) const TILE: usize = LANES * RUN;

/// The span of a reduction or a scan.
pub(super) const SPAN: usize = 8 * TILE;

/// What is tuned to the device. No result depends on it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Geometry {
    /// A block is one thread, so it gains nothing by passing a tile through shared memory.
    Serial,
    /// Neighbouring threads should touch neighbouring elements.
    Coalesced,
}

impl Geometry {
    pub fn of(on: &Launcher<'_>) -> Self {
        if on.device().info().backend == "cpu" { Self::Serial } else { Self::Coalesced }
    }

    /// A span for work whose result cannot depend on it: short enough to fill the device, and long
    /// enough to pay for what each block does once.
    pub fn span(self, len: usize) -> usize {
        let (blocks, least_tiles) = match self {
            Self::Serial => (128, 8),
            Self::Coalesced => (2048, 2),
        };
        len.div_ceil(blocks * TILE).max(least_tiles) * TILE
    }
}
