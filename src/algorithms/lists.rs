//! Makes room in a one-to-many association for whole lists.

use super::monoid::SaturatingSum;
use super::{Launcher, exclusive_scan};
use crate::prelude::*;
use crate::soa::ListsParts;
use crate::{Error, View};

/// Makes room for lists of these lengths, in order, and leaves any further keys empty.
///
/// A kernel then writes the lists, through `lists.content.segments(lists.offsets.view())`. It fails
/// if there are more lists than keys or more values than fit; the offsets are then unspecified.
pub fn set_list_lengths<'a, I>(
    on: impl Into<Launcher<'a>>,
    lists: &mut ListsParts<'_, I>,
    lengths: View<'_, u32>,
) -> Result<(), Error> {
    on.into().job(|on| {
        on.launch::<copy_lengths>(lists.offsets.len(), (lengths, lists.offsets.reborrow()))?;
        exclusive_scan(&mut *on, lists.offsets.reborrow(), SaturatingSum)?;
        let offsets = lists.offsets.reborrow();
        on.launch::<check_lengths>(1, (offsets, lengths.len(), lists.content.len()))
    })
}

/// It takes the offsets as its output, so that on a queue its failure reaches whatever reads them.
#[kernel]
fn check_lengths(_item: Item, offsets: Column<'_, u32>, lists: usize, capacity: usize) {
    assert!(lists < offsets.len(), "there are more lists than the association has keys");
    let values = offsets[offsets.len() - 1] as usize;
    assert!(
        values < u32::MAX as usize && values <= capacity,
        "the values do not fit in the association"
    );
}

#[kernel]
fn copy_lengths(item: Item, lengths: &[u32], offset: &mut u32) {
    *offset = if item.index() < lengths.len() { lengths[item.index()] } else { 0 };
}
