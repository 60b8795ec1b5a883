//! The kernels of one pass.

use super::stage;
use crate::algorithms::RadixKey;
use crate::algorithms::counted::{in_use, span_of};
use crate::prelude::*;
use std::ops::Range;

/// One cache line for each digit still fits the CPU's first cache.
pub(in crate::algorithms) const MOST_DIGIT_BITS: u32 = 9;
pub(super) const MOST_DIGITS: usize = 1 << MOST_DIGIT_BITS;
const COUNTED_AT_ONCE: usize = 4096;

#[derive(Clone, Copy, DeviceType)]
pub(in crate::algorithms) struct Pass {
    pub span: usize,
    pub shift: u32,
    pub mask: u32,
}

impl Pass {
    pub fn new(span: usize, bits: Range<u32>) -> Self {
        Self { span, shift: bits.start, mask: (1 << bits.len()) - 1 }
    }

    pub fn digits(self) -> usize {
        self.mask as usize + 1
    }
}

#[gpu_hd]
impl Pass {
    /// The second mask changes nothing, but shows the compiler that no index needs a check.
    pub fn digit<K: RadixKey>(self, key: K) -> usize {
        let (rank, shift) = (key.rank(), self.shift);
        let high = if K::BITS <= 32 {
            (rank as u32).wrapping_shr(shift)
        } else {
            rank.wrapping_shr(shift) as u32
        };
        (high & self.mask) as usize & (MOST_DIGITS - 1)
    }
}

#[kernel]
pub(super) fn count_digits<K: RadixKey>(
    block: Block,
    #[shared] seen: &mut [u32; MOST_DIGITS],
    pass: Pass,
    keys: &[K],
    count: Option<&[u32]>,
    counts: Column<'_, u32>,
) {
    let keys = &keys[span_of(block, pass.span, keys.len(), count)];
    let cells = block.atomics(seen);
    // A constant length lets a GPU have many loads in flight.
    let tiles = keys.chunks_exact(COUNTED_AT_ONCE);
    let rest = tiles.remainder();
    for tile in tiles {
        block.for_each(COUNTED_AT_ONCE, |i| cells.add(pass.digit(tile[i]), 1));
    }
    block.for_each(rest.len(), |i| cells.add(pass.digit(rest[i]), 1));
    block.for_each_mut(counts, |digit, count| *count = seen[digit]);
}

/// For a block that is one thread.
#[kernel]
pub(super) fn place_pairs<K: RadixKey, V: Plain>(
    block: Block,
    #[shared] next: &mut [u32; MOST_DIGITS],
    pass: Pass,
    first_places: &[u32],
    count: Option<&[u32]>,
    keys: (&[K], Scatter<'_, K>),
    values: Option<(&[V], Scatter<'_, V>)>,
) {
    let (column, columns) = (block.index(), block.count());
    let digits = &mut next[..=pass.mask as usize];
    block.for_each_mut(digits, |digit, place| *place = first_places[digit * columns + column]);

    let span = span_of(block, pass.span, keys.0.len(), count);
    // SAFETY: the scan gave this block as many places of its own as it has keys of each digit.
    unsafe {
        stage::place(block, next, span, (|key| pass.digit(key), |digit| digit), keys, values)
    };
}

#[kernel]
pub(super) fn copy_back<K: Plain, V: Plain>(
    item: Item,
    count: Option<&[u32]>,
    key: (&K, &mut K),
    value: Option<(&V, &mut V)>,
) {
    if in_use(count, item.index(), 1) == 1 {
        *key.1 = *key.0;
        if let Some((from, to)) = value {
            *to = *from;
        }
    }
}
