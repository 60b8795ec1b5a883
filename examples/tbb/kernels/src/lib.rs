use isokern::math::Vector;
use isokern::soa::{Layout, Soa};
use isokern::{KernelHandle, ViewMut, prelude::*};
use isokern_embed::Launcher;
use std::error::Error;

/// The bytes of `TrackSoA` in main.cpp.
#[derive(Soa)]
struct Tracks {
    is_good: u8,
    pt: f32,
    #[soa(matrix)]
    state: Vector<f32, 5>,
}

#[kernel]
fn grade(_: Item, track: TracksMut<'_>, min_pt: f32) {
    *track.pt = 1.0 / track.state[2].abs();
    *track.is_good = u8::from(*track.pt > min_pt);
}

fn grade_tracks(
    on: &mut Launcher,
    rows: usize,
    bytes: ViewMut<u8>,
    min_pt: f32,
) -> Result<(), Box<dyn Error>> {
    let tracks = Layout::<Tracks>::new(rows)?.parts(bytes)?;
    Ok(on.launch::<grade>(rows, (tracks.rows, min_pt))?)
}

isokern_embed::export! {
    library: track_kernels,
    functions: [grade_tracks],
    bundled: [KernelHandle::of::<grade>()],
}
