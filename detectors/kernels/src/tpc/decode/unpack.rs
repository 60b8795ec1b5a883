//! From a checked record to its digits.
//!
//! A CPU would mispredict the end of each loop over a dozen digits. So where there is room, one thread
//! writes whole batches, and the next records overwrite the surplus. Many threads take
//! [a digit each](super::batch).

use super::dense::Descriptor;
use super::format::{CHANNELS, PAGE_BYTES, version};
use super::page::{Bytes, Continued, ReadBytes};
use super::record::ChannelMask;
use super::{Digits, Frame, PadPosition, Page, Record, link_based, row_based};
use core::ops::Range;
use isokern_core::{bits, prelude::*};

/// The digits that are written at a time.
const BATCH: usize = 32;

/// Room for the pads of a page, which gives fewer digits than it has bytes.
pub(super) const POSITIONS: usize = PAGE_BYTES;

/// Unpacks the records of one page.
#[derive(Clone, Copy, DeviceType)]
pub(crate) struct Unpacker<'a> {
    page: Bytes<'a>,
    next: Bytes<'a>,
    channel_map: &'a [[u16; CHANNELS]],
}

#[gpu_hd]
const fn sample_bits<const VERSION: u8>() -> usize {
    if VERSION == version::ROW_10 { 10 } else { 12 }
}

/// Where a sample starts. In a link's record, four unused bits follow every fifth.
#[gpu_hd]
const fn first_bit<const VERSION: u8>(sample: usize) -> usize {
    sample_bits::<VERSION>() * sample + if VERSION == version::LINK { 4 * (sample / 5) } else { 0 }
}

/// Those of a batch.
const fn first_bits<const VERSION: u8>() -> [u16; BATCH] {
    let (mut starts, mut sample) = ([0; BATCH], 0);
    while sample < BATCH {
        starts[sample] = first_bit::<VERSION>(sample) as u16;
        sample += 1;
    }
    starts
}

/// That of the sample in the lowest bits of a word.
#[gpu_hd]
fn charge<const VERSION: u8>(word: u32) -> f32 {
    let counts = (word & ((1 << sample_bits::<VERSION>()) - 1)) as i32 as f32;
    if VERSION == version::ROW_10 { counts } else { 0.25 * counts }
}

#[gpu_hd]
impl<'a> Unpacker<'a> {
    /// `own` has the bytes of that page.
    pub fn new(
        frame: &'a Frame<'a>,
        page: usize,
        own: &'a Page,
        channel_map: &'a [[u16; CHANNELS]],
    ) -> Self {
        let Continued { first, next, .. } = frame.cut_at(page, Bytes { page: own }, PAGE_BYTES);
        Self { page: first, next, channel_map }
    }

    /// The bytes of a record, wherever they lie.
    fn continued(self, record: Record) -> Continued<'a> {
        Continued { first: self.page, next: self.next, cut: record.cut as usize }
    }

    /// The charge of one of a record's digits.
    pub(super) fn charge<const VERSION: u8>(self, record: Record, digit: usize) -> f32 {
        let bit = 4 * record.samples_at as usize + first_bit::<VERSION>(digit);
        let word = if VERSION != version::DENSE || bit / 8 + 2 <= record.cut as usize {
            self.page.half(bit / 8)
        } else {
            self.continued(record).half(bit / 8)
        };
        charge::<VERSION>(word >> (bit % 8))
    }

    /// The pad of one of a record's digits, given its [`channels`](Self::channels) if it has any.
    pub(super) fn pad<const VERSION: u8>(
        self,
        record: Record,
        channels: ChannelMask,
        digit: usize,
    ) -> PadPosition {
        if VERSION < version::LINK {
            let pad = row_based::pad_of(self.page, record.pads_at as usize, digit);
            return PadPosition { row: record.source as u8, pad };
        }
        PadPosition::of_code(
            self.channel_map[record.source as usize][channels.nth(digit as u32).min(CHANNELS - 1)],
        )
    }

    /// Writes the digits of `count` records to the start of `room`, and anything to the rest. The records
    /// have one time, and their samples follow one another from the start of a byte. `record` gives each, with its own digits. The pads of a link go to `positions` instead, for
    /// [`write_positions`].
    pub fn unpack<const VERSION: u8>(
        self,
        (count, digits): (usize, usize),
        record: impl Fn(usize) -> (Record, Range<u32>),
        positions: &mut [u16],
        room: &mut Digits<'_>,
    ) {
        let first = record(0).0;
        if VERSION < version::LINK {
            row_based::unpack_pads(self.page, first.pads_at as usize, digits, room.pad);
        } else {
            for (record, own) in (0..count).map(record) {
                let ChannelMask { low, high } = self.channels::<VERSION>(record);
                let all = &self.channel_map[record.source as usize];
                bits::compact(all, [low, u64::from(high)], &mut positions[own.start as usize..]);
            }
        }

        // A whole number of words of a link's record, so that each batch starts a byte and has the same gaps.
        let step = if VERSION == version::LINK { BATCH / 5 * 5 } else { BATCH };
        let (mut done, end) = (0, 8 * PAGE_BYTES.min(first.cut as usize));
        let start = |digit: usize| 4 * first.samples_at as usize + first_bit::<VERSION>(digit);
        while done < digits && done + BATCH <= room.len() && start(done + BATCH) <= end {
            let (starts, mut charges) = (const { first_bits::<VERSION>() }, [0.0; BATCH]);
            let samples = bits::unpack(&self.page.page[start(done) / 8..], starts, 16);
            for (own, sample) in charges.iter_mut().zip(&samples) {
                *own = charge::<VERSION>(*sample);
            }
            write::<VERSION>(first, &charges, room.part(done..done + BATCH));
            done += step;
        }
        for digit in done..digits {
            let charge = [self.charge::<VERSION>(first, digit)];
            write::<VERSION>(first, &charge, room.part(digit..digit + 1));
        }
    }

    pub(super) fn channels<const VERSION: u8>(self, record: Record) -> ChannelMask {
        let at = record.pads_at as usize;
        if VERSION == version::LINK {
            link_based::channels(self.page, at)
        } else if record.cut as usize == PAGE_BYTES {
            Descriptor::read(self.page, at).channels()
        } else {
            Descriptor::read(self.continued(record), at).channels()
        }
    }
}

/// Fills the columns of some digits of a record, but for their pads and the rows of a link.
#[gpu_hd]
fn write<const VERSION: u8>(record: Record, charges: &[f32], digits: Digits<'_>) {
    digits.charge.copy_from_slice(charges);
    digits.time.fill(record.time);
    digits.sector.fill(record.sector as u8);
    if VERSION < version::LINK {
        digits.row.fill(record.source as u8);
    }
}

/// Fills the rows and the pads of a page's digits.
#[gpu_hd]
pub(super) fn write_positions(positions: &[u16], digits: Digits<'_>) {
    for ((row, pad), code) in digits.row.iter_mut().zip(digits.pad).zip(positions) {
        let position = PadPosition::of_code(*code);
        (*row, *pad) = (position.row, position.pad);
    }
}
