//! Versions 1 and 2: a block for each time bin, a record for each of its rows, and in that, runs
//! of consecutive pads.

use super::format::{format_header, version};
use super::page::{Bytes, Source};
use super::walk::{Sink, Walk};
use super::{Digits, PadPosition, Record, Status};
use crate::tpc::geometry::{REGION_STARTS, Row};
use isokern_core::prelude::*;

/// The top bit of a row mask repeats the endpoint.
const ROW_BITS: u32 = 0x7FFF;

#[gpu_hd]
pub(super) fn walk_blocks<S: Sink>(walk: &mut Walk<'_>, sink: &mut S) -> Status {
    let bytes = walk.bytes;
    let (region_start, region_end) = (REGION_STARTS[walk.region], REGION_STARTS[walk.region + 1]);
    let middle = region_start + (region_end - region_start) / 2;
    let (first_row, end_row) =
        if walk.endpoint == 0 { (region_start, middle) } else { (middle, region_end) };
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
            let end = samples_at + (samples as usize * sample_bits(walk.version)).div_ceil(8);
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
            walk.accept(record, samples, sink);
            at = end;
        }
    }
    Status::Intact
}

/// Whether there are runs, and each has samples and lies inside its row. A run is its first pad
/// and the number of samples up to its end.
#[gpu_hd]
fn runs_fit(bytes: Bytes<'_>, runs_at: usize, runs: usize, pads: u8) -> bool {
    let mut fit = runs > 0;
    let mut before = 0;
    for run in 0..runs {
        let pair = bytes.half(runs_at + 2 * run);
        let (first_pad, total) = (pair % 256, pair / 256);
        fit &= (total > before) & (first_pad + total <= before + pads as u32);
        before = total;
    }
    fit
}

#[gpu_hd]
fn sample_bits(page_version: u8) -> usize {
    if page_version == version::ROW_10 { 10 } else { 12 }
}

#[gpu_hd]
pub(super) fn unpack(bytes: Bytes<'_>, record: Record, digits: &mut Digits<'_>) {
    let bits = sample_bits(record.version as u8);
    let unit = if bits == 10 { 1.0 } else { 0.25 };
    let mut bit = 4 * record.samples_at as usize;
    // Runs are a few pads long, so a loop for each would mispredict its end.
    let mut next_run_at = record.pads_at as usize;
    let mut next_run = bytes.half(next_run_at);
    let (mut run_end, mut pad) = (0, 0);
    for index in 0..digits.len() {
        let starts_run = index as u32 == run_end;
        let taken = (starts_run as u32).wrapping_neg();
        pad = (next_run % 256) & taken | (pad + 1) & !taken;
        run_end = (next_run / 256) & taken | run_end & !taken;
        next_run_at += 2 * starts_run as usize;
        next_run = bytes.half(next_run_at);

        let sample = (bytes.half(bit / 8) >> (bit % 8)) & ((1 << bits) - 1);
        bit += bits;
        let position = PadPosition { row: record.source as u8, pad: pad as u8 };
        digits.write(index, record, position, sample as f32 * unit);
    }
}
