use super::format::CHANNELS;
use super::unpack::unpack;
use super::walk::{Sink, walk_page};
use super::{Digits, Frame, PadPosition, Record};
use isokern_core::Thread;
use isokern_core::prelude::*;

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

    fn is_surveyed(&self) -> bool {
        false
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

    fn is_surveyed(&self) -> bool {
        self.listed < self.records.len()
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

/// Unpacks one page: a block for each, whose threads share out its records.
///
/// `first_records` has each page's first record, and `first_digits` each record's first digit; both
/// end with the total. `channel_map` has the pad of each channel, by region and link, with
/// [`MAX_LINKS`](super::format::MAX_LINKS) places for each region.
#[kernel(block_size = 128)]
pub fn decode_page(
    thread: Thread,
    first_records: &[u32],
    records: &[Record],
    first_digits: &[u32],
    frame: Frame<'_>,
    channel_map: &[[PadPosition; CHANNELS]],
    digits: Digits<'_>,
) {
    let page = thread.block_index();
    let (first, last) = (first_records[page] as usize, first_records[page + 1] as usize);
    let share = (last - first).div_ceil(thread.count());
    let start = last.min(first + share * thread.index());
    let end = last.min(start + share);

    let place = |record: usize| (first_digits[record] - first_digits[first]) as usize;
    let mut digits = digits;
    let mut own = digits.part(place(start)..place(end));
    unpack(&records[start..end], &first_digits[start..=end], &frame, channel_map, &mut own);
}

/// Unpacks one record. [`decode_page`] gives the same digits, and is faster on a CPU.
#[kernel]
pub fn decode(
    _item: Item,
    record: &Record,
    frame: Frame<'_>,
    channel_map: &[[PadPosition; CHANNELS]],
    digits: Digits<'_>,
) {
    let mut digits = digits;
    unpack(&[*record], &[0, digits.len() as u32], &frame, channel_map, &mut digits);
}
