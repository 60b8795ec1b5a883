use super::Hits;
use super::fitted::{TrackHits, are_good, is_good};
use crate::tpc::clusters::group;
use isokern_core::prelude::*;

/// The size of a track's cluster references: a word for each hit, and two bytes more.
#[gpu_hd]
pub fn reference_words(hits: u16) -> u32 {
    hits as u32 + (hits as u32).div_ceil(2)
}

/// Writes the references of one input track, if it is kept: each good hit's index within its
/// sector and row, then all the sectors, then all the rows.
#[kernel(block_size = 32)]
pub fn write_references(
    track: Block,
    hits: Hits<'_>,
    cluster_offsets: &[u32],
    kept_hits: &u16,
    words: &mut [u32],
) {
    let count = *kept_hits as usize;
    if count == 0 {
        return;
    }
    let own = hits.of(track.index());
    let (indices, bytes) = words.split_at_mut(count);
    let index = |cluster: u32, sector: u8, row: u8| cluster - cluster_offsets[group(sector, row)];
    // SAFETY: both ways write the same words.
    if unsafe { track.is_single_thread() } {
        return write_in_turn(own, index, indices, bytes);
    }

    track.for_each_mut(&mut *bytes, |_, word| *word = 0);
    let bytes = track.atomics(bytes);
    let put = |place: usize, byte: u8| bytes.or(place / 4, (byte as u32) << (8 * (place % 4)));
    let refer = |hit: usize, place: usize| {
        let (cluster, sector, row) = (own.clusters[hit], own.sectors[hit], own.rows[hit]);
        put(place, sector);
        put(count + place, row);
        index(cluster, sector, row)
    };
    track.compact_with(own.states.len(), indices, |hit| is_good(own.states[hit]), refer);
}

/// Most hits are good, so one thread takes four at a time where it can.
#[gpu_hd]
fn write_in_turn(
    TrackHits { clusters, sectors, rows, states }: TrackHits<'_>,
    index: impl Fn(u32, u8, u8) -> u32,
    indices: &mut [u32],
    bytes: &mut [u32],
) {
    let count = indices.len();
    let (mut packed_sectors, mut packed_rows) = (Packer::at(0), Packer::at(count));
    let (mut hit, mut written) = (0, 0);
    while hit < states.len() {
        if hit + 4 <= states.len() && are_good(word_at(states, hit)) {
            let (sectors, rows) = (&sectors[hit..][..4], &rows[hit..][..4]);
            let (clusters, indices) = (&clusters[hit..][..4], &mut indices[written..][..4]);
            for i in 0..4 {
                indices[i] = index(clusters[i], sectors[i], rows[i]);
            }
            packed_sectors.push(bytes, word_at(sectors, 0), 4);
            packed_rows.push(bytes, word_at(rows, 0), 4);
            (hit, written) = (hit + 4, written + 4);
            continue;
        }
        if is_good(states[hit]) {
            indices[written] = index(clusters[hit], sectors[hit], rows[hit]);
            packed_sectors.push(bytes, sectors[hit] as u32, 1);
            packed_rows.push(bytes, rows[hit] as u32, 1);
            written += 1;
        }
        hit += 1;
    }
    if count % 2 == 1 {
        bytes[count / 2] = packed_rows.held;
    }
    if !count.is_multiple_of(4) {
        bytes[count / 4] |= packed_sectors.held;
    }
}

#[gpu_hd]
fn word_at(bytes: &[u8], start: usize) -> u32 {
    u32::from_le_bytes(bytes[start..][..4].try_into().unwrap())
}

/// Packs bytes into words, and writes each word once it is full.
#[derive(Clone, Copy, DeviceType)]
struct Packer {
    next_byte: usize,
    /// The word that is not yet full.
    held: u32,
}

#[gpu_hd]
impl Packer {
    fn at(next_byte: usize) -> Self {
        Self { next_byte, held: 0 }
    }

    fn push(&mut self, words: &mut [u32], bytes: u32, len: usize) {
        let filled = self.next_byte % 4;
        let joined = self.held as u64 | (bytes as u64) << (8 * filled);
        self.held = joined as u32;
        if filled + len >= 4 {
            words[self.next_byte / 4] = self.held;
            self.held = (joined >> 32) as u32;
        }
        self.next_byte += len;
    }
}

/// Tells one output track where its references are.
#[kernel]
pub fn locate_references(
    _item: Item,
    source: &u32,
    word_offsets: &[u32],
    kept_hits: &[u16],
    first_word: &mut u32,
    count: &mut u16,
) {
    *first_word = word_offsets[*source as usize];
    *count = kept_hits[*source as usize];
}
