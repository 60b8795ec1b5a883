use super::fitted::{Q_OVER_PT, TAN_LAMBDA};
use super::{Hits, Means, Parameters, TrackFlags, WHOLE_DETECTOR, reference_words};
use isokern_core::prelude::*;

/// Which tracks are kept.
#[derive(Clone, Copy, Debug, DeviceType)]
pub struct Selection {
    /// Scales charge over pT to the nominal magnetic field.
    pub qpt_scaler: f32,
    /// The fewest good hits of any track.
    pub min_hits: u32,
}

/// Removes tracks whose peak charge is too low to be a particle's.
#[derive(Clone, Copy, Debug, DeviceType)]
pub struct DedxCut {
    /// The least mean peak charge.
    pub min_max: f32,
    /// Its least ratio to the mean total charge.
    pub min_max_to_tot: f32,
}

/// A track that has no dE/dx at all is spared if it is inclined by more than this.
const SPARED_TAN_LAMBDA: f32 = 0.03;

#[gpu_hd]
impl Selection {
    /// Whether a track is fitted, stands alone and is long enough. Slow tracks curl up early, and
    /// need fewer hits.
    pub fn keeps(self, flags: u8, q_over_pt: f32, good_hits: u32) -> bool {
        let curvature = math::abs(q_over_pt * self.qpt_scaler);
        let needed = if curvature > 10.0 {
            8
        } else if curvature > 5.0 {
            13
        } else {
            27
        };
        flags & (TrackFlags::FITTED | TrackFlags::ABSORBED) == TrackFlags::FITTED
            && good_hits >= needed
            && good_hits >= self.min_hits
    }
}

#[gpu_hd]
impl DedxCut {
    /// Whether a track with these whole-detector means is removed.
    pub fn removes(self, tot: f32, max: f32, tan_lambda: f32) -> bool {
        let is_spared = max == 0.0 && math::abs(tan_lambda) > SPARED_TAN_LAMBDA;
        (max < self.min_max || max < tot * self.min_max_to_tot) && !is_spared
    }
}

/// Decides on one track. `kept_hits` and `words` become its good hits and the size of its cluster
/// references, or 0 if it is not kept. `dedx` has the cut, and the total and peak means.
#[kernel]
#[allow(clippy::too_many_arguments, reason = "each is a column")]
pub fn select(
    track: Item,
    selection: Selection,
    dedx: Option<(DedxCut, &Means, &Means)>,
    hits: Hits<'_>,
    flags: &u8,
    inner: &Parameters,
    kept_hits: &mut u16,
    words: &mut u32,
) {
    let good_hits = hits.count_good(track.index());
    let is_cut = match dedx {
        Some((cut, tot, max)) => {
            cut.removes(tot[WHOLE_DETECTOR], max[WHOLE_DETECTOR], inner[TAN_LAMBDA])
        }
        None => false,
    };
    let is_kept = selection.keeps(*flags, inner[Q_OVER_PT], good_hits) && !is_cut;
    *kept_hits = if is_kept { good_hits as u16 } else { 0 };
    *words = reference_words(*kept_hits);
}

/// Lists one track, from the last to the first, with a key. A stable sort then brings the kept
/// tracks to the front, in output order.
///
/// `tally[0]` counts them in its low half, and the words of their references in its high half.
/// `tally[1]` is raised to the inverted index of any whose time is not finite.
#[kernel]
pub fn order_keys(
    item: Item,
    kept_hits: &[u16],
    flags: &[u8],
    time_offsets: &[f32],
    key: &mut f32,
    listed: &mut u32,
    tally: Atomics<'_, u64>,
) {
    let track = item.count() - 1 - item.index();
    *listed = track as u32;
    *key = f32::INFINITY;
    if kept_hits[track] > 0 {
        let time = time_offsets[track];
        // Adding zero makes the two zeros one key.
        *key = 0.0 + if flags[track] & TrackFlags::SIDE_C != 0 { -time } else { time };
        tally.add(0, u64::from(reference_words(kept_hits[track])) << 32 | 1);
        if !time.is_finite() {
            tally.max(1, !(track as u64));
        }
    }
}
