use super::Hits;
use crate::tpc::clusters::group;
use isokern_core::prelude::*;

/// The size of a track's cluster references: a word for each hit, and two bytes more.
#[gpu_hd]
pub fn reference_words(hits: u16) -> u32 {
    hits as u32 + (hits as u32).div_ceil(2)
}

/// Writes the references of one input track, if it is kept: each good hit's index within its
/// sector and row, then all the sectors, then all the rows.
#[kernel]
pub fn write_references(
    track: Item,
    hits: Hits<'_>,
    cluster_offsets: &[u32],
    kept_hits: &u16,
    words: &mut [u32],
) {
    let count = *kept_hits as usize;
    if count == 0 {
        return;
    }
    for word in words[count..].iter_mut() {
        *word = 0;
    }
    let mut written = 0;
    for hit in hits.start(track.index())..hits.end(track.index()) {
        if hits.is_good(hit) {
            let (sector, row) = (hits.sector[hit], hits.row[hit]);
            words[written] = hits.cluster[hit] - cluster_offsets[group(sector, row)];
            set_byte(words, 4 * count + written, sector);
            set_byte(words, 5 * count + written, row);
            written += 1;
        }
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

/// The byte must still be zero.
#[gpu_hd]
fn set_byte(words: &mut [u32], index: usize, byte: u8) {
    words[index / 4] |= (byte as u32) << (8 * (index % 4));
}
