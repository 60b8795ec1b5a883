//! A scan of integers in one pass, by *decoupled look-back* (Merrill and Garland, 2016).
//!
//! Each block publishes the total of its tile at once, and the total of all up to its end as soon as
//! it knows that. It adds up the former, tile by tile backwards, until it meets one of the latter.
//! Blocks take their tiles in the order in which they start, so none waits for one that has not.

use super::counted::{Count, in_use};
use super::serial_scan::{Kind, scan_run};
use super::{Launcher, Monoid};
use crate::prelude::*;
use crate::{Error, KernelHandle, ViewMut};

const THREADS: usize = 256;
/// Odd, so that neighbouring threads meet different banks of shared memory.
const RUN: usize = 15;
const TILE: usize = THREADS * RUN;
const MOST_WARPS: usize = 32;

// What a tile has published, in the upper half of each of its words.
const NOTHING: u64 = 0;
const OWN_TOTAL: u64 = 1;
const WHOLE_TOTAL: u64 = 2;

pub(super) fn kernel<T: Plain, M: Monoid<T>>() -> KernelHandle {
    KernelHandle::of::<scan_tiles<T, M>>()
}

pub(super) fn scan<T: Plain, M: Monoid<T>>(
    on: &mut Launcher<'_>,
    kind: Kind,
    monoid: M,
    values: ViewMut<'_, T>,
    count: &Count,
) -> Result<(), Error> {
    let tiles = values.len().div_ceil(TILE);
    let mut words = on.zeroed(1 + tiles * words_of_tile::<T, M>())?;
    on.launch::<scan_tiles<T, M>>(tiles, (kind, monoid, values, count.view(), words.view_mut()))
}

#[gpu_hd]
fn words_of_tile<T: Plain, M: Monoid<T>>() -> usize {
    if M::WORD_BITS > 32 { 2 } else { 1 }
}

/// What the threads of a block tell each other.
#[derive(Clone, Copy, DeviceType)]
struct Notes<T> {
    tile: usize,
    warp_totals: [T; MOST_WARPS],
    before: T,
}

/// The first of `words` counts the tiles that have been taken, and the rest are theirs.
// SAFETY: a barrier follows each write to shared memory, and no branch around one depends on the
// thread. Every index is below the length that it was worked out from, and only isokern's own monoids
// run here.
#[kernel(block_size = THREADS as u32, unsafe(threads, unchecked_indexing))]
fn scan_tiles<T: Plain, M: Monoid<T>>(
    thread: Thread,
    #[shared] stage: &mut [T; TILE],
    #[shared] notes: &mut Notes<T>,
    kind: Kind,
    monoid: M,
    values: Scatter<'_, T>,
    count: Option<&[u32]>,
    words: Scatter<'_, u64>,
) {
    if thread.index() == 0 {
        notes.tile = words.fetch_add(0, 1) as usize;
    }
    thread.barrier();
    let (tile, start) = (notes.tile, notes.tile * TILE);
    let len = in_use(count, start, TILE.min(values.len() - start));
    // SAFETY: no other block has this tile, and each thread uses its own elements of it.
    let values = unsafe { values.slice_unchecked(start, len) };
    for_each_own(thread, len, |i| stage[i] = values[i]);
    thread.barrier();

    // What follows the values in the stage enters only totals that nothing uses.
    let length = TILE.div_ceil(thread.count().max(1));
    let first = TILE.min(thread.index() * length);
    let run = if thread.count() == THREADS {
        &mut stage[thread.index() * RUN..][..RUN]
    } else {
        &mut stage[first..TILE.min(first + length)]
    };
    let add = |total: T, value: &T| monoid.combine(total, *value);
    let through = scan_warp(thread, monoid, run.iter().fold(monoid.neutral(), add), false);
    if thread.lane() + 1 == thread.lane_count() {
        notes.warp_totals[thread.warp_index()] = through;
    }
    let in_warp =
        monoid.of_word(thread.shuffle(monoid.to_word(through), thread.lane().wrapping_sub(1)));
    thread.barrier();

    if thread.warp_index() == 0 {
        let total = notes.warp_totals[..thread.warp_count()].iter().fold(monoid.neutral(), add);
        let before = look_back(thread, monoid, words, tile, total);
        if thread.index() == 0 {
            notes.before = before;
        }
    }
    thread.barrier();
    let before = notes.warp_totals[..thread.warp_index()].iter().fold(notes.before, add);
    scan_run(kind, monoid, if thread.lane() == 0 { before } else { add(before, &in_warp) }, run);
    thread.barrier();
    for_each_own(thread, len, |i| values[i] = stage[i]);
}

