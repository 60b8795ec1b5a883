//! Fills an association where a block is one thread of a CPU. One radix pass groups the pairs by
//! ranges of keys, and a block then counts and places those of one range within its cache.

use super::geometry::Geometry;
use super::radix::{MOST_DIGIT_BITS, Pass, sort_by_digit};
use super::{Launcher, ListOrder};
use crate::prelude::*;
use crate::soa::ListsParts;
use crate::{Error, View};

/// The lists of this many bits of key fit the first cache, if they are short.
const RANGE_BITS: u32 = 10;

/// Enough ranges for many threads.
const LEAST_DIGIT_BITS: u32 = 6;

/// `lists.content` is as long as `keys` and `values`.
pub(super) fn fill<I: Plain>(
    on: &mut Launcher<'_>,
    lists: ListsParts<'_, I>,
    keys: View<'_, u32>,
    values: View<'_, I>,
    order: ListOrder,
) -> Result<(), Error> {
    // The last offset counts as an empty list, so a range covers it too.
    let offsets = lists.offsets.len();
    let bits = offsets.next_power_of_two().trailing_zeros();
    let digit_bits = bits.saturating_sub(RANGE_BITS).clamp(LEAST_DIGIT_BITS, MOST_DIGIT_BITS);
    let pass = Pass::new(Geometry::Serial, keys.len(), bits.saturating_sub(digit_bits)..bits);

    // SAFETY: the pass writes each element.
    let (mut grouped_keys, mut grouped_values) =
        unsafe { (on.device().uncleared(keys.len())?, on.device().uncleared(keys.len())?) };
    let values = Some((values, grouped_values.view_mut()));
    sort_by_digit(on, pass, None, (keys, grouped_keys.view_mut()), values)?;

    let (range, grouped) = (1 << pass.shift, (grouped_keys.view(), grouped_values.view()));
    let arguments = (pass, order, grouped, offsets - 1, lists.offsets.chunks(range), lists.content);
    on.launch::<fill_range<I>>(offsets.div_ceil(range), arguments)
}

#[kernel]
fn fill_range<I: Plain>(
    block: Block,
    pass: Pass,
    order: ListOrder,
    grouped: (&[u32], &[I]),
    key_count: usize,
    offsets: &mut [u32],
    content: Scatter<'_, I>,
) {
    let pairs_before = |range: usize| grouped.0.partition_point(|key| pass.digit(*key) < range);
    // The last block also takes what no range covers, to refuse it.
    let is_last = block.index() + 1 == block.count();
    let start = pairs_before(block.index());
    let end = if is_last { grouped.0.len() } else { pairs_before(block.index() + 1) };
    let (keys, values) = (&grouped.0[start..end], &grouped.1[start..end]);
    let first_key = block.index() << pass.shift;

    offsets.fill(0);
    let lists = offsets.len().min(key_count - first_key);
    let counts = &mut offsets[..lists];
    for key in keys.iter() {
        let list = (*key as usize).wrapping_sub(first_key);
        assert!(list < counts.len(), "a key is beyond those of the association");
        counts[list] += 1;
    }
    let mut list_end = start as u32;
    for offset in offsets.iter_mut() {
        list_end += *offset;
        *offset = list_end;
    }

    // A list fills from its end, which leaves its offset at its start.
    for step in 0..keys.len() {
        let pair = if order == ListOrder::Reversed { step } else { keys.len() - 1 - step };
        let offset = &mut offsets[keys[pair] as usize - first_key];
        *offset -= 1;
        // SAFETY: the places from `start` to `end` are this block's, and it takes each once.
        unsafe { content.write(*offset as usize, values[pair]) };
    }
}
