//! Versions 1 and 2: a block for each time bin, a record for each of its rows, and in that, runs
//! of consecutive pads.

use super::Status;
use super::format::{PAGE_BYTES, format_header, version};
use super::page::{Bytes, ReadBytes};
use super::walk::{Sink, Walk};
use crate::tpc::geometry::{REGION_STARTS, Row};
use isokern_core::prelude::*;

/// The top bit of a row mask repeats the endpoint.
const ROW_BITS: u32 = 0x7FFF;
/// Few records have more runs, or more pads.
const USUAL_RUNS: usize = 8;
const USUAL_PADS: usize = 32;

/// A run's pads are a part of this.
const NUMBERS: [u8; 256 + USUAL_PADS] = {
    let (mut numbers, mut at) = ([0; 256 + USUAL_PADS], 0);
    while at < numbers.len() {
        numbers[at] = at as u8;
        at += 1;
    }
    numbers
};

#[gpu_hd]
pub(super) fn walk_blocks<const VERSION: u8, S: Sink>(walk: &mut Walk<'_>, sink: &mut S) -> Status {
    let bytes = walk.bytes;
    let (region_start, region_end) = (REGION_STARTS[walk.region], REGION_STARTS[walk.region + 1]);
    let middle = region_start + (region_end - region_start) / 2;
    let (first_row, end_row) =
        if walk.endpoint == 0 { (region_start, middle) } else { (middle, region_end) };
    let sample_bits = if VERSION == version::ROW_10 { 10 } else { 12 };
    let first_time = walk.time_bin(walk.field(format_header::START_CROSSING));

    let mut at = walk.header + format_header::SHORT_BYTES;
    for block in 0..bytes.byte(walk.header + format_header::SPAN) {
        let mask_at = at + at % 2;
        let mut rows = bytes.half(mask_at) & ROW_BITS;
        let row_count = rows.count_ones() as usize;
        at = mask_at + 2 * row_count.max(1);
        if at > walk.used_size {
            return Status::Overrun;
        }
        if rows >> (end_row - first_row) != 0 {
            return Status::Malformed;
        }
        for index in 0..row_count {
            let row = first_row + rows.trailing_zeros() as u8;
            rows &= rows - 1;
            let runs = bytes.byte(at) as usize;
            let samples_at = at + 1 + 2 * runs;
            let samples = bytes.byte(samples_at - 1);
            let end = samples_at + (samples as usize * sample_bits).div_ceil(8);
            if end > walk.used_size {
                return Status::Overrun;
            }
            let is_listed = index == 0 || bytes.half(mask_at + 2 * index) as usize == at;
            if !is_listed || !runs_fit(bytes, at + 1, runs, Row::at(row).pads) {
                return Status::Malformed;
            }
            if samples > walk.samples_left {
                return Status::WrongSampleCount;
            }
            let record = walk.record(first_time + block, row as usize, at + 1, 2 * samples_at);
            walk.accept::<VERSION, S>(record, samples, sink);
            at = end;
        }
    }
    Status::Intact
}

/// Whether there are runs, and each has samples and lies inside its row. A run is its first pad
/// and the number of samples up to its end.
#[gpu_hd]
fn runs_fit(bytes: Bytes<'_>, runs_at: usize, runs: usize, pads: u8) -> bool {
    // Each word has four runs in lanes of 16 bits, whose top bit survives a subtraction that
    // leaves no less than zero.
    const ONES: u64 = 0x0001_0001_0001_0001;
    const TOPS: u64 = 0x8000 * ONES;
    const BYTES: u64 = 0xFF * ONES;
    const LANE_NUMBERS: u64 = 0x0004_0003_0002_0001;
    let (mut faults, mut earlier_totals) = (0, 0);
    let mut check = |word: usize| {
        let pairs = bytes.padded_word(runs_at + 8 * word);
        let (first_pads, totals) = (pairs & BYTES, (pairs >> 8) & BYTES);
        let before = totals << 16 | earlier_totals >> 48;
        let has_samples = TOPS - ONES + totals - before;
        let is_inside = TOPS + pads as u64 * ONES + before - first_pads - totals;
        let exists = TOPS + runs as u64 * ONES - LANE_NUMBERS - 4 * word as u64 * ONES;
        faults |= exists & !(has_samples & is_inside);
        earlier_totals = totals;
    };
    // Few records have more runs than these, so a CPU predicts the loop.
    check(0);
    check(1);
    for word in 2..runs.div_ceil(4) {
        check(word);
    }
    runs > 0 && faults & TOPS == 0
}

/// Writes the `count` pads of the runs at `runs_at` to the start of `pads`, and anything to the rest.
#[gpu_hd]
pub(super) fn unpack_pads(bytes: Bytes<'_>, runs_at: usize, count: usize, pads: &mut [u8]) {
    let (mut at, mut start) = (runs_at, 0);
    let numbers = |first_pad: u8| &NUMBERS[first_pad as usize..][..USUAL_PADS];
    // Whatever lies past the last run lands past the last pad, so a CPU has no branch to mispredict.
    if count <= USUAL_PADS && pads.len() >= NUMBERS.len() && at + 2 * USUAL_RUNS <= PAGE_BYTES {
        let (runs, mut next) = (&bytes.page[at..at + 2 * USUAL_RUNS], 0u8);
        for run in 0..USUAL_RUNS {
            pads[next as usize..][..USUAL_PADS].copy_from_slice(numbers(runs[2 * run]));
            next = next.max(runs[2 * run + 1]);
        }
        (at, start) = (at + 2 * USUAL_RUNS, next as usize);
    }
    while start < count {
        let (first_pad, end) = (bytes.byte(at) as u8, bytes.byte(at + 1) as usize);
        if end <= start + USUAL_PADS && start + USUAL_PADS <= pads.len() {
            pads[start..][..USUAL_PADS].copy_from_slice(numbers(first_pad));
        } else {
            pads[start..end].copy_from_slice(&NUMBERS[first_pad as usize..][..end - start]);
        }
        (at, start) = (at + 2, end);
    }
}

/// The pad of one sample of the runs at `runs_at`.
#[gpu_hd]
pub(super) fn pad_of(bytes: Bytes<'_>, runs_at: usize, sample: usize) -> u8 {
    let (mut at, mut start) = (runs_at, 0);
    while bytes.byte(at + 1) as usize <= sample {
        (at, start) = (at + 2, bytes.byte(at + 1) as usize);
    }
    (bytes.byte(at) as usize + sample - start) as u8
}
