//! Small buffers that pass between a pipeline's kernels.

use crate::Error;
use isokern::algorithms::{Sum, exclusive_scan};
use isokern::{Buffer, Event, Plain, Queue, View, ViewMut};

/// Where each item's part of some ragged data starts, and then the size of the whole.
pub(crate) struct Offsets(Buffer<u32>);

impl Offsets {
    /// Adds up the sizes that `count` writes, one for each of `items`.
    pub fn from_counts(
        queue: &mut Queue,
        items: usize,
        count: impl FnOnce(&mut Queue, ViewMut<'_, u32>) -> Result<Event, isokern::Error>,
    ) -> Result<Self, Error> {
        let mut offsets = queue.device().zeroed(items + 1)?;
        count(queue, offsets.view_mut().get(0..items).expect("the total has a place of its own"))?;
        exclusive_scan(queue, offsets.view_mut(), Sum)?;
        Ok(Self(offsets))
    }

    pub fn view(&self) -> View<'_, u32> {
        self.0.view()
    }

    pub fn total(&self) -> Result<usize, Error> {
        let mut total = [0];
        self.0.read_into(self.0.len() - 1, &mut total)?;
        Ok(total[0] as usize)
    }

    pub fn into_buffer(self) -> Buffer<u32> {
        self.0
    }
}

/// The first `len` elements.
pub(crate) fn head<T: Plain>(buffer: &Buffer<T>, len: usize) -> View<'_, T> {
    buffer.view().get(0..len).expect("the buffer is long enough")
}
