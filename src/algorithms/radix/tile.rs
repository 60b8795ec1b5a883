//! Places the pairs of a span where a block has many threads. Each tile is first ordered by digit in
//! shared memory, so that neighbouring threads write neighbouring places.

use super::pass::Pass;
use super::ranking::{DIGITS, LANES, Ranking, THREADS, lanes, team};
use crate::algorithms::RadixKey;
use crate::algorithms::counted::in_use;
use crate::prelude::*;
use isokern_core::__private::Transfer;

/// The tile of the smallest pairs, which all others divide.
const LONGEST_TILE: usize = 16 * THREADS;

/// The keys of one block. Its counts cost as much traffic as a tile does, so it takes two tiles once
/// that leaves blocks for every multiprocessor, and more once there are enough to fill them all.
pub(super) fn span(len: usize) -> usize {
    const FEW_BLOCKS: usize = 256;
    const MANY_BLOCKS: usize = 2048;
    let tiles = len.div_ceil(LONGEST_TILE);
    LONGEST_TILE * tiles.div_ceil(MANY_BLOCKS).max((tiles / FEW_BLOCKS).clamp(1, 2))
}

pub(super) const fn pair_size<K: Transfer, V: Transfer>() -> usize {
    K::LAYOUT.size + if size_of::<V>() == 0 { 0 } else { V::LAYOUT.size }
}

/// Calls `$function` for the kernel whose tile of these pairs takes 16 KiB. Larger pairs than any of
/// those fill a GPU's sectors unaided, and are not staged.
macro_rules! for_pairs {
    ($K:ty, $V:ty, $Type:ident::$function:ident $arguments:tt) => {{
        use $crate::algorithms::radix::tile::{pair_size, place_tiles};
        if const { pair_size::<$K, $V>() <= 4 } {
            $Type::$function::<place_tiles<$K, $V, 16, 4096>> $arguments
        } else if const { pair_size::<$K, $V>() <= 8 } {
            $Type::$function::<place_tiles<$K, $V, 8, 2048>> $arguments
        } else if const { pair_size::<$K, $V>() <= 16 } {
            $Type::$function::<place_tiles<$K, $V, 4, 1024>> $arguments
        } else {
            $Type::$function::<place_tiles<$K, $V, 4, 1>> $arguments
        }
    }};
}

pub(super) use for_pairs;

/// Each thread takes `ITEMS` pairs of a tile. The stage holds a whole tile, or is not used.
// SAFETY: a barrier follows each write to shared memory that is not atomic, and no branch around one or
// around a warp function depends on the thread.
#[kernel(block_size = THREADS as u32, unsafe(threads))]
pub(super) fn place_tiles<K: RadixKey, V: Plain, const ITEMS: usize, const STAGE: usize>(
    thread: Thread,
    #[shared] ranking: &mut Ranking,
    #[shared] stage: &mut ([K; STAGE], [V; STAGE]),
    pass: Pass,
    first_places: &[u32],
    count: Option<&[u32]>,
    keys: (&[K], Scatter<'_, K>),
    values: Option<(&[V], Scatter<'_, V>)>,
) {
    let (column, columns, start) =
        (thread.block_index(), thread.block_count(), thread.block_index() * pass.span);
    for digit in (thread.index()..DIGITS).step_by(thread.count().max(1)) {
        ranking.next[digit % DIGITS] =
            first_places.get(digit * columns + column).map_or(0, |it| *it);
    }
    let ((keys, placed_keys), values) = (keys, values.filter(|_| size_of::<V>() > 0));
    let end = start + in_use(count, start, pass.span.min(keys.len() - start));
    // SAFETY: it is given places of the block's own, once each, which the scan has kept below the length.
    let put = |place: usize, key: K, value: Option<V>| unsafe {
        *placed_keys.slice_unchecked(place, 1).get_unchecked_mut(0) = key;
        if let (Some(value), Some((_, placed))) = (value, values) {
            *placed.slice_unchecked(place, 1).get_unchecked_mut(0) = value;
        }
    };
    // SAFETY: it is given indices below `end`, and there are as many values as keys.
    let value_at = |index: usize| values.map(|(values, _)| unsafe { *values.get_unchecked(index) });

    let tile = team(thread) * ITEMS;
    for origin in (start..end).step_by(tile) {
        // A warp's keys are consecutive, and its threads take them in turn. So ranks keep their order.
        let (len, lanes) = (tile.min(end - origin) as u32, lanes(thread));
        let first = thread.index() / LANES * LANES * ITEMS + thread.index() % LANES;
        let position = |item: usize| first + item * lanes;
        let is_inside = |position: usize| (position as u32) < len;
        // SAFETY: the index is below `end`.
        let key = |position: usize| unsafe { *keys.get_unchecked(origin + position) };
        let own: [K; ITEMS] = if len as usize == THREADS * ITEMS && thread.count() == THREADS {
            core::array::from_fn(|item| key(position(item)))
        } else {
            core::array::from_fn(|item| key(position(item).min(len as usize - 1)))
        };

        // What lies past the end ranks last.
        let digit = |item: usize| {
            if is_inside(position(item)) { pass.digit(own[item]) } else { DIGITS - 1 }
        };
        let ranks: [u32; ITEMS] = core::array::from_fn(|item| ranking.count(thread, digit(item)));
        ranking.scan(thread);
        for item in 0..ITEMS {
            if is_inside(position(item)) {
                let slot = ranking.slot(thread, digit(item), ranks[item]);
                let value = value_at(origin + position(item));
                if STAGE == 1 {
                    put(ranking.place(digit(item), slot), own[item], value);
                    continue;
                }
                stage.0[slot % STAGE] = own[item];
                if let Some(value) = value {
                    stage.1[slot % STAGE] = value;
                }
            }
        }
        thread.barrier();

        ranking.clear(thread);
        for item in 0..ITEMS {
            let slot = item * team(thread) + thread.index();
            if STAGE > 1 && is_inside(slot) && lanes > 0 {
                let (key, value) = (stage.0[slot % STAGE], values.map(|_| stage.1[slot % STAGE]));
                put(ranking.place(pass.digit(key), slot), key, value);
            }
        }
        thread.barrier();
    }
}