/// A whole tile has no test in its loop, so that all its loads are in flight together.
#[gpu_d]
fn for_each_own(thread: Thread, len: usize, mut step: impl FnMut(usize)) {
    if len == TILE && thread.count() == THREADS {
        for round in 0..RUN {
            step(round * THREADS + thread.index());
        }
    } else {
        (thread.index()..len).step_by(thread.count().max(1)).for_each(step);
    }
}

#[gpu_d]
fn scan_warp<T: Plain, M: Monoid<T>>(thread: Thread, monoid: M, own: T, is_reversed: bool) -> T {
    monoid.of_word(thread.warp_scan(monoid.to_word(own), |low, high| {
        let (low, high) = (monoid.of_word(low), monoid.of_word(high));
        monoid.to_word(if is_reversed {
            monoid.combine(high, low)
        } else {
            monoid.combine(low, high)
        })
    }))
}

/// The total of all before a tile. Each lane of a warp looks at one of the tiles before it.
#[gpu_d]
fn look_back<T: Plain, M: Monoid<T>>(
    thread: Thread,
    monoid: M,
    words: Scatter<'_, u64>,
    tile: usize,
    total: T,
) -> T {
    let (lane, lanes, each) = (thread.lane(), thread.lane_count(), words_of_tile::<T, M>());
    let publish = |state: u64, value: T| {
        for half in 0..if lane == 0 { each } else { 0 } {
            let bits = (monoid.to_word(value) >> (32 * half)) as u32;
            words.swap(1 + tile * each + half, state << 32 | u64::from(bits));
        }
    };
    let read = |tile: usize| {
        let low = words.fetch_or(1 + tile * each, 0);
        let high = if each == 1 { low } else { words.fetch_or(2 + tile * each, 0) };
        let state = if low >> 32 == high >> 32 { low >> 32 } else { NOTHING };
        (state, monoid.of_word(high << 32 | u64::from(low as u32)))
    };

    publish(OWN_TOTAL, total);
    let (mut before, mut unseen) = (monoid.neutral(), tile);
    while unseen > 0 {
        let (state, value) =
            if lane < unseen { read(unseen - 1 - lane) } else { (WHOLE_TOTAL, monoid.neutral()) };
        let nearest_whole = thread.ballot(state == WHOLE_TOTAL).trailing_zeros() as usize;
        if thread.ballot(state == NOTHING && lane < nearest_whole) == 0 {
            let own = if lane <= nearest_whole { value } else { monoid.neutral() };
            let seen =
                thread.shuffle(monoid.to_word(scan_warp(thread, monoid, own, true)), lanes - 1);
            before = monoid.combine(monoid.of_word(seen), before);
            unseen = if nearest_whole < lanes { 0 } else { unseen - lanes };
        }
    }
    publish(WHOLE_TOTAL, monoid.combine(before, total));
    before
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::algorithms::Sum;
    use crate::{Device, DeviceOptions};
    use isokern_emulator::Machine;

    /// Emulated blocks run one after another, so none ever meets a tile that is half done. Here the
    /// last of 100 tiles finds the others so, but for the twentieth.
    #[test]
    fn a_block_adds_up_the_tiles_that_are_half_done() {
        const LAST: usize = 99;
        let total = |tile: usize| (tile as u64 + 1) << 31;
        let mut published = vec![LAST as u64];
        for tile in 0..LAST {
            let state = if tile == 19 { WHOLE_TOTAL } else { OWN_TOTAL };
            published
                .extend([total(tile) as u32 as u64, total(tile) >> 32].map(|it| state << 32 | it));
        }
        published.extend([0; 2]);
        let before: u64 = (19..LAST).map(total).sum();

        for (machine, threads) in [(Machine::CUDA, 256), (Machine::HIP, 256), (Machine::CUDA, 7)] {
            let options = DeviceOptions::new().self_test(false).block_size(threads);
            let device =
                Device::from_backend(isokern_emulator::open(machine).unwrap(), &options).unwrap();
            let mut values = device.upload(&vec![1u64; LAST * TILE + 3]).unwrap();
            let mut words = device.upload(&published).unwrap();
            let arguments = (Kind::Inclusive, Sum, values.view_mut(), None, words.view_mut());
            device.launch::<scan_tiles<u64, Sum>>(1, arguments).unwrap();
            assert_eq!(values.to_vec().unwrap()[LAST * TILE..], [1, 2, 3].map(|it| before + it));
        }
    }
}
