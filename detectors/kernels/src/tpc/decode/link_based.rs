//! Version 3: a record for each link and time bin, which opens with a mask of its channels.

use super::Status;
use super::format::{WORD_BYTES, format_header, version};
use super::page::{Bytes, ReadBytes};
use super::record::ChannelMask;
use super::walk::{Sink, Walk};
use isokern_core::prelude::*;

/// In a record's first word: 12 bits of bunch crossing, and 4 that count the words that follow.
const CROSSING_AND_WORDS: usize = 10;
const LINK: usize = 13;
const WORD_SAMPLES: u32 = 10;

#[gpu_hd]
pub(super) fn walk_records<S: Sink>(walk: &mut Walk<'_>, sink: &mut S) -> Status {
    let bytes = walk.bytes;
    let start_crossing = walk.field(format_header::START_CROSSING);
    let skipped = walk.field(format_header::DATA_START) as usize;
    let mut at = walk.header + format_header::LONG_BYTES + WORD_BYTES * skipped;
    for _ in 0..walk.field(format_header::UNIT_COUNT) {
        let crossing_and_words = bytes.half(at + CROSSING_AND_WORDS);
        let (crossing, words) = (crossing_and_words & 0xFFF, crossing_and_words >> 12);
        let end = at + WORD_BYTES * (1 + words as usize);
        if end > walk.used_size {
            return Status::Overrun;
        }
        let (link, samples) = (bytes.byte(at + LINK), channels(bytes, at).count());
        if !walk.has_link(link) || samples > words * WORD_SAMPLES {
            return Status::Malformed;
        }
        if samples > walk.samples_left {
            return Status::WrongSampleCount;
        }
        let time = walk.time_bin(start_crossing + crossing);
        let record = walk.record(time, walk.link_source(link), at, 2 * (at + WORD_BYTES));
        walk.accept::<{ version::LINK }, S>(record, samples, sink);
        at = end;
    }
    if at > walk.used_size { Status::Overrun } else { Status::Intact }
}

#[gpu_hd]
pub(super) fn channels(bytes: Bytes<'_>, at: usize) -> ChannelMask {
    ChannelMask { low: bytes.number(at, 8), high: bytes.half(at + 8) }
}
