//! Builds one-to-many associations, with every list in a fixed order.

use super::list_ranges::{self, fill_range};
use super::{Monoid, exclusive_scan, radix};
use crate::prelude::*;
use crate::soa::ListsParts;
use crate::{Error, KernelHandle, View};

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
pub fn fill_from_pairs<I: Plain>(
    device: &Device,
    lists: ListsParts<'_, I>,
    keys: View<'_, u32>,
    values: View<'_, I>,
    order: ListOrder,
) -> Result<(), Error> {
    let ListsParts { offsets, content } = lists;
    let pairs = keys.len();
    device.launch::<check_pairs>(1, (pairs, values.len(), offsets.len(), content.len()))?;
    let content = content.get(0..pairs).expect("the launch has checked the room");
    list_ranges::fill(device, ListsParts { offsets, content }, keys, values, order)
}

/// The kernels of [`fill_from_pairs`].
pub fn kernels<I: Plain>() -> Vec<KernelHandle> {
    let own = vec![KernelHandle::of::<check_pairs>(), KernelHandle::of::<fill_range<I>>()];
    [own, radix::kernels::<u32, I>()].concat()
}

/// Makes room for lists of these lengths, in order, and leaves any further keys empty.
///
/// A kernel then writes the lists, through `lists.content.segments(lists.offsets.view())`. It fails
/// if there are more lists than keys or more values than fit; the offsets are then unspecified.
pub fn set_list_lengths<I>(
    device: &Device,
    lists: &mut ListsParts<'_, I>,
    lengths: View<'_, u32>,
) -> Result<(), Error> {
    device.launch::<copy_lengths>(lists.offsets.len(), (lengths, lists.offsets.reborrow()))?;
    exclusive_scan(device, lists.offsets.reborrow(), SaturatingSum)?;
    device.launch::<check_lengths>(1, (lists.offsets.view(), lengths.len(), lists.content.len()))
}

/// Leaves an overflow to be seen in the last offset.
#[derive(Clone, Copy, DeviceType)]
struct SaturatingSum;

#[gpu_hd]
impl Monoid<u32> for SaturatingSum {
    const COMMUTATIVE: bool = true;
    const EXACT: bool = true;

    fn neutral(self) -> u32 {
        0
    }

    fn combine(self, earlier: u32, later: u32) -> u32 {
        earlier.saturating_add(later)
    }
}

#[kernel]
fn check_pairs(_item: Item, keys: usize, values: usize, offsets: usize, capacity: usize) {
    assert!(keys == values, "the keys and the values differ in number");
    assert!(offsets > 0, "an association needs one more offset than it has keys");
    check_room(values, capacity);
}

#[kernel]
fn check_lengths(_item: Item, offsets: &[u32], lists: usize, capacity: usize) {
    assert!(lists < offsets.len(), "there are more lists than the association has keys");
    check_room(offsets[offsets.len() - 1] as usize, capacity);
}

#[gpu_hd]
fn check_room(values: usize, capacity: usize) {
    assert!(
        values < u32::MAX as usize && values <= capacity,
        "the values do not fit in the association"
    );
}

#[kernel]
fn copy_lengths(item: Item, lengths: &[u32], offset: &mut u32) {
    *offset = if item.index() < lengths.len() { lengths[item.index()] } else { 0 };
}
