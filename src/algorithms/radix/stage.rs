//! On a CPU, collects the pairs of each digit and writes them some cache lines at a time.
//!
//! Written one by one, they keep hundreds of lines open at once. Those evict one another, and each
//! store that misses holds up the later ones.

use super::in_cache::RUN;
use super::pass::MOST_DIGITS;
use crate::algorithms::RadixKey;
use crate::algorithms::serial::{prefetch_after, read_ahead};
use crate::prelude::*;
use core::ops::Range;

/// The pairs that a digit collects.
const BATCH: usize = 16;

/// The stage of such pairs takes 128 KiB of the stack.
const LARGEST_PAIR: usize = 16;

/// Fewer pairs than this stay in the caches, however they are written.
const FEWEST_PAIRS: usize = 1 << 19;

/// Moves each key of a span, and its value, to the `next` place of the key's digit. That is found in
/// two steps, of which the first is done with vectors.
///
/// # Safety
/// From `next` on, the block has as many places of its own as it has keys of each digit.
#[gpu_d]
pub(super) unsafe fn place<K: RadixKey, V: Plain>(
    block: Block,
    next: &mut [u32; MOST_DIGITS],
    span: Range<usize>,
    digit: (impl Fn(K) -> usize, impl Fn(usize) -> usize),
    keys: (&[K], Scatter<'_, K>),
    values: Option<(&[V], Scatter<'_, V>)>,
) {
    // A bundle has this kernel for GPUs too, whose stacks could not hold the stage.
    // SAFETY: both ways place the same.
    let is_staged = unsafe { block.is_single_thread() }
        && size_of::<(K, V)>() <= LARGEST_PAIR
        && keys.0.len() >= FEWEST_PAIRS;
    let (keys, placed_keys) = (&keys.0[span.clone()], keys.1);
    let values = values.map(|(values, placed)| (&values[span], placed));
    if !is_staged {
        for (i, key) in keys.iter().enumerate() {
            let next = &mut next[digit.1(digit.0(*key)) % MOST_DIGITS];
            let place = core::mem::replace(next, next.wrapping_add(1)) as usize;
            // SAFETY: the place is the block's own, and is taken once.
            unsafe {
                placed_keys.write(place, *key);
                if let Some((values, placed_values)) = values {
                    placed_values.write(place, values[i]);
                }
            }
        }
    } else if size_of::<V>() == 0 {
        // SAFETY: the places are the block's own, and `in_batches` takes each place once.
        let write = |start: usize, batch: &[K]| unsafe {
            write_out(placed_keys, start, batch, |key: &K| *key);
        };
        in_batches(next, keys, digit, |i| keys[i], write);
    } else if let Some((values, placed_values)) = values {
        // SAFETY: as above.
        let write = |start: usize, batch: &[(K, V)]| unsafe {
            write_out(placed_keys, start, batch, |pair: &(K, V)| pair.0);
            write_out(placed_values, start, batch, |pair: &(K, V)| pair.1);
        };
        in_batches(next, keys, digit, |i| (keys[i], values[i]), write);
    }
}

/// Calls `write` with the entries of each digit, in order, and the place of the first. Each batch
/// but a digit's last ends at a multiple of [`BATCH`].
#[gpu_hd]
fn in_batches<K: RadixKey, T: Copy>(
    next: &mut [u32; MOST_DIGITS],
    keys: &[K],
    digit: (impl Fn(K) -> usize, impl Fn(usize) -> usize),
    entry: impl Fn(usize) -> T,
    write: impl Fn(usize, &[T]),
) {
    if keys.is_empty() {
        return;
    }
    let (mut stage, mut unwritten) = ([[entry(0); BATCH]; MOST_DIGITS], *next);
    let mut cells = [0u32; RUN];
    for (run, keys) in keys.chunks(RUN).enumerate() {
        read_ahead(keys);
        for (cell, key) in cells.iter_mut().zip(keys) {
            *cell = digit.0(*key) as u32;
        }
        for (i, cell) in (run * RUN..).zip(&cells[..keys.len()]) {
            let digit = digit.1(*cell as usize) % MOST_DIGITS;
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
