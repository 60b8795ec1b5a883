//! The sort for a processor. One pass through memory splits the keys into *buckets* of about equal
//! size, and one thread then [finishes](super::in_cache) each in its cache.

use super::in_cache::{COUNTS, Pairs, is_in_order, sort_in_cache};
use super::pass::MOST_DIGITS;
use super::stage;
use crate::algorithms::RadixKey;
use crate::algorithms::counted::{in_use, span_of};
use crate::prelude::*;

/// The range of most keys is cut into so many equal *cells*, and a bucket is a run of those.
const CELLS: usize = 4096;
const MOST_SAMPLES: usize = 8192;
/// So many samples at either end do not count for the range, since they may lie far out.
const OUTLIERS: usize = 4;

/// Which bucket each key goes to. Later buckets have greater keys.
#[derive(Clone, Copy, DeviceType)]
pub(super) struct Splits {
    /// The bits of a rank that count.
    counted: u64,
    least: u64,
    shift: u32,
    buckets: [u16; CELLS],
}

#[gpu_hd]
impl Splits {
    fn cell<K: RadixKey>(&self, key: K) -> usize {
        let rank = key.rank() & self.counted;
        if K::BITS <= 32 {
            let cell = (rank as u32).saturating_sub(self.least as u32).wrapping_shr(self.shift);
            return cell.min(CELLS as u32 - 1) as usize;
        }
        rank.saturating_sub(self.least).wrapping_shr(self.shift).min(CELLS as u64 - 1) as usize
    }

    fn bucket(&self, cell: usize) -> usize {
        self.buckets[cell % CELLS] as usize % MOST_DIGITS
    }
}

/// Raises `to_sort` to the number of keys in use, unless they are in order already.
#[kernel]
pub(super) fn find_disorder<K: RadixKey>(
    block: Block,
    span: usize,
    keys: &[K],
    count: Option<&[u32]>,
    counted: u64,
    to_sort: Atomics<'_, u32>,
) {
    let own = span_of(block, span, keys.len(), count);
    if !is_in_order(&keys[own.start.saturating_sub(usize::from(!own.is_empty()))..own.end], counted)
    {
        to_sort.max(0, in_use(count, 0, keys.len()) as u32);
    }
}

/// Judges by evenly spread samples.
#[kernel]
pub(super) fn choose_splits<K: RadixKey>(
    _: Block,
    keys: &[K],
    count: Option<&[u32]>,
    counted: u64,
    buckets: usize,
    splits: &mut Splits,
) {
    let keys = &keys[..in_use(count, 0, keys.len())];
    let samples = keys.len().min(MOST_SAMPLES).min(32 * buckets);
    // An odd step does not fall in with a pattern whose period is a power of two.
    let step = (keys.len() / samples.max(1)).saturating_sub(1) | 1;
    let (mut lowest, mut highest) = ([u64::MAX; OUTLIERS + 1], [0u64; OUTLIERS + 1]);
    for sample in 0..samples {
        let rank = keys[sample * step].rank() & counted;
        let (mut low, mut high) = (rank, rank);
        for at in 0..OUTLIERS + 1 {
            (lowest[at], low) = (lowest[at].min(low), lowest[at].max(low));
            (highest[at], high) = (highest[at].max(high), highest[at].min(high));
        }
    }
    let range = highest[OUTLIERS].saturating_sub(lowest[OUTLIERS]);
    (splits.counted, splits.least) = (counted, lowest[OUTLIERS]);
    splits.shift = (u64::BITS - range.leading_zeros()).saturating_sub(CELLS.ilog2());

    for sample in 0..samples {
        let cell = splits.cell(keys[sample * step]);
        splits.buckets[cell] += 1;
    }
    let mut before = 0;
    for cell in &mut splits.buckets {
        let bucket = before * buckets / (samples + 1);
        before += *cell as usize;
        *cell = bucket as u16;
    }
}

#[kernel]
pub(super) fn count_buckets<K: RadixKey>(
    block: Block,
    #[shared] cells: &mut [u32; CELLS],
    #[shared] seen: &mut [u32; MOST_DIGITS],
    span: usize,
    splits: &[Splits],
    keys: &[K],
    count: Option<&[u32]>,
    counts: Column<'_, u32>,
) {
    let splits = &splits[0];
    block.histogram(cells, &keys[span_of(block, span, keys.len(), count)], |key| {
        splits.cell(*key) as u32
    });
    for (cell, count) in cells.iter().enumerate() {
        seen[splits.bucket(cell)] += count;
    }
    block.for_each_mut(counts, |bucket, count| *count = seen[bucket]);
}

/// `first_places` has a row for each bucket, and a column for each block.
#[kernel]
pub(super) fn fill_buckets<K: RadixKey, V: Plain>(
    block: Block,
    #[shared] next: &mut [u32; MOST_DIGITS],
    span: usize,
    splits: &[Splits],
    first_places: &[u32],
    count: Option<&[u32]>,
    keys: (&[K], Scatter<'_, K>),
    values: Option<(&[V], Scatter<'_, V>)>,
) {
    for (next, row) in next.iter_mut().zip(first_places.chunks(block.count())) {
        *next = row[block.index()];
    }
    let (splits, span) = (&splits[0], span_of(block, span, keys.0.len(), count));
    let (cell, bucket) = (|key| splits.cell(key), |cell| splits.bucket(cell));
    // SAFETY: the scan gave this block as many places of its own as it has keys of each bucket.
    unsafe { stage::place(block, next, span, (cell, bucket), keys, values) };
}

/// Sorts one bucket into its place. The first of each pair of views is the spare one. With no
/// `first_places`, all keys are one bucket, and lie in the second.
#[kernel]
pub(super) fn finish_bucket<K: RadixKey, V: Plain>(
    block: Block,
    #[shared] counts: &mut [u32; COUNTS],
    counted: u64,
    first_places: Option<&[u32]>,
    count: Option<&[u32]>,
    keys: (Scatter<'_, K>, Scatter<'_, K>),
    values: Option<(Scatter<'_, V>, Scatter<'_, V>)>,
) {
    let start_of = |bucket: usize| match first_places {
        _ if bucket == block.count() => in_use(count, 0, keys.0.len()),
        Some(places) => places[places.len() / block.count() * bucket] as usize,
        None => 0,
    };
    let start = start_of(block.index());
    let len = start_of(block.index() + 1) - start;
    // SAFETY: the buckets do not overlap.
    let (spare, result) = unsafe {
        (
            Pairs::of(keys.0, values.map(|it| it.0), start, len),
            Pairs::of(keys.1, values.map(|it| it.1), start, len),
        )
    };
    sort_in_cache(block, counts, counted, (spare, result), first_places.is_some());
}
