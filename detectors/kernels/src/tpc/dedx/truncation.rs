use isokern_core::prelude::*;

/// The most charges that a track keeps: one for each pad row.
pub const MAX_ENTRIES: usize = 152;

/// A CPU compares this many charges at once, each with as many others, so padding spares its loops
/// their rest.
const LANES: usize = 8;
const PADDED_ENTRIES: usize = MAX_ENTRIES.next_multiple_of(LANES);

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
    let first = charges.len() * truncation.low as usize / 128;
    let end = charges.len() * truncation.high as usize / 128;
    if first >= end {
        return 0.0;
    }
    let by_rank = keys_by_rank(charges);
    let (mut key, mut sum) = (i32::MIN, 0.0f32);
    for (rank, found) in by_rank[..end].iter().enumerate() {
        key = key.max(*found);
        if rank >= first {
            sum += f32::from_bits(flip_negative(key) as u32);
        }
    }
    sum / (end - first) as f32
}

/// Puts each charge's key at the number of smaller ones. Equal charges share a place, and leave
/// `i32::MIN` in the next. For so few, comparing all pairs without a branch beats sorting.
#[gpu_hd]
fn keys_by_rank(charges: &[f32]) -> [i32; MAX_ENTRIES] {
    let count = charges.len();
    let mut keys = [i32::MAX; PADDED_ENTRIES];
    for (key, charge) in keys[..count].iter_mut().zip(charges.iter()) {
        *key = flip_negative(math::to_bits(*charge) as i32);
    }
    let (padded, mut ranks) = (count.next_multiple_of(LANES), [0u32; PADDED_ENTRIES]);
    for others in keys[..padded].chunks_exact(LANES) {
        for (rank, key) in ranks[..padded].iter_mut().zip(keys[..padded].iter()) {
            let mut smaller = *rank;
            for other in &others[..LANES] {
                smaller += (*other < *key) as u32;
            }
            *rank = smaller;
        }
    }
    let mut by_rank = [i32::MIN; MAX_ENTRIES];
    for (rank, key) in ranks[..count].iter().zip(keys.iter()) {
        by_rank[*rank as usize] = *key;
    }
    by_rank
}

/// Turns the bits of a float into an integer of the same order, and back.
#[gpu_hd]
fn flip_negative(bits: i32) -> i32 {
    bits ^ ((bits >> 31) & i32::MAX)
}
