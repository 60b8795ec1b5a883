//! Version 4: a block for each time bin, with a short descriptor for each link and then the samples
//! of all. The last block of a page may go on in the next.

use super::format::{PAGE_BYTES, WORD_BYTES, format_header, raw_header};
use super::page::Continued;
use super::record::ChannelMask;
use super::walk::{Sink, Walk};
use super::{Frame, Status};
use isokern_core::prelude::*;

/// A block counts its links in four bits.
const MAX_BLOCK_LINKS: usize = 15;
const LINK_BITS: u32 = 0x1F;
const HAS_ALL_GROUPS: u32 = 0x20;
/// Groups of eight channels in a link.
const GROUPS: usize = 10;

/// A link descriptor: which groups of channels are present, and a mask for each of those.
#[derive(Clone, Copy, DeviceType)]
pub(super) struct Descriptor {
    link: u32,
    pub channels: ChannelMask,
    end: usize,
}

#[gpu_hd]
impl Descriptor {
    pub fn read(bytes: Continued<'_>, start: usize) -> Self {
        let head = bytes.byte(start);
        let (groups, mut at) = if head & HAS_ALL_GROUPS != 0 {
            ((1 << GROUPS) - 1, start + 1)
        } else {
            ((head >> 6) << 8 | bytes.byte(start + 1), start + 2)
        };
        let mut channels = ChannelMask { low: 0, high: 0 };
        for group in 0..GROUPS {
            let is_present = (groups >> group) & 1;
            let mask = bytes.byte(at) * is_present;
            at += is_present as usize;
            if group < 8 {
                channels.low |= (mask as u64) << (8 * group);
            } else {
                channels.high |= mask << (8 * (group - 8));
            }
        }
        Self { link: head & LINK_BITS, channels, end: at }
    }
}

/// What a block's walk remembers of a descriptor, until it knows that the block is sound.
#[derive(Clone, Copy, DeviceType)]
struct Link {
    number: u8,
    samples: u8,
    at: u16,
}

#[gpu_hd]
pub(super) fn walk_blocks<S: Sink>(walk: &mut Walk<'_>, frame: &Frame<'_>, sink: &mut S) -> Status {
    let flags = walk.bytes.byte(walk.header + format_header::FLAGS);
    let has_trigger = flags & format_header::HAS_TRIGGER != 0;
    let payload_end = walk.header - if has_trigger { WORD_BYTES } else { 0 };
    let bytes = frame.continued(walk.page, payload_end);
    let blocks = walk.field(format_header::UNIT_COUNT);
    let mut at = walk.field(format_header::DATA_START) as usize;
    if at < raw_header::BYTES || (blocks == 0 && walk.samples_left == 0 && at > walk.used_size) {
        return Status::Malformed;
    }

    let mut links = [Link { number: 0, samples: 0, at: 0 }; MAX_BLOCK_LINKS];
    for block in 0..blocks {
        let continues = flags & format_header::CONTINUES != 0 && block + 1 == blocks;
        if at >= payload_end || (continues && walk.used_size != PAGE_BYTES) {
            return Status::Overrun;
        }
        if continues && (walk.page + 1 == frame.pages.len() || !is_numbered_next(bytes)) {
            return Status::NoContinuation;
        }

        let head = bytes.half(at);
        let links = &mut links[..head as usize % 16];
        let (mut samples, mut links_exist) = (0, true);
        at += 2;
        for link in links.iter_mut() {
            let descriptor = Descriptor::read(bytes, at);
            let count = descriptor.channels.count();
            *link = Link { number: descriptor.link as u8, samples: count as u8, at: at as u16 };
            samples += count;
            links_exist &= walk.has_link(descriptor.link);
            at = descriptor.end;
        }
        let end = at + (3 * samples as usize).div_ceil(2);
        if !continues && at > payload_end {
            return Status::Overrun;
        }
        if samples > walk.samples_left {
            return Status::WrongSampleCount;
        }
        if !continues && end > payload_end {
            return Status::Overrun;
        }
        if !links_exist {
            return Status::Malformed;
        }

        let time = walk.time_bin(head / 16);
        let mut samples_at = 2 * at;
        for link in links.iter() {
            let source = walk.link_source(link.number as u32);
            let mut record = walk.record(time, source, link.at as usize, samples_at);
            record.cut = payload_end as u16;
            walk.accept(record, link.samples as u32, sink);
            samples_at += 3 * link.samples as usize;
        }
        at = end;
    }
    Status::Intact
}

#[gpu_hd]
fn is_numbered_next(bytes: Continued<'_>) -> bool {
    let number = bytes.first.half(raw_header::PAGE_NUMBER) as u16;
    bytes.next.half(raw_header::PAGE_NUMBER) as u16 == number.wrapping_add(1)
}
