//! Sizes, offsets and codes of the page formats. Integers are little-endian.

use crate::tpc::geometry::{REGIONS, SECTORS};

/// The size of every page.
pub const PAGE_BYTES: usize = 8192;
/// The size of the words that trigger data and link records are made of.
pub const WORD_BYTES: usize = 16;
/// Readout units: one for each sector and region.
pub const CRUS: usize = SECTORS * REGIONS;
/// The links of each region: one to each of its front-end cards.
pub const LINKS: [u8; REGIONS] = [15, 15, 18, 18, 18, 18, 20, 20, 20, 20];
/// The most links that a region has.
pub const MAX_LINKS: usize = 20;
/// The channels of a link.
pub const CHANNELS: usize = 80;
/// Bunch crossings in an orbit.
pub const ORBIT_CROSSINGS: u32 = 3564;
/// Bunch crossings in a time bin.
pub const TIME_BIN_CROSSINGS: u32 = 8;
/// Later orbits lie outside the time frame.
pub const MAX_ORBITS: u32 = 1 << 20;

/// The header that every page starts with.
pub mod raw_header {
    /// Its size.
    pub const BYTES: usize = 64;
    /// Two bytes: the stream tag, the endpoint and the readout unit.
    pub const SOURCE: usize = 2;
    /// The bit of the source that holds the endpoint. The stream tag lies below it.
    pub const ENDPOINT_BIT: u32 = 6;
    /// Two bytes: how much of the page is used.
    pub const USED_SIZE: usize = 10;
    /// Four bytes.
    pub const ORBIT: usize = 20;
    /// Two bytes, which rise from page to page of an endpoint and orbit.
    pub const PAGE_NUMBER: usize = 36;
    /// The stream tag of a dense page, whose format header comes last.
    pub const DENSE_TAG: u32 = 22;
}

/// The header that describes a page's data.
pub mod format_header {
    /// Its size in the row-based format.
    pub const SHORT_BYTES: usize = 8;
    /// Its size in the others.
    pub const LONG_BYTES: usize = 16;
    /// One byte: see [`version`](super::version).
    pub const VERSION: usize = 0;
    /// One byte: the time bins of a row-based page.
    pub const SPAN: usize = 1;
    /// Two bytes: the readout unit again.
    pub const CRU: usize = 2;
    /// Two bytes: the bunch crossing of the first time bin.
    pub const START_CROSSING: usize = 4;
    /// Two bytes.
    pub const SAMPLE_COUNT: usize = 6;
    /// Two bytes: words to skip, or the offset of the first dense block.
    pub const DATA_START: usize = 8;
    /// Two bytes: link records, or dense blocks.
    pub const UNIT_COUNT: usize = 10;
    /// One byte.
    pub const FLAGS: usize = 12;
    /// The flag for a trigger word before the header.
    pub const HAS_TRIGGER: u32 = 1;
    /// The flag for a last block that goes on in the next page.
    pub const CONTINUES: u32 = 4;
    /// One byte.
    pub const SIGNATURE: usize = 15;
    /// What it must be.
    pub const SIGNED: u32 = 0xFD;
}

/// The formats.
pub mod version {
    /// Row-based, with 10-bit samples.
    pub const ROW_10: u8 = 1;
    /// Row-based, with 12-bit samples.
    pub const ROW_12: u8 = 2;
    /// Link-based.
    pub const LINK: u8 = 3;
    /// Dense.
    pub const DENSE: u8 = 4;
}
