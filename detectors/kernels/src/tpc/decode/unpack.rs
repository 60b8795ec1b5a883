//! From a checked record to its digits.
//!
//! A record has a dozen or so, and a CPU would mispredict the end of each loop over them. So where
//! there is room, digits are written in whole batches, and the next record overwrites the surplus.

use super::dense::Descriptor;
use super::format::{CHANNELS, PAGE_BYTES, version};
use super::page::{Bytes, ReadBytes};
use super::record::ChannelMask;
use super::{Digits, Frame, PadPosition, Record, link_based, row_based};
use isokern_core::prelude::*;

/// Unpacks the records of one page.
#[derive(Clone, Copy, DeviceType)]
pub(crate) struct Unpacker<'a> {
    frame: &'a Frame<'a>,
    page: Bytes<'a>,
    channel_map: &'a [[PadPosition; CHANNELS]],
}

#[gpu_hd]
impl<'a> Unpacker<'a> {
    pub fn new(
        frame: &'a Frame<'a>,
        page: usize,
        channel_map: &'a [[PadPosition; CHANNELS]],
    ) -> Self {
        Self { frame, page: Bytes { page: &frame.pages[page] }, channel_map }
    }

    /// Writes a record's `count` digits to the start of `room`, and anything to the rest.
    pub fn unpack<const VERSION: u8>(self, record: Record, count: usize, room: &mut Digits<'_>) {
        match VERSION {
            version::ROW_10 => self.unpack_samples::<10, 0, 24>(record, count, room),
            version::LINK => self.unpack_samples::<12, 4, 20>(record, count, room),
            _ => self.unpack_samples::<12, 0, 24>(record, count, room),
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

    fn channels<const VERSION: u8>(self, record: Record) -> ChannelMask {
        let at = record.pads_at as usize;
        if VERSION == version::LINK {
            link_based::channels(self.page, at)
        } else if record.cut as usize == PAGE_BYTES {
            Descriptor::read(self.page, at).channels()
        } else {
            Descriptor::read(self.frame.continued(record), at).channels()
        }
    }

    /// Fills all columns but the pads, taking the record's source for its row. Samples have `BITS`
    /// bits, and `GAP` unused ones follow every fifth. A `BATCH` of them fills whole bytes.
    fn unpack_samples<const BITS: usize, const GAP: usize, const BATCH: usize>(
        self,
        record: Record,
        count: usize,
        digits: &mut Digits<'_>,
    ) {
        let first_bit = |sample: usize| BITS * sample + GAP * (sample / 5);
        let unit = if BITS == 10 { 1.0 } else { 0.25 };
        let charge = |bits: u32| (bits & ((1 << BITS) - 1)) as i32 as f32 * unit;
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
                    charges[sample] = charge((word >> shift) as u32);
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

        let (bytes, rest) = (self.frame.continued(record), digits.part(done..count));
        for sample in 0..count - done {
            let bit = skipped + first_bit(sample);
            rest.charge[sample] = charge(bytes.half(at + bit / 8) >> (bit % 8));
            (rest.sector[sample], rest.row[sample], rest.time[sample]) = (sector, row, record.time);
        }
    }
}
