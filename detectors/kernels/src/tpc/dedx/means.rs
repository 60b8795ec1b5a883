//! The truncated means of a track, by a group of lanes.

use super::tally::{NO_CHARGE, Tally};
use super::truncation::{
    LANES, PADDED_ENTRIES, charge_of, count_smaller, key_of, lowered, mean_of_ranked, raised,
};
use super::{Charges, MAX_ENTRIES, Samples, Storage, Truncation};
use crate::tpc::geometry::{ROCS, Row};
use isokern_core::{bits, prelude::*};

/// Where a track's [`Dedx`](super::Dedx) goes, field by field.
#[derive(DeviceType, Arguments)]
pub struct DedxColumns<'a> {
    /// The means of the total charge.
    pub tot: &'a mut [f32; ROCS + 1],
    /// The means of the peak charge.
    pub max: &'a mut [f32; ROCS + 1],
    /// The clusters in each ROC.
    pub hits: &'a mut [u8; ROCS],
    /// The entries in each ROC.
    pub hits_with_subthreshold: &'a mut [u8; ROCS],
}

/// The total and the peak charge.
const KINDS: usize = 2;

/// For each kind, a track's keys ranked within their ROCs, and then within the whole track.
const RANKED: usize = 2 * MAX_ENTRIES;

/// By kind and entry, [integers](key_of) that have the order of the charges.
type Keys = [[i32; PADDED_ENTRIES]; KINDS];

/// The samples that one mask covers.
const WINDOW: usize = 32;

/// Takes the means of one track, given what [`calibrate`](super::calibrate) wrote. The result is that
/// of an [`Accumulator`](super::Accumulator).
#[kernel(block_size = 32)]
pub fn accumulate(
    track: Block,
    #[shared] keys: &mut Keys,
    #[shared] by_rank: &mut [u32; KINDS * RANKED],
    #[shared] means: &mut [f32; KINDS * (ROCS + 1)],
    samples: Samples<'_>,
    charges: &[Charges],
    storage: Storage,
    truncation: Truncation,
    output: DedxColumns<'_>,
) {
    let start = samples.offsets[track.index()] as usize;
    let len = samples.offsets[track.index() + 1] as usize - start;
    let (rows, marks) = (&samples.row[start..][..len], &samples.subthreshold[start..][..len]);
    let tally = list_entries(track, keys, rows, marks, &charges[start..][..len]);
    (*output.hits, *output.hits_with_subthreshold) = (tally.hits(), tally.entries());
    if storage != Storage::F32 {
        let ([tot, max], len) = (&mut *keys, tally.part(ROCS).end);
        track.for_each_mut((&mut tot[..len], &mut max[..len]), |_, (tot, max)| {
            let stored = storage.stored(Charges { tot: charge_of(*tot), max: charge_of(*max) });
            (*tot, *max) = (key_of(stored.tot), key_of(stored.max));
        });
    }

    // SAFETY: no rank depends on how many are worked out together.
    if unsafe { track.is_single_thread() } {
        rank::<LANES>(track, &tally, keys, by_rank);
    } else {
        rank::<4>(track, &tally, keys, by_rank);
    }
    track.for_each_mut(&mut *means, |step, mean| {
        let (kind, part) = (step % KINDS, step / KINDS);
        let ranked = &by_rank[kind * RANKED + if part == ROCS { MAX_ENTRIES } else { 0 }..];
        *mean = mean_of_ranked(&ranked[tally.part(part)], truncation);
    });
    track.for_each_mut((output.tot, output.max), |part, (tot, max)| {
        (*tot, *max) = (means[KINDS * part], means[KINDS * part + 1]);
    });
}

/// Goes through the samples a stretch at a time, each within one ROC.
#[gpu_d]
fn list_entries(
    track: Block,
    keys: &mut Keys,
    rows: &[u8],
    marks: &[u8],
    charges: &[Charges],
) -> Tally {
    let ([tot, max], mut tally, mut next) = (keys, Tally::new(), 0);
    loop {
        let ahead = &rows[next..rows.len().min(next + WINDOW)];
        let roc = ahead.first().map_or(tally.roc, |row| Row::at(*row).roc);
        if roc != tally.roc || ahead.is_empty() {
            let (clusters, fillers) = tally.start_run(roc);
            if !fillers.is_empty() {
                let least = |keys: &[i32], none: f32| {
                    lowered(track.min(keys.len(), |i| raised(keys[i]))).min(key_of(none))
                };
                let least = (
                    least(&tot[clusters.clone()], NO_CHARGE.tot),
                    least(&max[clusters], NO_CHARGE.max),
                );
                let fillers = (&mut tot[fillers.clone()], &mut max[fillers]);
                track.for_each_mut(fillers, |_, (tot, max)| (*tot, *max) = least);
            }
            if ahead.is_empty() {
                return tally;
            }
        }

        let elsewhere = track.mask(ahead.len(), |i| Row::at(ahead[i]).roc != roc);
        let len = ahead.len().min(elsewhere.trailing_zeros() as usize);
        let (marks, charges) = (&marks[next..][..len], &charges[next..][..len]);
        let clusters = track.mask(len, |i| marks[i] == 0);
        let count = clusters.count_ones() as usize;
        let entries = tally.add(count, (len - count) as u8);
        track.for_each_mut((&mut tot[entries.clone()], &mut max[entries]), |rank, (tot, max)| {
            let sample =
                if count == len { rank } else { bits::nth_set(clusters, rank as u32) as usize };
            (*tot, *max) = (key_of(charges[sample].tot), key_of(charges[sample].max));
        });
        next += len;
    }
}

/// Puts each key at its rank, `N` keys in a step. A rank in the whole track is the sum of the ranks among
/// the keys of each ROC.
#[gpu_d]
fn rank<const N: usize>(
    track: Block,
    tally: &Tally,
    keys: &Keys,
    by_rank: &mut [u32; KINDS * RANKED],
) {
    let (len, cells) = (tally.part(ROCS).end, track.atomics(by_rank));
    track.for_each(KINDS * len.div_ceil(N), |step| {
        let (kind, first) = (step % KINDS, step / KINDS * N);
        let (keys, own) = (&keys[kind], &keys[kind][first..first + N]);
        let own: [i32; N] = core::array::from_fn(|lane| own[lane]);
        let (mut in_roc, mut in_track) = ([0u32; N], [0u32; N]);
        for roc in 0..ROCS {
            let part = tally.part(roc);
            let smaller = count_smaller(&own, &keys[part.start..part.end]);
            let lanes_within = part.end as i32 - first as i32;
            for lane in 0..N {
                in_track[lane] += smaller[lane];
                // A choice, since AMD's processors are slow to store a part of a vector.
                let (rank, earlier) = (part.start as u32 + smaller[lane], in_roc[lane]);
                in_roc[lane] = if (lane as i32) < lanes_within { rank } else { earlier };
            }
        }
        for lane in 0..N {
            if first + lane < len {
                cells.max(kind * RANKED + in_roc[lane] as usize, raised(own[lane]));
                cells.max(kind * RANKED + MAX_ENTRIES + in_track[lane] as usize, raised(own[lane]));
            }
        }
    });
}
