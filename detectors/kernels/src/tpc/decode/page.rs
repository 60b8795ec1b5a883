use super::format::{PAGE_BYTES, format_header, raw_header, version};
use isokern_core::prelude::*;

/// One raw page.
pub type Page = [u8; PAGE_BYTES];

/// What is wrong with a page. As a number it is the pipeline's `page_status`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, DeviceType)]
#[repr(u8)]
#[non_exhaustive]
pub enum Status {
    /// Nothing.
    Intact,
    /// The page in which its last block goes on is missing.
    NoContinuation,
    /// Its sample count disagrees with its data.
    WrongSampleCount,
    /// Its data run past their end.
    Overrun,
    /// Its signature is wrong.
    WrongSignature,
    /// Something else.
    Malformed,
}

/// The pages of one time frame.
#[derive(DeviceType, Arguments)]
pub struct Frame<'a> {
    /// In any order, except that a continuation directly follows its page.
    pub pages: &'a [Page],
    /// The orbit in which time bin 0 starts.
    pub first_orbit: u32,
    /// Later samples are dropped.
    pub last_time_bin: u32,
}

/// Little-endian numbers at any offset. A read that would leave the page gives others of its
/// bytes instead, so that none needs a check, however damaged the page.
#[gpu_hd]
pub(super) trait ReadBytes: Copy {
    fn byte(self, at: usize) -> u32;

    /// `count` bytes, at most 8.
    fn number(self, at: usize, count: usize) -> u64;

    fn half(self, at: usize) -> u32 {
        self.number(at, 2) as u32
    }
}

/// One page.
#[derive(Clone, Copy, DeviceType)]
pub(crate) struct Bytes<'a> {
    pub page: &'a Page,
}

#[gpu_hd]
impl ReadBytes for Bytes<'_> {
    fn byte(self, at: usize) -> u32 {
        self.page[at % PAGE_BYTES] as u32
    }

    fn number(self, at: usize, count: usize) -> u64 {
        let at = at.min(PAGE_BYTES - count);
        let mut number = 0;
        for place in 0..count {
            number |= (self.page[at + place] as u64) << (8 * place);
        }
        number
    }
}

#[gpu_hd]
impl Bytes<'_> {
    /// Eight bytes, which are right as far as they lie in the page.
    pub fn padded_word(self, at: usize) -> u64 {
        self.number(at, 8).wrapping_shr(8 * at.saturating_sub(PAGE_BYTES - 8) as u32)
    }

    pub fn used_size(self) -> usize {
        self.half(raw_header::USED_SIZE) as usize
    }

    pub fn is_dense(self) -> bool {
        self.half(raw_header::SOURCE) % (1 << raw_header::ENDPOINT_BIT) == raw_header::DENSE_TAG
    }
}

/// A page whose bytes from `cut` on lie in the payload of the next.
#[derive(Clone, Copy, DeviceType)]
pub(super) struct Continued<'a> {
    pub first: Bytes<'a>,
    pub next: Bytes<'a>,
    pub cut: usize,
}

#[gpu_hd]
impl ReadBytes for Continued<'_> {
    fn byte(self, at: usize) -> u32 {
        if at < self.cut {
            self.first.byte(at)
        } else {
            self.next.byte(at - self.cut + raw_header::BYTES)
        }
    }

    fn number(self, at: usize, count: usize) -> u64 {
        let mut number = 0;
        for place in 0..count {
            number |= (self.byte(at + place) as u64) << (8 * place);
        }
        number
    }
}

#[gpu_hd]
impl Frame<'_> {
    /// `first` has the bytes of that page, wherever they have been copied to.
    pub(super) fn cut_at<'a>(&'a self, page: usize, first: Bytes<'a>, cut: usize) -> Continued<'a> {
        let next = Bytes { page: &self.pages[(page + 1).min(self.pages.len() - 1)] };
        Continued { first, next, cut }
    }
}

/// Whether a page claims to hold data by link and channel, rather than by row and pad.
#[gpu_hd]
pub fn needs_channel_map(page: &Page) -> bool {
    let bytes = Bytes { page };
    let is_link_based = page[raw_header::BYTES + format_header::VERSION] == version::LINK;
    bytes.used_size() > raw_header::BYTES && (bytes.is_dense() || is_link_based)
}
