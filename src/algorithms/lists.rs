//! Makes room in a one-to-many association for whole lists.

use super::{Monoid, exclusive_scan};
use crate::prelude::*;
use crate::soa::ListsParts;
use crate::{Error, View};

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
fn check_lengths(_item: Item, offsets: &[u32], lists: usize, capacity: usize) {
    assert!(lists < offsets.len(), "there are more lists than the association has keys");
    check_room(offsets[offsets.len() - 1] as usize, capacity);
}

#[gpu_hd]
pub(super) fn check_room(values: usize, capacity: usize) {
    assert!(
        values < u32::MAX as usize && values <= capacity,
        "the values do not fit in the association"
    );
}

#[kernel]
fn copy_lengths(item: Item, lengths: &[u32], offset: &mut u32) {
    *offset = if item.index() < lengths.len() { lengths[item.index()] } else { 0 };
}
