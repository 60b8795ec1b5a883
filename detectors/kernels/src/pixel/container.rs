//! CMSSW's track container, and the kernels that fill its members.

use super::{PACKED_COVARIANCE, PARAMETERS};
use isokern_core::math::Vector;
use isokern_core::prelude::*;
use isokern_core::soa::{MatrixMut, OneToMany, Soa};

/// The container, byte for byte. `LISTS` is a topology's capacity, and `HITS` is that times its hit
/// slots.
#[derive(Soa)]
pub struct Container<const LISTS: usize, const HITS: usize> {
    /// The number of a [`Quality`](super::Quality).
    pub quality: u8,
    /// The fit's `χ²` for each degree of freedom.
    pub chi2: f32,
    /// The layers that the track crosses.
    pub layers: i8,
    /// The pseudorapidity.
    pub eta: f32,
    /// The transverse momentum.
    pub pt: f32,
    /// The helix.
    #[soa(matrix)]
    pub state: Vector<f32, PARAMETERS>,
    /// The upper triangle of its covariance, row by row.
    #[soa(matrix)]
    pub covariance: Vector<f32, PACKED_COVARIANCE>,
    /// How many rows are in use.
    #[soa(scalar)]
    pub count: i32,
    /// Each track's hits.
    #[soa(lists)]
    pub hits: OneToMany<u32, LISTS, HITS>,
    /// The modules of those hits.
    #[soa(lists)]
    pub modules: OneToMany<u32, LISTS, HITS>,
}

/// Fills a row of a column, or a place in a list.
#[kernel]
pub fn store_values<T: Plain>(_item: Item, value: &T, stored: &mut T) {
    *stored = *value;
}

/// Fills a row of a matrix column.
#[kernel]
pub fn store_vectors<const N: usize>(
    _item: Item,
    entries: &[f32; N],
    mut stored: MatrixMut<'_, Vector<f32, N>>,
) {
    stored.set(Vector(*entries));
}

/// Fills the offsets of an association. Lists beyond those given are empty.
#[kernel]
pub fn store_offsets(item: Item, offsets: &[u32], stored: &mut u32) {
    *stored = offsets[item.index().min(offsets.len() - 1)];
}

/// Sets the number of tracks.
#[kernel]
pub fn store_count(_item: Item, count: i32, stored: &mut i32) {
    *stored = count;
}
