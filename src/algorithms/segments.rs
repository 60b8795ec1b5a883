use super::counted::in_use;
use super::{Counted, Launcher};
use crate::prelude::*;
use crate::{Error, View};
use core::ops::Range;

/// The offsets of ragged data, as a kernel sees them once they have passed their check.
#[derive(Clone, Copy, DeviceType, Arguments)]
pub(super) struct Segments<'a> {
    offsets: &'a [u32],
    /// How many offsets are in use. The check writes it, so on a queue its failure reaches whatever
    /// reads the segments.
    count: &'a [u32],
}

pub(super) struct CheckedSegments<'a> {
    offsets: View<'a, u32>,
    count: Buffer<u32>,
}

impl Segments<'_> {
    pub fn check<'a>(
        on: &mut Launcher<'_>,
        offsets: Counted<'a, View<'a, u32>>,
        len: usize,
    ) -> Result<CheckedSegments<'a>, Error> {
        let (offsets, given) = offsets.check(on)?;
        if offsets.is_empty() {
            let reason = "there are no offsets, and n segments need n + 1";
            return Err(on.refusal(reason.to_owned()));
        }
        on.require_u32("the number of offsets", offsets.len())?;
        let mut count = on.zeroed(1)?;
        on.check::<check_offsets>(offsets.len(), (offsets, given.view(), len, count.view_mut()))?;
        Ok(CheckedSegments { offsets, count })
    }
}

impl CheckedSegments<'_> {
    /// The most segments that there can be.
    pub fn most(&self) -> usize {
        self.offsets.len() - 1
    }

    pub fn argument(&self) -> SegmentsHost<'_> {
        SegmentsHost { offsets: self.offsets, count: self.count.view() }
    }
}

#[kernel]
fn check_offsets(
    item: Item,
    offsets: &[u32],
    given: Option<&[u32]>,
    len: usize,
    count: Atomics<'_, u32>,
) {
    let (index, used) = (item.index(), in_use(given, 0, offsets.len()));
    if index == 0 {
        count.add(0, used as u32);
    }
    if index + 1 < used {
        assert!(offsets[index] <= offsets[index + 1], "the offsets of a segment fall");
    } else if index + 1 == used {
        assert!(offsets[index] as usize <= len, "the last offset passes the end of the values");
    }
}

#[gpu_hd]
impl Segments<'_> {
    /// Past the last segment it is empty.
    pub fn at(self, index: usize) -> Range<usize> {
        if index + 1 < self.count[0] as usize {
            self.offsets[index] as usize..self.offsets[index + 1] as usize
        } else {
            0..0
        }
    }

    /// The segment that holds a position, or an empty one there if none does.
    pub fn around(self, position: usize) -> Range<usize> {
        let offsets = &self.offsets[..self.count[0] as usize];
        let next = offsets.partition_point(|&offset| offset as usize <= position);
        if next == 0 || next == offsets.len() {
            return position..position;
        }
        offsets[next - 1] as usize..offsets[next] as usize
    }
}
