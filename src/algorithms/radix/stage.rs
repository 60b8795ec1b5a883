//! On a CPU, collects the pairs of each digit and writes them some cache lines at a time.
//!
//! Written one by one, they keep hundreds of lines open at once. Those evict one another, and each
//! store that misses holds up the later ones.

use super::pass::{MOST_DIGITS, Pass};
use crate::algorithms::RadixKey;
use crate::algorithms::serial::prefetch_after;
use crate::prelude::*;

/// The pairs that a digit collects.
const BATCH: usize = 32;

/// The stage of such pairs takes 256 KiB of the stack.
const LARGEST_PAIR: usize = 16;

/// Fewer pairs than this stay in the caches, however they are written.
const FEWEST_PAIRS: usize = 1 << 19;

#[gpu_hd]
pub(super) fn pays<K, V>(len: usize) -> bool {
    size_of::<(K, V)>() <= LARGEST_PAIR && len >= FEWEST_PAIRS
}

/// Moves each key and its value to the `next` place of the key's digit.
///
/// # Safety
/// From `next` on, the block has as many places of its own as it has keys of each digit.
#[gpu_hd]
pub(super) unsafe fn place<K: RadixKey, V: Plain>(
    pass: Pass,
    next: &mut [u32; MOST_DIGITS],
    keys: (&[K], Scatter<'_, K>),
    values: Option<(&[V], Scatter<'_, V>)>,
) {
    let (keys, placed_keys) = keys;
    if size_of::<V>() == 0 {
        // SAFETY: the places are the block's own, and `in_batches` takes each place once.
        let write = |start: usize, batch: &[K]| unsafe {
            write_out(placed_keys, start, batch, |key: &K| *key);
        };
        in_batches(pass, next, keys, |i| keys[i], write);
    } else if let Some((values, placed_values)) = values {
        // SAFETY: as above.
        let write = |start: usize, batch: &[(K, V)]| unsafe {
            write_out(placed_keys, start, batch, |pair: &(K, V)| pair.0);
            write_out(placed_values, start, batch, |pair: &(K, V)| pair.1);
        };
        in_batches(pass, next, keys, |i| (keys[i], values[i]), write);
    }
}

/// Calls `write` with the entries of each digit, in order, and the place of the first. Each batch
/// but a digit's last ends at a multiple of [`BATCH`].
#[gpu_hd]
fn in_batches<K: RadixKey, T: Copy>(
    pass: Pass,
    next: &mut [u32; MOST_DIGITS],
    keys: &[K],
    entry: impl Fn(usize) -> T,
    write: impl Fn(usize, &[T]),
) {
    if keys.is_empty() {
        return;
    }
    let (mut stage, mut unwritten) = ([[entry(0); BATCH]; MOST_DIGITS], *next);
    for (i, key) in keys.iter().enumerate() {
        let digit = pass.digit(*key);
        let (place, batch) = (next[digit], &mut stage[digit]);
        next[digit] = place + 1;
        batch[place as usize % BATCH] = entry(i);
        if place as usize % BATCH == BATCH - 1 {
            let start = core::mem::replace(&mut unwritten[digit], place + 1) as usize;
            // The usual batch is whole, and its copy is unrolled.
            match start % BATCH {
                0 => write(start, batch),
                skipped => write(start, &batch[skipped..]),
            }
        }
    }
    for digit in 0..MOST_DIGITS {
        let (start, end) = (unwritten[digit] as usize, next[digit] as usize);
        write(start, &stage[digit][start % BATCH..end % BATCH]);
    }
}

/// # Safety
/// The batch's places are the block's own.
#[gpu_hd]
unsafe fn write_out<T, U: Plain>(
    placed: Scatter<'_, U>,
    start: usize,
    batch: &[T],
    field: impl Fn(&T) -> U,
) {
    // SAFETY: the places are the block's own.
    let places = unsafe { placed.slice(start, batch.len()) };
    for (place, entry) in places.iter_mut().zip(batch) {
        *place = field(entry);
    }
    prefetch_after(places, batch.len());
}
