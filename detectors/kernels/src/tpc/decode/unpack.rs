//! From a checked record to its digits.
//!
//! A record has a dozen or so, and a CPU would mispredict the end of each loop over them. So where
//! there is room, one thread writes whole batches, and the next record overwrites the surplus. Many
//! threads take [a digit each](super::batch).

use super::dense::Descriptor;
use super::format::{CHANNELS, PAGE_BYTES, version};
use super::page::{Bytes, Continued, ReadBytes};
use super::record::ChannelMask;
use super::{Digits, Frame, PadPosition, Page, Record, link_based, row_based};
use isokern_core::prelude::*;

/// Unpacks the records of one page.
#[derive(Clone, Copy, DeviceType)]
pub(crate) struct Unpacker<'a> {
    page: Bytes<'a>,
    next: Bytes<'a>,
    channel_map: &'a [[PadPosition; CHANNELS]],
}

/// Where a sample starts. Samples have `bits` bits, and `gap` unused ones follow every fifth.
#[gpu_hd]
fn first_bit(sample: usize, bits: usize, gap: usize) -> usize {
    bits * sample + gap * (sample / 5)
}

/// That of the sample in the lowest `bits` of a word.
#[gpu_hd]
fn charge(word: u32, bits: usize) -> f32 {
    (word & ((1 << bits) - 1)) as i32 as f32 * if bits == 10 { 1.0 } else { 0.25 }
}

#[gpu_hd]
impl<'a> Unpacker<'a> {
    /// `own` has the bytes of that page.
    pub fn new(
        frame: &'a Frame<'a>,
        page: usize,
        own: &'a Page,
        channel_map: &'a [[PadPosition; CHANNELS]],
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
        let bits = if VERSION == version::ROW_10 { 10 } else { 12 };
        let gap = if VERSION == version::LINK { 4 } else { 0 };
        let bit = 4 * record.samples_at as usize + first_bit(digit, bits, gap);
        let word = if VERSION != version::DENSE || bit / 8 + 2 <= record.cut as usize {
            self.page.half(bit / 8)
        } else {
            self.continued(record).half(bit / 8)
        };
        charge(word >> (bit % 8), bits)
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
        self.channel_map[record.source as usize][channels.nth(digit as u32).min(CHANNELS - 1)]
    }

    /// Writes a record's `count` digits to the start of `room`, and anything to the rest.
    pub fn unpack<const VERSION: u8>(self, record: Record, count: usize, room: &mut Digits<'_>) {
        match VERSION {
            version::ROW_10 => self.unpack_samples::<VERSION, 10, 0, 24>(record, count, room),
            version::LINK => self.unpack_samples::<VERSION, 12, 4, 20>(record, count, room),
            _ => self.unpack_samples::<VERSION, 12, 0, 24>(record, count, room),
        }
        if VERSION < version::LINK {
            row_based::unpack_pads(self.page, record.pads_at as usize, count, room.pad);
        } else {
            let mut channels = self.channels::<VERSION>(record);
            let (positions, own) = (&self.channel_map[record.source as usize], room.part(0..count));
            for digit in 0..count {
                let position = positions[channels.pop()];
                (own.row[digit], own.pad[digit]) = (position.row, position.pad);
            }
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

    /// Fills all columns but the pads, taking the record's source for its row. Samples have `BITS`
    /// bits, and `GAP` unused ones follow every fifth. A `BATCH` of them fills whole bytes.
    fn unpack_samples<
        const VERSION: u8,
        const BITS: usize,
        const GAP: usize,
        const BATCH: usize,
    >(
        self,
        record: Record,
        count: usize,
        digits: &mut Digits<'_>,
    ) {
        let first_bit = |sample: usize| first_bit(sample, BITS, GAP);
        let (sector, row) = (record.sector as u8, record.source as u8);
        let (mut at, skipped) =
            (record.samples_at as usize / 2, 4 * (record.samples_at as usize % 2));

        // Eight bytes hold four samples, wherever they start.
        let reach = first_bit(BATCH - 4) / 8 + 8;
        let end = PAGE_BYTES.min(record.cut as usize);
        let mut done = 0;
        while done + BATCH <= digits.len() && at + reach <= end {
            let bytes = &self.page.page[at..at + reach];
            let mut charges = [0.0; BATCH];
            for group in 0..BATCH / 4 {
                let first = first_bit(4 * group) / 8;
                let word = u64::from_le_bytes(bytes[first..first + 8].try_into().unwrap());
                for place in 0..4 {
                    let sample = 4 * group + place;
                    let shift = skipped + (first_bit(sample) - 8 * first);
                    charges[sample] = charge((word >> shift) as u32, BITS);
                }
            }
            let batch = digits.part(done..done + BATCH);
            batch.charge.copy_from_slice(&charges);
            batch.time.fill(record.time);
            batch.sector.fill(sector);
            batch.row.fill(row);
            done += BATCH;
            if done >= count {
                return;
            }
            at += first_bit(BATCH) / 8;
        }

        let rest = digits.part(done..count);
        for sample in 0..count - done {
            rest.charge[sample] = self.charge::<VERSION>(record, done + sample);
            (rest.sector[sample], rest.row[sample], rest.time[sample]) = (sector, row, record.time);
        }
    }
}
