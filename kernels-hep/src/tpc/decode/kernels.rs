use super::dense::Descriptor;
use super::format::{CHANNELS, PAGE_BYTES, version};
use super::page::{Bytes, Source};
use super::record::ChannelMask;
use super::walk::{Sink, walk_page};
use super::{Frame, PadPosition, Record, link_based, row_based};
use isokern_core::prelude::*;

/// Twelve-bit samples count quarters.
const SAMPLE_UNIT: f32 = 0.25;
const SAMPLE_MASK: u32 = 0xFFF;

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

#[gpu_hd]
impl Digits<'_> {
    /// Comparing the lengths once spares a check for each digit and column.
    pub(super) fn len(&self) -> usize {
        let len = self.charge.len();
        let bytes_agree =
            self.sector.len() == len && self.row.len() == len && self.pad.len() == len;
        assert!(bytes_agree && self.time.len() == len, "the columns of a record differ in length");
        len
    }

    pub(super) fn write(&mut self, index: usize, record: Record, at: PadPosition, charge: f32) {
        self.sector[index] = record.sector as u8;
        self.row[index] = at.row;
        self.pad[index] = at.pad;
        self.time[index] = record.time;
        self.charge[index] = charge;
    }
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
    let (record, mut digits) = (*record, digits);
    let page = Bytes { page: &frame.pages[record.page as usize] };
    if record.version < version::LINK as u16 {
        return row_based::unpack(page, record, &mut digits);
    }
    let (pads, pads_at) = (&channel_map[record.source as usize], record.pads_at as usize);
    if record.version == version::LINK as u16 {
        unpack_link(page, record, link_based::channels(page, pads_at), pads, true, &mut digits);
    } else if record.cut as usize == PAGE_BYTES {
        let channels = Descriptor::read(page, pads_at).channels();
        unpack_link(page, record, channels, pads, false, &mut digits);
    } else {
        let bytes = frame.continued(record.page as usize, record.cut as usize);
        let channels = Descriptor::read(bytes, pads_at).channels();
        unpack_link(bytes, record, channels, pads, false, &mut digits);
    }
}

/// With `has_gaps`, the last half byte of every eight bytes holds no sample.
#[gpu_hd]
fn unpack_link<B: Source>(
    bytes: B,
    record: Record,
    channels: ChannelMask,
    pads: &[PadPosition; CHANNELS],
    has_gaps: bool,
    digits: &mut Digits<'_>,
) {
    let (mut channels, mut at) = (channels, record.samples_at as usize);
    for index in 0..digits.len() {
        let sample = (bytes.half(at / 2) >> (4 * (at % 2))) & SAMPLE_MASK;
        digits.write(index, record, pads[channels.pop()], sample as f32 * SAMPLE_UNIT);
        at += 3 + (has_gaps && at % 16 == 12) as usize;
    }
}
