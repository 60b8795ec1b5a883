use super::{Cuts, Fit, PACKED_COVARIANCE, PARAMETERS, Quality, State, Topology, Track};
use isokern_core::prelude::*;

/// The hit lists of all tracks.
#[derive(DeviceType, Arguments)]
pub struct Hits<'a> {
    /// Where each track's list starts, and then the number of entries.
    pub offsets: &'a [u32],
    /// The hit in each entry.
    pub entries: &'a [u32],
    /// The module of each hit.
    pub modules: &'a [u16],
}

/// Where all that is known of one track goes.
#[derive(DeviceType, Arguments)]
pub struct Tracks<'a> {
    /// See [`State::parameters`].
    pub state: &'a mut [f32; PARAMETERS],
    /// See [`State::covariance`].
    pub covariance: &'a mut [f32; PACKED_COVARIANCE],
    /// See [`Fit::pt`].
    pub pt: &'a mut f32,
    /// See [`Fit::chi2`].
    pub chi2: &'a mut f32,
    /// See [`State::charge`].
    pub charge: &'a mut f32,
    /// See [`State::phi`].
    pub phi: &'a mut f32,
    /// See [`State::tip`].
    pub tip: &'a mut f32,
    /// See [`State::zip`].
    pub zip: &'a mut f32,
    /// The length of its hit list.
    pub hits: &'a mut i32,
    /// The runs of hits in one layer. It wraps above 127.
    pub layers: &'a mut i8,
    /// 1 if there are three such runs.
    pub is_triplet: &'a mut u8,
    /// See [`Cuts::is_high_purity`].
    pub is_high_purity: &'a mut u8,
    /// See [`Cuts::fails_strict_cut`].
    pub fails_strict_cut: &'a mut u8,
    /// Its [`Quality`].
    pub quality: &'a mut u8,
    /// For each entry of its list, the hit's module.
    pub entry_modules: &'a mut [u32],
    /// For each entry of its list, the track's own index.
    pub entry_tracks: &'a mut [u32],
}

/// Stores and grades one track.
#[kernel]
pub fn store_tracks<T: Topology>(
    item: Item,
    hits: Hits<'_>,
    fit: Fit<'_>,
    initial_quality: &u8,
    cuts: T::Cuts,
    stored: Tracks<'_>,
) {
    let (start, end) = (hits.offsets[item.index()], hits.offsets[item.index() + 1]);
    let list = &hits.entries[start as usize..end as usize];
    let (modules, tracks) =
        (&mut stored.entry_modules[..list.len()], &mut stored.entry_tracks[..list.len()]);
    let (mut layers, mut last_layer) = (0i8, u8::MAX);
    for entry in 0..list.len() {
        let module = hits.modules[list[entry] as usize];
        let layer = T::layer(module);
        layers = layers.wrapping_add((layer != last_layer) as i8);
        last_layer = layer;
        (modules[entry], tracks[entry]) = (module as u32, item.index() as u32);
    }

    let track = Track { state: fit.state(), pt: fit.pt(), chi2: fit.chi2(), hits: end - start };
    let is_duplicate = *initial_quality == Quality::EarlyDuplicate as u8;
    let quality = if is_duplicate { Quality::EarlyDuplicate } else { track.grade(&cuts) };
    *stored.state = track.state.parameters;
    *stored.covariance = track.state.covariance;
    *stored.pt = track.pt;
    *stored.chi2 = track.chi2;
    *stored.charge = track.state.charge();
    *stored.phi = track.state.phi();
    *stored.tip = track.state.tip();
    *stored.zip = track.state.zip();
    *stored.hits = track.hits as i32;
    *stored.layers = layers;
    *stored.is_triplet = (layers == 3) as u8;
    *stored.is_high_purity = cuts.is_high_purity(&track) as u8;
    *stored.fails_strict_cut = cuts.fails_strict_cut(&track) as u8;
    *stored.quality = quality as u8;
}

/// [`State::from_dense`] for one row.
#[kernel]
pub fn pack_dense(
    _row: Item,
    vector: &[f64; PARAMETERS],
    matrix: &[[f64; PARAMETERS]; PARAMETERS],
    parameters: &mut [f32; PARAMETERS],
    covariance: &mut [f32; PACKED_COVARIANCE],
) {
    let state = State::from_dense(vector, matrix);
    *parameters = state.parameters;
    *covariance = state.covariance;
}

/// [`State::to_dense`] for one row.
#[kernel]
pub fn unpack_dense(
    _row: Item,
    parameters: &[f32; PARAMETERS],
    covariance: &[f32; PACKED_COVARIANCE],
    vector: &mut [f64; PARAMETERS],
    matrix: &mut [[f64; PARAMETERS]; PARAMETERS],
) {
    State { parameters: *parameters, covariance: *covariance }.to_dense(vector, matrix);
}
