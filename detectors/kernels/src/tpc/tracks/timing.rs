use super::fitted::{SIN_PHI, Z};
use super::{Hits, Parameters, TrackFlags};
use crate::tpc::clusters::Clusters;
use isokern_core::{prefetch, prelude::*};

const MAX_SIN_PHI: f32 = 0.99999;
/// The least uncertainty of the time of a crossing, in time bins.
const MIN_CROSSING_DELTA: f32 = 0.1;

const HAS_SIDE_A: u8 = 1;
const HAS_SIDE_C: u8 = 2;

/// How electrons drift to the readout.
#[derive(Clone, Copy, Debug, DeviceType)]
pub struct Drift {
    /// The time offset, in time bins.
    pub t0: f32,
    /// In centimetres per time bin.
    pub velocity: f32,
    /// From the central electrode to the readout.
    pub length: f32,
}

/// What places the input tracks in time.
#[derive(DeviceType, Arguments)]
pub struct Timing<'a> {
    /// `None` for triggered readout, where all times are 0.
    pub drift: Option<Drift>,
    /// Each track's [`TrackFlags`].
    pub flags: &'a [u8],
    /// Each track's fitted time.
    pub time_offsets: &'a [f32],
    /// The first segment of each track's looper, which is mostly the track itself.
    pub first_segments: &'a [u32],
    /// The parameters at each track's inner end.
    pub inner: &'a [Parameters],
    /// Those at its outer end.
    pub outer: &'a [Parameters],
}

/// Where an output track's place in space and time goes.
#[derive(DeviceType, Arguments)]
pub struct Placed<'a> {
    /// The parameters at its inner end.
    pub inner: &'a mut Parameters,
    /// Those at its outer end.
    pub outer: &'a mut Parameters,
    /// Its time.
    pub time0: &'a mut f32,
    /// How much later it could be.
    pub delta_forward: &'a mut f32,
    /// How much earlier it could be.
    pub delta_backward: &'a mut f32,
    /// 1 for side A, 2 for side C, and 3 for both.
    pub sides: &'a mut u8,
}

#[derive(Clone, Copy, DeviceType)]
struct Window {
    time0: f32,
    forward: f32,
    backward: f32,
    /// How far `time0` was moved from the fitted time.
    shift: f32,
}

#[gpu_hd]
impl Drift {
    /// Moves a track's time just enough that both its ends lie in the drift volume.
    fn confine(self, time: f32, start_time: f32, end_time: f32) -> Window {
        let longest = self.t0 + self.length / self.velocity;
        let early = math::min(start_time, end_time);
        let late = math::min(math::max(start_time, end_time), early + longest);
        let latest_time0 = early - self.t0;
        let raised = if time + longest < late { late - time - longest } else { 0.0 };
        let shift = if latest_time0 < time + raised { latest_time0 - time } else { raised };
        let time0 = if shift == 0.0 { time } else { time + shift };
        let backward = time0 - late + longest;
        let backward = if backward < 0.0 { 0.0 } else { backward };
        Window { time0, forward: latest_time0 - time0, backward, shift }
    }
}

/// Half the time between the two hits at which a track first changes sides.
#[gpu_hd]
fn crossing_delta(track: usize, hits: &Hits<'_>, clusters: &Clusters<'_>) -> f32 {
    let first = hits.start(track);
    for hit in first + 1..hits.end(track) {
        if hits.is_on_side_c(hit) != hits.is_on_side_c(first) {
            let gap = clusters.time(hits.cluster[hit]) - clusters.time(hits.cluster[hit - 1]);
            return math::max(math::abs(gap) * 0.5, MIN_CROSSING_DELTA);
        }
    }
    MIN_CROSSING_DELTA
}

/// Places the output track that comes from the input track `source`.
#[kernel]
pub fn place(
    _item: Item,
    source: &u32,
    timing: Timing<'_>,
    hits: Hits<'_>,
    clusters: Clusters<'_>,
    placed: Placed<'_>,
) {
    let track = *source as usize;
    let first_segment = timing.first_segments[track] as usize;
    let start =
        if first_segment == track { hits.first_good(track) } else { hits.start(first_segment) };
    let end = hits.last_good(track);
    let flags = timing.flags[track];
    let is_crossing = flags & TrackFlags::MERGED_ACROSS != 0
        && hits.is_on_side_c(start) != hits.is_on_side_c(end);

    let (mut inner, mut outer) = (timing.inner[track], timing.outer[track]);
    inner[SIN_PHI] = inner[SIN_PHI].clamp(-MAX_SIN_PHI, MAX_SIN_PHI);
    outer[SIN_PHI] = outer[SIN_PHI].clamp(-MAX_SIN_PHI, MAX_SIN_PHI);

    let mut window = Window { time0: 0.0, forward: 0.0, backward: 0.0, shift: 0.0 };
    if let Some(drift) = timing.drift {
        let time = timing.time_offsets[track];
        window = if is_crossing {
            let delta = crossing_delta(track, &hits, &clusters);
            Window { time0: time, forward: delta, backward: delta, shift: 0.0 }
        } else {
            drift.confine(
                time,
                clusters.time(hits.cluster[start]),
                clusters.time(hits.cluster[end]),
            )
        };
        if window.shift != 0.0 {
            let distance = window.shift * drift.velocity;
            inner[Z] += if hits.is_on_side_c(end) { distance } else { -distance };
        }
    }

    *placed.inner = inner;
    *placed.outer = outer;
    *placed.time0 = window.time0;
    *placed.delta_forward = window.forward;
    *placed.delta_backward = window.backward;
    *placed.sides = if is_crossing {
        HAS_SIDE_A | HAS_SIDE_C
    } else if flags & TrackFlags::SIDE_C != 0 {
        HAS_SIDE_C
    } else {
        HAS_SIDE_A
    };
}

/// How many tracks each load of [`place_all`] runs ahead of the one that depends on it.
const LOOKAHEAD: usize = 4;

/// [`place`], given the sources of all output tracks. A CPU would wait for three loads in turn, so
/// it starts those of the tracks to come.
#[kernel]
pub fn place_all(
    item: Item,
    sources: &[u32],
    timing: Timing<'_>,
    hits: Hits<'_>,
    clusters: Clusters<'_>,
    placed: Placed<'_>,
) {
    let ahead = |steps: usize| at_or_zero(sources, item.index() + steps * LOOKAHEAD) as usize;
    let ends = |track: usize| {
        [at_or_zero(hits.offsets, track), at_or_zero(hits.offsets, track + 1).wrapping_sub(1)]
    };
    let track = ahead(3);
    prefetch(hits.offsets, track);
    prefetch(timing.first_segments, track);
    prefetch(timing.time_offsets, track);
    prefetch(timing.inner, track);
    prefetch(timing.outer, track);
    for hit in ends(ahead(2)) {
        prefetch(hits.state, hit as usize);
        prefetch(hits.sector, hit as usize);
        prefetch(hits.cluster, hit as usize);
    }
    for hit in ends(ahead(1)) {
        prefetch(clusters.time_flags, at_or_zero(hits.cluster, hit as usize) as usize);
    }
    place(item, &sources[item.index()], timing, hits, clusters, placed);
}

/// It cannot fail, so printed source loses it together with the prefetch that it serves.
#[gpu_hd]
fn at_or_zero(values: &[u32], index: usize) -> u32 {
    if index < values.len() { values[index] } else { 0 }
}
