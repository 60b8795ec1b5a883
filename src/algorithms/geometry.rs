//! How work is cut up. A block takes a *span*, one *tile* at a time, and each of its *lanes* takes
//! a *run* of the tile.
//!
//! The constants fix the tree of every reduction and scan, and with it the bits of a float sum.

/// Logical lanes. A block may have any number of threads.
pub(super) const LANES: usize = 128;

/// Odd, so that neighbouring lanes meet different banks of shared memory.
pub(super) const RUN: usize = 15;

pub(super) const TILE: usize = LANES * RUN;

/// The span of a reduction or a scan.
pub(super) const SPAN: usize = 8 * TILE;
