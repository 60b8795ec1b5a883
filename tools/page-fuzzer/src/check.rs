//! Calls the decoder's kernels as the plain Rust functions that they are. They have no unsafe
//! code, so a read or write outside a buffer is a panic, and so is an overflow.

use crate::tpc::decode::batch::{Batch, RECORDS};
use crate::tpc::decode::format::version;
use crate::tpc::decode::format::{CHANNELS, MAX_LINKS, PAGE_BYTES, format_header, raw_header};
use crate::tpc::decode::unpack::Unpacker;
use crate::tpc::decode::walk::{Sink, walk_page};
use crate::tpc::decode::{Digits, Frame, PadPosition, Page, Record};
use crate::tpc::decode::{decode_page, needs_channel_map, promised_digits};
use crate::tpc::geometry::{REGIONS, Row, SECTORS};
use isokern_core::{Block, DeviceType, Item, Plain, Unit, gpu_hd};

/// The first bytes of an input lie on either side of the seam between two pages, where a dense
/// block continues. The rest fill the first page from its start.
const SEAM_BYTES: usize = 256;

/// Four bytes that the decoder ignores give the last time bin, counted down from the highest.
const CUT_AT: usize = 40;

static CHANNEL_MAP: [[u16; CHANNELS]; REGIONS * MAX_LINKS] = {
    let mut map = [[0; CHANNELS]; REGIONS * MAX_LINKS];
    let mut at = 0;
    while at < map.len() * CHANNELS {
        map[at / CHANNELS][at % CHANNELS] =
            PadPosition { row: (at % 151) as u8, pad: (at % 61) as u8 }.code();
        at += 1;
    }
    map
};

/// What became of an input's first page.
#[derive(Debug, PartialEq)]
pub struct Outcome {
    status: u8,
    digits: u32,
    /// The samples that its header promises and that gave no digit.
    missing: u32,
}

/// Panics if the decoder misbehaves on the two pages made from `bytes`.
pub fn input(bytes: &[u8]) -> Outcome {
    let mut pages = [[0; PAGE_BYTES]; 2];
    let (seam, start) = bytes.split_at(bytes.len().min(SEAM_BYTES));
    let (both, start) = (pages.as_flattened_mut(), &start[..start.len().min(PAGE_BYTES)]);
    both[PAGE_BYTES - SEAM_BYTES / 2..][..seam.len()].copy_from_slice(seam);
    both[..start.len()].copy_from_slice(start);
    let last_time_bin = !u32::from_le_bytes(std::array::from_fn(|at| pages[0][CUT_AT + at]));
    check_page(&pages, 1, last_time_bin);
    check_page(&pages, 0, last_time_bin)
}

fn check_page(pages: &[Page], page: usize, last_time_bin: u32) -> Outcome {
    let frame = || Frame { pages, first_orbit: 0, last_time_bin };
    // SAFETY: this is host code.
    let (item, block) = unsafe { (Item::at(page, pages.len()), Block::at(page, pages.len())) };
    let mut listing = Listing { records: &mut vec![Default::default(); PAGE_BYTES], len: 0 };
    let status =
        walk_page(block, &mut Default::default(), &frame(), &pages[page], &mut listing) as u8;
    let records = &listing.records[..listing.len];
    let digits = records.iter().map(|(_, digits)| digits).sum::<u32>();
    assert!((digits as usize) < PAGE_BYTES);
    let missing = sample_count(&pages[page]).checked_sub(digits).expect("no more than promised");

    let map = if needs_channel_map(&pages[page]) { &CHANNEL_MAP[..] } else { &[] };
    let (mut whole, mut batched) = (Columns::new(digits), Columns::new(digits));
    let decode_into = |columns: &mut Columns| {
        let (mut verdict, mut found) = (u8::MAX, u32::MAX);
        let all = columns.all();
        decode_page(block, &mut zero(), frame(), map, all, &mut verdict, (&mut found, &mut 0));
        assert_eq!((verdict, found), (status, digits));
    };
    decode_into(&mut whole);
    let mut promised = 0;
    promised_digits(item, frame(), &mut promised);
    assert!(promised >= digits && (promised as usize) < PAGE_BYTES);
    if promised > digits {
        decode_into(&mut Columns::new(promised));
        decode_into(&mut Columns::new(0));
    }
    // A GPU unpacks batches of records instead.
    let (frame, mut batch, mut end) = (frame(), zero::<Batch>(), 0);
    let unpacker = Unpacker::new(&frame, page, &pages[page], map);
    for records in records.chunks(RECORDS) {
        for (position, &(record, count)) in records.iter().enumerate() {
            batch.list(block, position..position + 1, |_| (record, end as u32));
            end += count as usize;
        }
        let unpack = match records[0].0.version as u8 {
            version::ROW_10 => Batch::unpack::<{ version::ROW_10 }>,
            version::ROW_12 => Batch::unpack::<{ version::ROW_12 }>,
            version::LINK => Batch::unpack::<{ version::LINK }>,
            _ => Batch::unpack::<{ version::DENSE }>,
        };
        unpack(&mut batch, block, unpacker, (records.len(), end), &mut batched.all());
    }
    assert!(whole == batched);
    for digit in 0..digits as usize {
        assert!(usize::from(whole.sector[digit]) < SECTORS);
        assert!(whole.pad[digit] < Row::at(whole.row[digit]).pads);
        assert!(whole.time[digit] <= last_time_bin.min(u32::MAX - 1));
        assert!((0.0..1024.0).contains(&whole.charge[digit]));
    }
    Outcome { status, digits, missing }
}

