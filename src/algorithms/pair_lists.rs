//! Fills an association from pairs. Radix passes group them by ranges of keys, and a block then
//! makes the lists of one range. A CPU counts and places a range within its cache, so it needs one
//! pass. Other devices sort by the whole key.

use super::Launcher;
use super::plan::{Hardware, Plan};
use super::radix::{MOST_DIGIT_BITS, Pass, PassPlan};
use super::serial::is_serial;
use crate::prelude::*;
use crate::soa::ListsParts;
use crate::{Blocks, Buffer, Error, KernelHandle, View};

/// The lists of this many bits of key fit a CPU's first cache, if they are short.
const RANGE_BITS: u32 = 10;

/// Enough ranges for many threads.
const LEAST_DIGIT_BITS: u32 = 6;

/// The order of the values within each list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, DeviceType)]
pub enum ListOrder {
    /// That of the pairs.
    Given,
    /// The opposite, which is what CMSSW's association holds when one thread fills it.
    Reversed,
}

/// Gives each key the values of the pairs `(keys[i], values[i])` that name it. Content past the
/// total is left alone.
///
/// It fails if the two differ in length, a key has no list, or the pairs do not fit; the lists are
/// then unspecified.
pub fn fill_from_pairs<'a, I: Plain>(
    on: impl Into<Launcher<'a>>,
    lists: ListsParts<'_, I>,
    keys: View<'_, u32>,
    values: View<'_, I>,
    order: ListOrder,
) -> Result<(), Error> {
    on.into().job(|on| fill(on, lists, keys, values, order))
}

fn fill<I: Plain>(
    on: &mut Launcher<'_>,
    lists: ListsParts<'_, I>,
    keys: View<'_, u32>,
    values: View<'_, I>,
    order: ListOrder,
) -> Result<(), Error> {
    let (pairs, offsets) = (keys.len(), lists.offsets.len());
    let refuse = |reason: &str| Err(on.refusal(reason.to_owned()));
    if pairs != values.len() {
        return refuse("the keys and the values differ in number");
    }
    if offsets == 0 {
        return refuse("an association needs one more offset than it has keys");
    }
    let Some(content) = lists.content.get(0..pairs).filter(|_| pairs < u32::MAX as usize) else {
        return refuse("the values do not fit in the association");
    };

    let plan = PairsPlan::<I>::of(on)?;
    // The last offset counts as an empty list, so a range covers it too.
    let bits = offsets.next_power_of_two().trailing_zeros().max(1);
    let digit_bits = bits.saturating_sub(RANGE_BITS).clamp(LEAST_DIGIT_BITS, MOST_DIGIT_BITS);
    let ranges = Pass::new(plan.sort.span(pairs), bits.saturating_sub(digit_bits)..bits);
    let passes = if plan.counts_in_cache { vec![ranges] } else { plan.sort.passes(pairs, bits) };

    let mut sorted = |pass, keys: View<'_, u32>, values: View<'_, I>| {
        // SAFETY: the pass writes each element.
        let mut to: (Buffer<u32>, Buffer<I>) =
            unsafe { (on.uncleared(pairs)?, on.uncleared(pairs)?) };
        let values = Some((values, to.1.view_mut()));
        plan.sort.sort_by_digit(on, pass, None, (keys, to.0.view_mut()), values).map(|()| to)
    };
    let mut grouped = sorted(passes[0], keys, values)?;
    for &pass in &passes[1..] {
        grouped = sorted(pass, grouped.0.view(), grouped.1.view())?;
    }

    let (range, grouped) = (1 << ranges.shift, (grouped.0.view(), grouped.1.view()));
    let own_offsets = lists.offsets.chunks(range);
    let arguments = (ranges, order, grouped, offsets - 1, own_offsets, content);
    on.launch::<fill_range<I>>(offsets.div_ceil(range), arguments)
}

/// The kernels of [`fill_from_pairs`].
pub fn kernels<I: Plain>() -> Vec<KernelHandle> {
    PairsPlan::<I>::kernels_everywhere()
}

struct PairsPlan<I> {
    sort: PassPlan<u32, I>,
    /// Whether a block orders its range by itself.
    counts_in_cache: bool,
}

impl<I: Plain> Plan for PairsPlan<I> {
    fn new(hardware: Hardware) -> Self {
        Self {
            sort: PassPlan::new(hardware),
            counts_in_cache: hardware.blocks != Blocks::ManyThreads,
        }
    }

    fn kernels(&self) -> Vec<KernelHandle> {
        let own = [KernelHandle::of::<fill_range<I>>()];
        [&own[..], &self.sort.kernels()].concat()
    }
}

#[kernel]
fn fill_range<I: Plain>(
    block: Block,
    ranges: Pass,
    order: ListOrder,
    grouped: (&[u32], &[I]),
    key_count: usize,
    offsets: &mut [u32],
    content: Scatter<'_, I>,
) {
    let pairs_before = |range: usize| grouped.0.partition_point(|key| ranges.digit(*key) < range);
    // The last block also takes what no range covers, to refuse it.
    let is_last = block.index() + 1 == block.count();
    let start = pairs_before(block.index());
    let end = if is_last { grouped.0.len() } else { pairs_before(block.index() + 1) };
    let (keys, values) = (&grouped.0[start..end], &grouped.1[start..end]);
    let first_key = block.index() << ranges.shift;
    let lists = offsets.len().min(key_count - first_key);
    let list_of = |key: u32| {
        let list = (key as usize).wrapping_sub(first_key);
        assert!(list < lists, "a key is beyond those of the association");
        list
    };
    let is_reversed = order == ListOrder::Reversed;

    if is_serial(block) {
        offsets.fill(0);
        for key in keys.iter() {
            offsets[list_of(*key)] += 1;
        }
        let mut list_end = start as u32;
        for offset in offsets.iter_mut() {
            list_end += *offset;
            *offset = list_end;
        }
        // A list fills from its end, which leaves its offset at its start.
        for step in 0..keys.len() {
            let pair = if is_reversed { step } else { keys.len() - 1 - step };
            let offset = &mut offsets[keys[pair] as usize - first_key];
            *offset -= 1;
            // SAFETY: the places from `start` to `end` are this block's, and it takes each once.
            unsafe { content.write(*offset as usize, values[pair]) };
        }
        return;
    }

    // Even a refused key is in order by these bits.
    let sorted_bits =
        |key: u32| (ranges.digit(key) << ranges.shift) | (key as usize & ((1 << ranges.shift) - 1));
    block.for_each_mut(&mut *offsets, |list, offset| {
        *offset = (start + keys.partition_point(|key| sorted_bits(*key) < first_key + list)) as u32;
    });
    block.for_each(keys.len(), |pair| {
        let (list, given) = (list_of(keys[pair]), start + pair);
        let list_end = if list + 1 < offsets.len() { offsets[list + 1] as usize } else { end };
        let place = if is_reversed { offsets[list] as usize + list_end - 1 - given } else { given };
        // SAFETY: each pair keeps its place, or takes that of its mirror image in its list.
        unsafe { content.write(place, values[pair]) };
    });
}
