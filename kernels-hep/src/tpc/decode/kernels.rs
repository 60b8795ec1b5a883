use super::dense::Descriptor;
use super::format::{CHANNELS, version};
use super::walk::{Sink, walk_page};
use super::{Frame, PadPosition, Record, link_based, row_based};
use isokern_core::prelude::*;

/// Twelve-bit samples count quarters.
const SAMPLE_UNIT: f32 = 0.25;
const SAMPLE_MASK: u32 = 0xFFF;
/// The link-based format leaves half a byte unused after so many samples.
const SAMPLES_BETWEEN_GAPS: usize = 5;

#[derive(Clone, Copy, DeviceType)]
struct Counts {
    records: u32,
    digits: u32,
}

#[gpu_hd]
impl Sink for Counts {
    fn take(&mut self, _record: Record, digits: u32) {
        self.records += 1;
        self.digits += digits;
    }
}

#[derive(DeviceType)]
struct Listing<'a> {
    records: &'a mut [Record],
    first_digits: &'a mut [u32],
    listed: usize,
    next_digit: u32,
}

#[gpu_hd]
impl Sink for Listing<'_> {
    fn take(&mut self, record: Record, digits: u32) {
        self.records[self.listed] = record;
        self.first_digits[self.listed] = self.next_digit;
        self.listed += 1;
        self.next_digit += digits;
    }
}

/// Checks one page, and counts the records and digits that it will give. The digits are counted
/// twice: once to keep, and once to be added up.
#[kernel(block_size = 32)]
pub fn survey(
    page: Item,
    frame: Frame<'_>,
    status: &mut u8,
    records: &mut u32,
    digits: &mut u32,
    digits_again: &mut u32,
) {
    let mut counts = Counts { records: 0, digits: 0 };
    *status = walk_page(&frame, page.index(), &mut counts) as u8;
    *records = counts.records;
    *digits = counts.digits;
    *digits_again = counts.digits;
}

/// Lists the records of one page, each with the place of its first digit.
#[kernel(block_size = 32)]
pub fn list_records(
    page: Item,
    frame: Frame<'_>,
    first_digit: &u32,
    records: &mut [Record],
    first_digits: &mut [u32],
) {
    let mut listing = Listing { records, first_digits, listed: 0, next_digit: *first_digit };
    walk_page(&frame, page.index(), &mut listing);
}

/// Where the digits of one record go.
#[derive(DeviceType, Arguments)]
pub struct Digits<'a> {
    /// Each one's sector.
    pub sector: &'a mut [u8],
    /// Its row.
    pub row: &'a mut [u8],
    /// Its pad in that row.
    pub pad: &'a mut [u8],
    /// Its time bin.
    pub time: &'a mut [u32],
    /// Its charge, in ADC counts.
    pub charge: &'a mut [f32],
}

/// Unpacks one record. `channel_map` has the pad of each channel, by region and link, with
/// [`MAX_LINKS`](super::format::MAX_LINKS) places for each region.
#[kernel]
pub fn decode(
    _item: Item,
    record: &Record,
    frame: Frame<'_>,
    channel_map: &[[PadPosition; CHANNELS]],
    digits: Digits<'_>,
) {
    let record = *record;
    let bytes = frame.continued(record.page as usize, record.cut as usize);
    digits.sector.fill(record.sector as u8);
    digits.time.fill(record.time);
    if record.version < version::LINK as u16 {
        digits.row.fill(record.source as u8);
        row_based::unpack(bytes.first, &record, digits.pad, digits.charge);
        return;
    }

    let is_dense = record.version == version::DENSE as u16;
    let mut channels = if is_dense {
        Descriptor::read(bytes, record.pads_at as usize).channels
    } else {
        link_based::channels(bytes.first, record.pads_at as usize)
    };
    let pads = &channel_map[record.source as usize];
    for index in 0..digits.charge.len() {
        let position = pads[channels.pop()];
        digits.row[index] = position.row;
        digits.pad[index] = position.pad;
        let gaps = if is_dense { 0 } else { index / SAMPLES_BETWEEN_GAPS };
        let at = record.samples_at as usize + 3 * index + gaps;
        let sample = (bytes.half(at / 2) >> (4 * (at % 2))) & SAMPLE_MASK;
        digits.charge[index] = sample as f32 * SAMPLE_UNIT;
    }
}
