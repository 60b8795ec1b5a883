//! A Kalman update as a user would write it, on a table's rows and on structs.

use super::{Row, Setting};
use crate::measure::Timing;
use anyhow::{Result, ensure};
use isokern::math::{Symmetric, Symmetric2, Symmetric5, Vector};
use isokern::prelude::*;
use isokern::soa::{Layout, Soa};

const TRACKS: usize = 100_000;
const WORDS: usize = 26;

pub const ROWS: &[Row] = &[
    ("Kalman update on rows", "ISPC, on tiles", Some(0.8), on_rows),
    ("Kalman update on structs", "C++, one thread", Some(1.0), on_structs),
];

#[derive(Soa)]
struct Tracks {
    #[soa(matrix)]
    state: Vector<f32, 5>,
    #[soa(matrix)]
    covariance: Symmetric5<f32>,
    #[soa(matrix)]
    hit: Vector<f32, 2>,
    #[soa(matrix)]
    errors: Symmetric2<f32>,
    chi2: f32,
}

#[kernel]
fn update_struct(_: Item, track: &mut TracksRow) {
    let measured = track.covariance.to_matrix().block::<5, 2>(0, 0);
    let errors = Symmetric2::from_lower(&measured.block(0, 0)) + track.errors;
    let Some(weight) = errors.inverse() else { return };
    let (residual, gain) = (track.hit - track.state.segment(0), measured * weight);
    track.state += gain * residual;
    track.covariance -= Symmetric::from_lower(&(gain * measured.transpose()));
    track.chi2 += weight.quadratic_form(residual);
}

#[kernel]
fn update_row(item: Item, mut row: TracksMut<'_>) {
    let mut track = row.get();
    update_struct(item, &mut track);
    row.state.set(track.state);
    row.covariance.set(track.covariance);
    *row.chi2 = track.chi2;
}

fn tracks() -> Vec<TracksRow> {
    let mut random = fastrand::Rng::with_seed(9);
    let track = |_| {
        let (state, hit) =
            (Vector([(); 5].map(|()| random.f32())), Vector([(); 2].map(|()| random.f32())));
        let covariance =
            Symmetric5::identity() + Symmetric::from_packed([(); 15].map(|()| 0.1 * random.f32()));
        TracksRow { state, covariance, hit, errors: Symmetric2::identity(), chi2: 0.0 }
    };
    (0..TRACKS).map(track).collect()
}

fn words(track: &TracksRow) -> Vec<f32> {
    let TracksRow { state, covariance, hit, errors, chi2 } = track;
    [&state.0[..], &covariance.packed(), &hit.0, &errors.packed(), &[*chi2]].concat()
}

fn on_rows(setting: &Setting) -> Result<Timing> {
    #[kernel]
    fn set(_: Item, mut row: TracksMut<'_>, track: &TracksRow) {
        row.set(*track);
    }

    #[kernel]
    fn get(_: Item, row: TracksMut<'_>, track: &mut TracksRow) {
        *track = row.get();
    }

    let (device, layout) = (&setting.device, Layout::<Tracks>::new(TRACKS)?);
    let (mut tracks, mut table) = (device.upload(&tracks())?, device.zeroed(layout.bytes())?);
    device.launch::<set>(TRACKS, (layout.parts(table.view_mut())?.rows, tracks.view()))?;
    let update = |table: &mut Buffer<u8>| {
        Ok(device.launch::<update_row>(TRACKS, (layout.parts(table.view_mut())?.rows,))?)
    };
    update(&mut table)?;
    device.launch::<get>(TRACKS, (layout.parts(table.view_mut())?.rows, tracks.view_mut()))?;
    // SAFETY: that is its signature, and it has no conditions.
    let width = unsafe { setting.peers.symbol::<extern "C" fn() -> i32>("tile_width") }?();
    compare(setting, ("update_tiles", width as usize), &tracks.to_vec()?, || update(&mut table))
}

fn on_structs(setting: &Setting) -> Result<Timing> {
    let mut tracks = setting.device.upload(&tracks())?;
    let update = |tracks: &mut Buffer<_>| {
        Ok(setting.device.launch::<update_struct>(TRACKS, (tracks.view_mut(),))?)
    };
    update(&mut tracks)?;
    compare(setting, ("update_structs", 1), &tracks.to_vec()?, || update(&mut tracks))
}

/// The peer takes tiles of `width` tracks. Its first result is checked against ours.
fn compare(
    setting: &Setting,
    (name, width): (&str, usize),
    updated: &[TracksRow],
    mut ours: impl FnMut() -> Result<()>,
) -> Result<Timing> {
    // SAFETY: that is its signature.
    let peer = unsafe { setting.peers.symbol::<unsafe extern "C" fn(*mut f32, i32)>(name) }?;
    let tiled = |tracks: &[TracksRow]| {
        let words = Vec::from_iter(tracks.iter().map(words));
        let at = |i: usize| words[i / (width * WORDS) * width + i % width][i / width % WORDS];
        Vec::from_iter((0..TRACKS * WORDS).map(at))
    };
    // Memory from the allocator that ours has, aligned for vectors.
    let memory = isokern_backend_cpu::open(0, Default::default())?.allocate(4 * TRACKS * WORDS)?;
    let start = memory.host_address().expect("it is the CPU's").as_ptr().cast();
    // SAFETY: the memory holds that many floats, and outlives the slice.
    let tiles = unsafe { std::slice::from_raw_parts_mut(start, TRACKS * WORDS) };
    tiles.copy_from_slice(&tiled(&tracks()));
    // SAFETY: the slice has that many tracks.
    let run = |tiles: &mut [f32]| unsafe { peer(tiles.as_mut_ptr(), TRACKS as i32) };
    run(tiles);
    ensure!(
        tiles.iter().zip(tiled(updated)).all(|(a, b)| (a - b).abs() < 1e-5),
        "{name} gives other tracks"
    );
    setting.effort.compare(&mut ours, &mut || {
        run(tiles);
        Ok(())
    })
}
