//! Decodes whole pages in one walk over each.

use super::batch::{Batch, RECORDS};
use super::format::CHANNELS;
use super::unpack::{POSITIONS, Unpacker, write_positions};
use super::walk::{Sink, open, walk_page};
use super::{Digits, Frame, Links, Page, Record, needs_channel_map};
use core::ops::Range;
use isokern_core::{Chunks, prelude::*};

/// The digits that one page's header promises. An intact page gives just so many unless time is
/// cut, and no page gives more.
#[kernel]
pub fn promised_digits(page: Item, frame: Frame<'_>, digits: &mut u32) {
    *digits = match open(&frame, page.index(), &frame.pages[page.index()]) {
        Ok(walk) => walk.promised_digits(),
        Err(_) => 0,
    };
}

/// The bytes that one step copies.
const PIECE: usize = 16;

/// What the lanes of [`decode_page`] share.
#[derive(Clone, Copy, DeviceType)]
pub struct Workspace {
    page: Page,
    links: Links,
    batch: Batch,
}

/// Checks one page, and counts its digits twice: once to keep, and once to be added up. If `digits`
/// has room for just so many, it gets them. Otherwise it may get anything.
///
/// `channel_map` has the [code](super::PadPosition::code) of each channel's pad, by region and link, with
/// [`MAX_LINKS`](super::format::MAX_LINKS) places for each region.
#[kernel(block_size = 32)]
pub fn decode_page(
    block: Block,
    #[shared] workspace: &mut Workspace,
    frame: Frame<'_>,
    channel_map: &[[u16; CHANNELS]],
    digits: Digits<'_>,
    status: &mut u8,
    counts: (&mut u32, &mut u32),
) {
    let Workspace { page: copy, links, batch } = workspace;
    // SAFETY: a copy has the same bytes.
    let is_alone = unsafe { block.is_single_thread() };
    let original = &frame.pages[block.index()];
    // The walk reads a few bytes at a time, and each read waits for the last.
    let page = if is_alone {
        original
    } else {
        block.for_each_mut(Chunks::new(&mut *copy, PIECE), |i, piece| {
            let bytes: [u8; PIECE] = core::array::from_fn(|at| original[i * PIECE + at]);
            piece[..PIECE].copy_from_slice(&bytes);
        });
        &*copy
    };

    let (unpacker, room) = (Unpacker::new(&frame, block.index(), page, channel_map), digits.len());
    let positions = &mut [0; POSITIONS];
    let mut writer =
        Writer { block, unpacker, batch, listed: 0, positions, digits, room, found: 0 };
    *status = walk_page(block, links, &frame, page, &mut writer) as u8;
    if is_alone && needs_channel_map(page) {
        write_positions(writer.positions, writer.digits.part(0..room));
    }
    (*counts.0, *counts.1) = (writer.found as u32, writer.found as u32);
}

/// Writes the digits of a page's records, as long as there is room.
#[derive(DeviceType)]
struct Writer<'a> {
    block: Block,
    unpacker: Unpacker<'a>,
    batch: &'a mut Batch,
    /// The records that wait in the batch.
    listed: usize,
    positions: &'a mut [u16; POSITIONS],
    digits: Digits<'a>,
    room: usize,
    /// The digits of all records so far.
    found: usize,
}

#[gpu_d]
impl Sink for Writer<'_> {
    fn take<const VERSION: u8>(
        &mut self,
        count: usize,
        digits: u32,
        record: impl Fn(usize) -> (Record, Range<u32>) + Sync,
    ) {
        let start = self.found;
        self.found += digits as usize;
        if self.found > self.room {
            return;
        }
        // SAFETY: both ways give the same digits.
        if unsafe { self.block.is_single_thread() } {
            let room = &mut self.digits.part(start..self.room);
            return self.unpacker.unpack::<VERSION>(
                (count, digits as usize),
                record,
                &mut self.positions[start..],
                room,
            );
        }
        // The batch is unpacked before these records if they do not fit, and after the page's last.
        let mut are_listed = false;
        while !are_listed {
            are_listed = self.listed + count <= RECORDS;
            if are_listed {
                self.batch.list(self.block, self.listed..self.listed + count, |i| {
                    let (record, own) = record(i);
                    (record, start as u32 + own.start)
                });
                self.listed += count;
            }
            if !are_listed || self.found == self.room {
                let listed = (
                    core::mem::take(&mut self.listed),
                    if are_listed { self.found } else { start },
                );
                self.batch.unpack::<VERSION>(self.block, self.unpacker, listed, &mut self.digits);
            }
        }
    }
}
