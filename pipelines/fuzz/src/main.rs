//! Calls the decoder's kernels as the plain Rust functions that they are. They have no unsafe
//! code, so a read or write outside a buffer is a panic, and so is an overflow.

#![no_main]

use isokern_core::{Item, Unit};
use isokern_hep::tpc::decode::format::{CHANNELS, MAX_LINKS, PAGE_BYTES};
use isokern_hep::tpc::decode::{Digits, Frame, PadPosition, Page, Record};
use isokern_hep::tpc::decode::{decode, list_records, needs_channel_map, survey};
use isokern_hep::tpc::geometry::{REGIONS, Row, SECTORS};

/// The first bytes of an input lie on either side of the seam between two pages, where a dense
/// block continues. The rest fill the first page from its start.
const SEAM_BYTES: usize = 256;

static CHANNEL_MAP: [[PadPosition; CHANNELS]; REGIONS * MAX_LINKS] =
    [[PadPosition { row: 0, pad: 0 }; CHANNELS]; REGIONS * MAX_LINKS];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut pages = [[0; PAGE_BYTES]; 2];
    let (seam, start) = input.split_at(input.len().min(SEAM_BYTES));
    let bytes = pages.as_flattened_mut();
    bytes[PAGE_BYTES - SEAM_BYTES / 2..][..seam.len()].copy_from_slice(seam);
    bytes.iter_mut().zip(start).for_each(|(byte, given)| *byte = *given);
    (0..pages.len()).for_each(|page| check(&pages, page));
});

fn check(pages: &[Page], page: usize) {
    let frame = || Frame { pages, first_orbit: 0, last_time_bin: 400_000_000 };
    let item = Item::at(page, pages.len());
    let (mut status, mut records, mut digits) = (0, 0, 0);
    survey(item, frame(), &mut status, &mut records, &mut digits, &mut 0);
    assert!((digits as usize) < PAGE_BYTES);

    let mut records = vec![Record::default(); records as usize];
    let mut offsets = vec![digits; records.len() + 1];
    let listed = records.len();
    list_records(item, frame(), &0, &mut records, &mut offsets[..listed]);

    let channel_map = if needs_channel_map(&pages[page]) { &CHANNEL_MAP[..] } else { &[] };
    for (record, ends) in records.iter().zip(offsets.windows(2)) {
        let len = (ends[1] - ends[0]) as usize;
        let [mut sector, mut row, mut pad] = [[u8::MAX; 256]; 3];
        let (sector, row, pad) = (&mut sector[..len], &mut row[..len], &mut pad[..len]);
        let (time, charge) = (&mut [0; 256][..len], &mut [f32::NAN; 256][..len]);
        decode(item, record, frame(), channel_map, Digits { sector, row, pad, time, charge });
        for digit in 0..len {
            assert!(usize::from(sector[digit]) < SECTORS && pad[digit] < Row::at(row[digit]).pads);
            assert!((0.0..1024.0).contains(&charge[digit]));
        }
    }
}
