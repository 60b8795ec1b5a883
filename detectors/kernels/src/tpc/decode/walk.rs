//! The walk over a page, as far as all formats share it.

use super::format::{
    CRUS, LINKS, MAX_LINKS, MAX_ORBITS, ORBIT_CROSSINGS, PAGE_BYTES, TIME_BIN_CROSSINGS,
    format_header, raw_header, version,
};
use super::page::{Bytes, ReadBytes};
use super::{Frame, Links, Page, Record, Status, dense, link_based, row_based};
use crate::tpc::geometry::REGIONS;
use core::ops::Range;
use isokern_core::prelude::*;

/// Takes the records of a page that have digits to give, in order.
#[gpu_hd]
pub(crate) trait Sink {
    /// Takes `count` records with `digits` in all, which are not 0. `record` gives each, with its own
    /// among those digits. `VERSION` is the page's.
    fn take<const VERSION: u8>(
        &mut self,
        count: usize,
        digits: u32,
        record: impl Fn(usize) -> (Record, Range<u32>) + Sync,
    );
}

/// A walk over a page whose headers are sound.
#[derive(Clone, Copy, DeviceType)]
pub(super) struct Walk<'a> {
    pub bytes: Bytes<'a>,
    pub page: usize,
    pub used_size: usize,
    /// The offset of the format header.
    pub header: usize,
    pub version: u8,
    pub region: usize,
    pub endpoint: u32,
    /// What is left of the page's sample count.
    pub samples_left: u32,
    sector: u16,
    orbits: u32,
    last_time_bin: u32,
}

#[gpu_hd]
impl Walk<'_> {
    /// A two-byte field of the format header.
    pub fn field(&self, offset: usize) -> u32 {
        self.bytes.half(self.header + offset)
    }

    pub fn time_bin(&self, crossing: u32) -> u32 {
        (self.orbits.min(MAX_ORBITS) * ORBIT_CROSSINGS + crossing) / TIME_BIN_CROSSINGS
    }

    pub fn has_link(&self, link: u32) -> bool {
        link < LINKS[self.region] as u32
    }

    /// Numbers a link among those of all regions.
    pub fn link_source(&self, link: u32) -> usize {
        self.region * MAX_LINKS + link as usize
    }

    /// A record that lies wholly in this page.
    pub fn record(&self, time: u32, source: usize, pads_at: usize, samples_at: usize) -> Record {
        Record {
            time,
            pads_at: pads_at as u16,
            samples_at: samples_at as u16,
            cut: PAGE_BYTES as u16,
            source: source as u16,
            sector: self.sector,
            version: self.version as u16,
        }
    }

    /// Counts a record's samples, of which enough are left, and passes it on unless they are
    /// dropped.
    pub fn accept<const VERSION: u8, S: Sink>(
        &mut self,
        record: Record,
        samples: u32,
        sink: &mut S,
    ) {
        if self.keeps(samples, record.time) {
            sink.take::<VERSION>(1, samples, |_| (record, 0..samples));
        }
    }

    /// Counts samples, of which enough are left, and tells whether they give digits.
    pub fn keeps(&mut self, samples: u32, time: u32) -> bool {
        self.samples_left -= samples;
        samples > 0 && self.orbits < MAX_ORBITS && time <= self.last_time_bin
    }

    /// The digits that the page gives if it is intact and no time is cut, and otherwise more.
    pub fn promised_digits(&self) -> u32 {
        // No page gives as many digits as it has bytes.
        if self.orbits < MAX_ORBITS { self.samples_left.min(PAGE_BYTES as u32 - 1) } else { 0 }
    }
}

/// Reads the headers of a page. If it has no records to look for, it gives the page's status.
#[gpu_hd]
pub(super) fn open<'a>(frame: &Frame<'_>, page: usize, own: &'a Page) -> Result<Walk<'a>, Status> {
    let bytes = Bytes { page: own };
    let used_size = bytes.used_size();
    if used_size == raw_header::BYTES {
        return Err(Status::Intact);
    }
    let is_dense = bytes.is_dense();
    let is_link_based = !is_dense && bytes.byte(raw_header::BYTES) == version::LINK as u32;
    let is_signed = is_dense || is_link_based;
    let header_size =
        if is_signed { format_header::LONG_BYTES } else { format_header::SHORT_BYTES };
    if used_size < raw_header::BYTES + header_size || used_size > PAGE_BYTES {
        return Err(Status::Malformed);
    }
    let header = if is_dense { used_size - header_size } else { raw_header::BYTES };
    if is_signed && bytes.byte(header + format_header::SIGNATURE) != format_header::SIGNED {
        return Err(Status::WrongSignature);
    }
    let source = bytes.half(raw_header::SOURCE);
    let cru = (source >> (raw_header::ENDPOINT_BIT + 1)) as usize;
    if cru >= CRUS || cru != bytes.half(header + format_header::CRU) as usize {
        return Err(Status::Malformed);
    }
    let page_version = bytes.byte(header + format_header::VERSION) as u8;
    if is_dense != (page_version == version::DENSE) {
        return Err(Status::Malformed);
    }
    Ok(Walk {
        bytes,
        page,
        used_size,
        header,
        version: page_version,
        region: cru % REGIONS,
        endpoint: (source >> raw_header::ENDPOINT_BIT) & 1,
        samples_left: bytes.half(header + format_header::SAMPLE_COUNT),
        sector: (cru / REGIONS) as u16,
        orbits: (bytes.number(raw_header::ORBIT, 4) as u32).wrapping_sub(frame.first_orbit),
        last_time_bin: frame.last_time_bin,
    })
}

/// Passes on the records of the block's page, whose bytes are `own`, up to its first fault.
#[gpu_d]
pub(crate) fn walk_page<S: Sink>(
    block: Block,
    links: &mut Links,
    frame: &Frame<'_>,
    own: &Page,
    sink: &mut S,
) -> Status {
    let mut walk = match open(frame, block.index(), own) {
        Ok(walk) => walk,
        Err(status) => return status,
    };
    let status = match walk.version {
        version::ROW_10 => row_based::walk_blocks::<{ version::ROW_10 }, S>(&mut walk, sink),
        version::ROW_12 => row_based::walk_blocks::<{ version::ROW_12 }, S>(&mut walk, sink),
        version::LINK => link_based::walk_records(&mut walk, sink),
        version::DENSE => dense::walk_blocks(block, links, &mut walk, frame, sink),
        _ => Status::Malformed,
    };
    if matches!(status, Status::Intact) && walk.samples_left > 0 {
        Status::WrongSampleCount
    } else {
        status
    }
}
