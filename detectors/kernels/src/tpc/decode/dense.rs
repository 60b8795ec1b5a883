//! Version 4: a block for each time bin, with a short descriptor for each link and then the samples
//! of all. The last block of a page may go on in the next.

use super::format::{PAGE_BYTES, WORD_BYTES, format_header, raw_header, version};
use super::page::{Continued, ReadBytes};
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
    groups: u32,
    /// The masks, without gaps for the absent groups.
    packed: ChannelMask,
    end: usize,
}

#[gpu_hd]
impl Descriptor {
    pub fn read<B: ReadBytes>(bytes: B, start: usize) -> Self {
        let head = bytes.half(start);
        let has_all = head & HAS_ALL_GROUPS != 0;
        let groups = if has_all { (1 << GROUPS) - 1 } else { (head & 0xC0) << 2 | head >> 8 };
        let masks_at = start + 2 - has_all as usize;
        let bits = 8 * groups.count_ones();
        let packed = ChannelMask {
            low: bytes.number(masks_at, 8) & if bits < 64 { (1 << bits) - 1 } else { u64::MAX },
            high: bytes.half(masks_at + 8) & ((1 << bits.saturating_sub(64)) - 1),
        };
        Self { link: head & LINK_BITS, groups, packed, end: masks_at + bits as usize / 8 }
    }

    pub fn channels(self) -> ChannelMask {
        let (mut low, mut taken) = (0, 0);
        for group in 0..8 {
            let is_present = (self.groups >> group) & 1;
            low |= (((self.packed.low >> taken) & 0xFF) * is_present as u64) << (8 * group);
            taken += 8 * is_present;
        }
        let rest = self.packed.low.checked_shr(taken).unwrap_or(0)
            | (self.packed.high as u64).checked_shl(64 - taken).unwrap_or(0);
        let lacks_ninth = !(self.groups >> 8) & 1;
        ChannelMask { low, high: (rest as u32) << (8 * lacks_ninth) }
    }
}

/// What a block's walk remembers of a descriptor, until it knows that the block is sound.
#[derive(Clone, Copy, DeviceType)]
struct Link {
    number: u8,
    samples: u8,
    at: u16,
}

#[derive(Clone, Copy, DeviceType)]
struct SoundBlock {
    time: u32,
    link_count: usize,
    /// In half bytes.
    samples_at: usize,
}

#[gpu_hd]
pub(super) fn walk_blocks<S: Sink>(walk: &mut Walk<'_>, frame: &Frame<'_>, sink: &mut S) -> Status {
    let flags = walk.bytes.byte(walk.header + format_header::FLAGS);
    let has_trigger = flags & format_header::HAS_TRIGGER != 0;
    let payload_end = walk.header - if has_trigger { WORD_BYTES } else { 0 };
    let bytes = frame.cut_at(walk.page, payload_end);
    let blocks = walk.field(format_header::UNIT_COUNT);
    let mut at = walk.field(format_header::DATA_START) as usize;
    if at < raw_header::BYTES || (blocks == 0 && walk.samples_left == 0 && at > walk.used_size) {
        return Status::Malformed;
    }

    for block in 0..blocks {
        let continues = flags & format_header::CONTINUES != 0 && block + 1 == blocks;
        if at >= payload_end || (continues && walk.used_size != PAGE_BYTES) {
            return Status::Overrun;
        }
        if continues && (walk.page + 1 == frame.pages.len() || !is_numbered_next(bytes)) {
            return Status::NoContinuation;
        }
        let mut links = [Link { number: 0, samples: 0, at: 0 }; MAX_BLOCK_LINKS];
        let (block, cut) = if continues {
            (check_block(walk, bytes, &mut at, 2 * PAGE_BYTES, &mut links), payload_end)
        } else {
            (check_block(walk, bytes.first, &mut at, payload_end, &mut links), PAGE_BYTES)
        };
        let SoundBlock { time, link_count, mut samples_at } = match block {
            Ok(block) => block,
            Err(status) => return status,
        };
        for link in links[..link_count].iter() {
            let source = walk.link_source(link.number as u32);
            let mut record = walk.record(time, source, link.at as usize, samples_at);
            record.cut = cut as u16;
            walk.accept::<{ version::DENSE }, S>(record, link.samples as u32, sink);
            samples_at += 3 * link.samples as usize;
        }
    }
    Status::Intact
}

/// Moves `at` past one block, which must end by `limit`, and lists its links.
#[gpu_hd]
fn check_block<B: ReadBytes>(
    walk: &Walk<'_>,
    bytes: B,
    at: &mut usize,
    limit: usize,
    links: &mut [Link; MAX_BLOCK_LINKS],
) -> Result<SoundBlock, Status> {
    let head = bytes.half(*at);
    *at += 2;
    let link_count = head as usize % 16;
    let (mut samples, mut links_exist) = (0, true);
    for link in links[..link_count].iter_mut() {
        let descriptor = Descriptor::read(bytes, *at);
        let count = descriptor.packed.count();
        *link = Link { number: descriptor.link as u8, samples: count as u8, at: *at as u16 };
        samples += count;
        links_exist &= walk.has_link(descriptor.link);
        *at = descriptor.end;
    }
    let samples_at = 2 * *at;
    if *at > limit {
        return Err(Status::Overrun);
    }
    if samples > walk.samples_left {
        return Err(Status::WrongSampleCount);
    }
    *at += (3 * samples as usize).div_ceil(2);
    if *at > limit {
        return Err(Status::Overrun);
    }
    if !links_exist {
        return Err(Status::Malformed);
    }
    Ok(SoundBlock { time: walk.time_bin(head / 16), link_count, samples_at })
}

#[gpu_hd]
fn is_numbered_next(bytes: Continued<'_>) -> bool {
    let number = bytes.first.half(raw_header::PAGE_NUMBER) as u16;
    bytes.next.half(raw_header::PAGE_NUMBER) as u16 == number.wrapping_add(1)
}
