use isokern_core::{prefetch, prelude::*};

/// The most charges that a track keeps: one for each pad row.
pub const MAX_ENTRIES: usize = 152;

/// The charges that are ranked side by side, in a CPU's vectors.
pub(super) const LANES: usize = 32;
pub(super) const PADDED_ENTRIES: usize = MAX_ENTRIES.next_multiple_of(LANES);

/// The part of the sorted charges that is averaged, in 128ths.
#[derive(Clone, Copy, Debug, DeviceType)]
pub struct Truncation {
    /// Where it starts.
    pub low: u8,
    /// Where it ends: at most 128.
    pub high: u8,
}

impl Default for Truncation {
    fn default() -> Self {
        Self { low: 2, high: 77 }
    }
}

/// The mean of a range of ranks among at most [`MAX_ENTRIES`] charges, added from the smallest up.
/// It is 0 if the range is empty. NaN ranks above infinity.
#[gpu_hd]
pub fn truncated_mean(charges: &[f32], truncation: Truncation) -> f32 {
    let (mut keys, mut by_rank) = ([0; PADDED_ENTRIES], [0; MAX_ENTRIES]);
    for (key, charge) in keys[..charges.len()].iter_mut().zip(charges.iter()) {
        *key = key_of(*charge);
    }
    for first in (0..charges.len()).step_by(LANES) {
        let own: [i32; LANES] = core::array::from_fn(|lane| keys[first + lane]);
        let ranks = count_smaller(&own, &keys[..charges.len()]);
        for lane in 0..LANES.min(charges.len() - first) {
            by_rank[ranks[lane] as usize] = raised(own[lane]);
        }
    }
    mean_of_ranked(&by_rank[..charges.len()], truncation)
}

/// For each of `own`, how many of `others` are smaller. For so few, comparing all pairs without a
/// branch beats sorting.
#[gpu_hd]
pub(super) fn count_smaller<const N: usize>(own: &[i32; N], others: &[i32]) -> [u32; N] {
    let mut smaller = [0u32; N];
    for other in others.iter() {
        // Without this, LLVM would put `others` side by side instead.
        prefetch(others, 0);
        for lane in 0..N {
            smaller[lane] = smaller[lane].wrapping_add(u32::from(*other < own[lane]));
        }
    }
    smaller
}

/// `by_rank` has each [`raised`] key at the number of smaller ones. Equal keys share a place, and leave 0 in the
/// next.
#[gpu_hd]
pub(super) fn mean_of_ranked(by_rank: &[u32], truncation: Truncation) -> f32 {
    let first = by_rank.len() * truncation.low as usize / 128;
    let end = by_rank.len() * truncation.high as usize / 128;
    if first >= end {
        return 0.0;
    }
    let mut key = by_rank[..first].iter().fold(0, |key, found| key.max(*found));
    let mut sum = 0.0f32;
    for found in by_rank[first..end].iter() {
        key = key.max(*found);
        sum += charge_of(lowered(key));
    }
    sum / (end - first) as f32
}

const SIGN: u32 = 1 << 31;

/// An integer that has the order of the charge. It is signed, since AVX2 compares only those.
#[gpu_hd]
pub(super) fn key_of(charge: f32) -> i32 {
    let bits = math::to_bits(charge) as i32;
    bits ^ ((bits >> 31) & i32::MAX)
}

#[gpu_hd]
pub(super) fn charge_of(key: i32) -> f32 {
    f32::from_bits((key ^ ((key >> 31) & i32::MAX)) as u32)
}

/// The same order, above 0.
#[gpu_hd]
pub(super) fn raised(key: i32) -> u32 {
    key as u32 ^ SIGN
}

#[gpu_hd]
pub(super) fn lowered(key: u32) -> i32 {
    (key ^ SIGN) as i32
}