/// What shared memory starts as.
fn zero<T: Plain>() -> T {
    T::load(&vec![0; T::LAYOUT.size])
}

/// Each record of a page, with its number of digits.
#[derive(DeviceType)]
struct Listing<'a> {
    records: &'a mut [(Record, u32)],
    len: usize,
}

#[gpu_hd]
impl Sink for Listing<'_> {
    fn take<const VERSION: u8>(
        &mut self,
        count: usize,
        _: u32,
        record: impl Fn(usize) -> (Record, core::ops::Range<u32>) + Sync,
    ) {
        for (record, own) in (0..count).map(record) {
            self.records[self.len] = (record, own.end - own.start);
            self.len += 1;
        }
    }
}

fn sample_count(page: &Page) -> u32 {
    let half = |at: usize| page.get(at..at + 2).map_or(0, |it| u16::from_le_bytes([it[0], it[1]]));
    let is_dense = u32::from(page[raw_header::SOURCE] % 64) == raw_header::DENSE_TAG;
    let last = usize::from(half(raw_header::USED_SIZE)).saturating_sub(format_header::LONG_BYTES);
    half(if is_dense { last } else { raw_header::BYTES } + format_header::SAMPLE_COUNT).into()
}

#[derive(PartialEq)]
struct Columns {
    sector: Vec<u8>,
    row: Vec<u8>,
    pad: Vec<u8>,
    time: Vec<u32>,
    charge: Vec<f32>,
}

impl Columns {
    /// Holds values that no digit has, so that one left unwritten shows.
    fn new(digits: u32) -> Self {
        let len = digits as usize;
        let [sector, row, pad] = [(); 3].map(|()| vec![u8::MAX; len]);
        Self { sector, row, pad, time: vec![u32::MAX; len], charge: vec![f32::NAN; len] }
    }

    fn all(&mut self) -> Digits<'_> {
        Digits {
            sector: &mut self.sector,
            row: &mut self.row,
            pad: &mut self.pad,
            time: &mut self.time,
            charge: &mut self.charge,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Outcome, input};

    #[test]
    fn the_seeds_reach_every_format_a_continuation_and_the_time_cut() {
        let outcome = |seed| {
            input(&std::fs::read(format!("{}/seeds/{seed}", env!("CARGO_MANIFEST_DIR"))).unwrap())
        };
        let small = [("row10", 30), ("row12", 30), ("link", 15), ("dense", 15)];
        let full = [("row12-full", 3306), ("link-full", 2445), ("dense-full", 3679)];
        for (seed, digits) in small.into_iter().chain(full).chain([("dense-continued", 15)]) {
            assert_eq!(outcome(seed), Outcome { status: 0, digits, missing: 0 }, "{seed}");
        }
        assert_eq!(outcome("link-cut"), Outcome { status: 0, digits: 14, missing: 1 });
    }
}
