use super::Hits;
use super::fitted::is_good;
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
    let (start, end) = (hits.start(track.index()), hits.end(track.index()));
    let (clusters, states) = (&hits.cluster[start..end], &hits.state[start..end]);
    let (sectors, rows) = (&hits.sector[start..end], &hits.row[start..end]);
    let (indices, bytes) = words.split_at_mut(count);
    // The last four sectors and rows, with the latest in the highest byte.
    let (mut written, mut last_sectors, mut last_rows) = (0, 0u32, 0u32);
    for hit in 0..clusters.len() {
        if is_good(states[hit]) {
            let (sector, row) = (sectors[hit], rows[hit]);
            indices[written] = clusters[hit] - cluster_offsets[group(sector, row)];
            last_sectors = last_sectors >> 8 | (sector as u32) << 24;
            last_rows = last_rows >> 8 | (row as u32) << 24;
            if written % 4 == 3 {
                bytes[written / 4] = last_sectors;
            }
            if (count + written) % 4 == 3 {
                bytes[(count + written) / 4] = last_rows;
            }
            written += 1;
        }
    }
    if count % 2 == 1 {
        bytes[count / 2] = last_rows >> 16;
    }
    if !count.is_multiple_of(4) {
        bytes[count / 4] |= last_sectors >> (32 - 8 * (count % 4));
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
