//! Version 4: a block for each time bin, with a short descriptor for each link and then the samples
//! of all. The last block of a page may go on in the next.

use super::format::{PAGE_BYTES, WORD_BYTES, format_header, raw_header, version};
use super::page::{Continued, ReadBytes};
use super::record::ChannelMask;
use super::walk::{Sink, Walk};
use super::{Frame, Record, Status};
use core::ops::Range;
use isokern_core::{bits, prelude::*};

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
}

#[gpu_hd]
impl Descriptor {
    /// The groups of the one at `start`, and where its masks lie.
    fn masks<B: ReadBytes>(bytes: B, start: usize) -> (u32, Range<usize>) {
        let head = bytes.half(start);
        let has_all = head & HAS_ALL_GROUPS != 0;
        let groups = if has_all { (1 << GROUPS) - 1 } else { (head & 0xC0) << 2 | head >> 8 };
        let masks_at = start + 2 - has_all as usize;
        (groups, masks_at..masks_at + groups.count_ones() as usize)
    }

    pub fn read<B: ReadBytes>(bytes: B, start: usize) -> Self {
        let (groups, masks) = Self::masks(bytes, start);
        let bits = 8 * groups.count_ones();
        let packed = ChannelMask {
            low: bytes.number(masks.start, 8) & if bits < 64 { (1 << bits) - 1 } else { u64::MAX },
            high: bytes.half(masks.start + 8) & ((1 << bits.saturating_sub(64)) - 1),
        };
        Self { link: bytes.half(start) & LINK_BITS, groups, packed }
    }

    pub fn channels(self) -> ChannelMask {
        let low = bits::spread_bytes(self.packed.low, self.groups as u8);
        let taken = 8 * (self.groups as u8).count_ones();
        let rest = self.packed.low.checked_shr(taken).unwrap_or(0)
            | (self.packed.high as u64).checked_shl(64 - taken).unwrap_or(0);
        let lacks_ninth = !(self.groups >> 8) & 1;
        ChannelMask { low, high: (rest as u32) << (8 * lacks_ninth) }
    }
}

/// What a block's walk remembers of its descriptors, until it knows that the block is sound.
#[derive(Clone, Copy, Default, DeviceType)]
pub(crate) struct Links {
    at: [u16; MAX_BLOCK_LINKS],
    numbers: [u8; MAX_BLOCK_LINKS],
    /// The first sample of each, and then the number of samples.
    starts: [u32; MAX_BLOCK_LINKS + 1],
}

#[derive(Clone, Copy, DeviceType)]
struct SoundBlock {
    time: u32,
    link_count: usize,
    samples: u32,
    /// In half bytes.
    samples_at: usize,
}

#[gpu_d]
pub(super) fn walk_blocks<S: Sink>(
    lanes: Block,
    links: &mut Links,
    walk: &mut Walk<'_>,
    frame: &Frame<'_>,
    sink: &mut S,
) -> Status {
    let flags = walk.bytes.byte(walk.header + format_header::FLAGS);
    let has_trigger = flags & format_header::HAS_TRIGGER != 0;
    let payload_end = walk.header - if has_trigger { WORD_BYTES } else { 0 };
    let bytes = frame.cut_at(walk.page, walk.bytes, payload_end);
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
        let (block, cut) = if continues {
            (check_block(lanes, walk, bytes, &mut at, 2 * PAGE_BYTES, links), payload_end)
        } else {
            (check_block(lanes, walk, bytes.first, &mut at, payload_end, links), PAGE_BYTES)
        };
        let SoundBlock { time, link_count, samples, samples_at } = match block {
            Ok(block) => block,
            Err(status) => return status,
        };
        if walk.keeps(samples, time) {
            sink.take::<{ version::DENSE }>(link_count, samples, |link| {
                let (at, own) =
                    (links.at[link] as usize, links.starts[link]..links.starts[link + 1]);
                let source = walk.link_source(links.numbers[link] as u32);
                let record = walk.record(time, source, at, samples_at + 3 * own.start as usize);
                (Record { cut: cut as u16, ..record }, own)
            });
        }
    }
    Status::Intact
}

/// Moves `at` past one block, which must end by `limit`, and lists its links.
#[gpu_d]
fn check_block<B: ReadBytes + Sync>(
    lanes: Block,
    walk: &Walk<'_>,
    bytes: B,
    at: &mut usize,
    limit: usize,
    links: &mut Links,
) -> Result<SoundBlock, Status> {
    /// More than the samples of any block.
    const NO_SUCH_LINK: u32 = 1 << 16;
    let head = bytes.half(*at);
    *at += 2;
    let link_count = head as usize % 16;
    let describe = |place: usize| {
        let descriptor = Descriptor::read(bytes, place);
        let fault = if walk.has_link(descriptor.link) { 0 } else { NO_SUCH_LINK };
        (place as u16, descriptor.link as u8, descriptor.packed.count() + fault)
    };
    // Each descriptor starts where the last one ends. One thread reads each on the way, and many note
    // only the lengths, four bits for each, to read them side by side.
    // SAFETY: both ways list the same.
    let is_alone = unsafe { lanes.is_single_thread() };
    let Links { at: places, numbers, starts } = links;
    let (first, mut lengths) = (*at, 0u64);
    for link in 0..link_count {
        if is_alone {
            (places[link], numbers[link], starts[link]) = describe(*at);
        }
        let end = Descriptor::masks(bytes, *at).1.end;
        (lengths, *at) = (lengths << 4 | (end - *at) as u64, end);
    }
    if !is_alone {
        let found =
            (&mut places[..link_count], &mut numbers[..link_count], &mut starts[..link_count]);
        lanes.for_each_mut(found, |link, (place, number, samples)| {
            (*place, *number, *samples) =
                describe(first + sum_of_nibbles(lengths >> (4 * (link_count - link))));
        });
    }
    let total = lanes.exclusive_sum(&mut starts[..link_count]);
    starts[link_count] = total;
    let (samples, links_exist) = (total % NO_SUCH_LINK, total < NO_SUCH_LINK);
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
    Ok(SoundBlock { time: walk.time_bin(head / 16), link_count, samples, samples_at })
}

/// Their sum must fit in a byte.
#[gpu_hd]
fn sum_of_nibbles(nibbles: u64) -> usize {
    const LOW: u64 = 0x0F0F_0F0F_0F0F_0F0F;
    (((nibbles & LOW) + (nibbles >> 4 & LOW)).wrapping_mul(0x0101_0101_0101_0101) >> 56) as usize
}

#[gpu_hd]
fn is_numbered_next(bytes: Continued<'_>) -> bool {
    let number = bytes.first.half(raw_header::PAGE_NUMBER) as u16;
    bytes.next.half(raw_header::PAGE_NUMBER) as u16 == number.wrapping_add(1)
}
