//! Decodes whole pages in one walk over each.

use super::format::CHANNELS;
use super::unpack::Unpacker;
use super::walk::{Sink, open, walk_page};
use super::{Digits, Frame, PadPosition, Record};
use isokern_core::prelude::*;

/// The digits that one page's header promises. An intact page gives just so many unless time is
/// cut, and no page gives more.
#[kernel]
pub fn promised_digits(page: Item, frame: Frame<'_>, digits: &mut u32) {
    *digits = match open(&frame, page.index()) {
        Ok(walk) => walk.promised_digits(),
        Err(_) => 0,
    };
}

/// Checks one page, and counts its digits twice: once to keep, and once to be added up. If `digits`
/// has room for just so many, it gets them. Otherwise it may get anything.
///
/// `channel_map` has the pad of each channel, by region and link, with
/// [`MAX_LINKS`](super::format::MAX_LINKS) places for each region.
// SAFETY: each thread writes only its own records' digits, and only the first writes the rest.
#[kernel(block_size = 32, unsafe(threads))]
pub fn decode_page(
    thread: Thread,
    frame: Frame<'_>,
    channel_map: &[[PadPosition; CHANNELS]],
    digits: Digits<'_>,
    status: &mut u8,
    counts: (&mut u32, &mut u32),
) {
    let page = thread.block_index();
    let unpacker = Unpacker::new(&frame, page, channel_map);
    let own = Share { record: Record::default(), start: 0, end: 0 };
    let room = digits.len();
    let mut dealer = Dealer { thread, unpacker, digits, room, found: 0, dealt: 0, own };
    let verdict = walk_page(&frame, page, &mut dealer);
    if thread.index() == 0 {
        *status = verdict as u8;
        (*counts.0, *counts.1) = (dealer.found as u32, dealer.found as u32);
    }
}

/// All threads walk the page in step, which costs a warp no more than one of them would. Each takes
/// a record in turn, and when all have one, they unpack them side by side.
#[derive(DeviceType)]
struct Dealer<'a> {
    thread: Thread,
    unpacker: Unpacker<'a>,
    digits: Digits<'a>,
    room: usize,
    /// The digits of all records so far.
    found: usize,
    /// The threads that hold a record.
    dealt: usize,
    own: Share,
}

#[derive(Clone, Copy, DeviceType)]
struct Share {
    record: Record,
    start: usize,
    end: usize,
}

#[gpu_d]
impl Sink for Dealer<'_> {
    fn take<const VERSION: u8>(&mut self, record: Record, digits: u32) {
        let (thread, start) = (self.thread, self.found);
        self.found += digits as usize;
        if self.found > self.room {
            return;
        }
        if self.dealt == thread.index() {
            self.own = Share { record, start, end: self.found };
        }
        self.dealt += 1;
        if self.dealt < thread.count() && self.found < self.room {
            return;
        }
        if thread.index() < self.dealt {
            let Share { record, start, end } = self.own;
            // A lone thread may spill over into the places of later records.
            let limit = if thread.count() == 1 { self.room } else { end };
            self.unpacker.unpack::<VERSION>(
                record,
                end - start,
                &mut self.digits.part(start..limit),
            );
        }
        self.dealt = 0;
    }
}
