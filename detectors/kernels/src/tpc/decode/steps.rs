//! Decodes in steps, for a caller that wants the records.

use super::format::{CHANNELS, version};
use super::unpack::Unpacker;
use super::walk::{Sink, walk_page};
use super::{Digits, Frame, PadPosition, Record};
use isokern_core::prelude::*;

#[derive(Clone, Copy, DeviceType)]
struct Counts {
    records: u32,
    digits: u32,
}

#[gpu_hd]
impl Sink for Counts {
    fn take<const VERSION: u8>(&mut self, _record: Record, digits: u32) {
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
    fn take<const VERSION: u8>(&mut self, record: Record, digits: u32) {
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

/// Unpacks one record. `channel_map` is as for [`decode_page`](super::decode_page).
#[kernel]
pub fn decode(
    _item: Item,
    record: &Record,
    frame: Frame<'_>,
    channel_map: &[[PadPosition; CHANNELS]],
    digits: Digits<'_>,
) {
    let unpacker = Unpacker::new(&frame, record.page as usize, channel_map);
    let (record, count, mut digits) = (*record, digits.len(), digits);
    match record.version as u8 {
        version::ROW_10 => unpacker.unpack::<{ version::ROW_10 }>(record, count, &mut digits),
        version::ROW_12 => unpacker.unpack::<{ version::ROW_12 }>(record, count, &mut digits),
        version::LINK => unpacker.unpack::<{ version::LINK }>(record, count, &mut digits),
        _ => unpacker.unpack::<{ version::DENSE }>(record, count, &mut digits),
    }
}
