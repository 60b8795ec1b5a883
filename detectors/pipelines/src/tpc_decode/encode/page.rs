use super::{Format, Sample};
use isokern_hep::tpc::decode::Page;
use isokern_hep::tpc::decode::format::{PAGE_BYTES, format_header, raw_header};

/// Fields of the raw header that decoders ignore.
const RAW_VERSION: (usize, u8) = (0, 7);
const RAW_LENGTH: (usize, u8) = (1, raw_header::BYTES as u8);
const PAYLOAD_KIND: (usize, u8) = (48, 2);
const TAG_AGAIN: usize = 12;
const PACKET_NUMBER: usize = 13;

const ROW_TAG: u16 = 15;
const LINK_TAG: u16 = 21;

/// The pages of one endpoint in one orbit.
pub(super) struct Stream<'a> {
    pub format: Format,
    pub endpoint: u8,
    cru: u16,
    orbit: u32,
    page_number: u16,
    pages: &'a mut Vec<Page>,
}

/// The fields of a format header that differ from page to page.
#[derive(Default)]
pub(super) struct Contents {
    pub span: u32,
    pub start_crossing: u32,
    pub samples: usize,
    pub data_start: usize,
    pub units: usize,
    pub flags: u32,
}

impl<'a> Stream<'a> {
    pub fn new(format: Format, first: Sample, first_orbit: u32, pages: &'a mut Vec<Page>) -> Self {
        let orbit = first_orbit.wrapping_add(first.orbits());
        Self { format, endpoint: first.endpoint, cru: first.cru, orbit, page_number: 0, pages }
    }

    /// Adds a page. `bytes` has room for its headers, and may stop short of `used_size`.
    pub fn finish_page(&mut self, bytes: &[u8], used_size: usize, contents: &Contents) {
        let mut page = [0; PAGE_BYTES];
        page[..bytes.len()].copy_from_slice(bytes);
        let (tag, header) = match self.format {
            Format::Row10 | Format::Row12 => (ROW_TAG, raw_header::BYTES),
            Format::Link => (LINK_TAG, raw_header::BYTES),
            Format::Dense => (raw_header::DENSE_TAG as u16, used_size - format_header::LONG_BYTES),
        };
        let mut put = |at: usize, field: &[u8]| page[at..at + field.len()].copy_from_slice(field);
        let half = |value: usize| (value as u16).to_le_bytes();

        for (at, byte) in [RAW_VERSION, RAW_LENGTH, PAYLOAD_KIND] {
            put(at, &[byte]);
        }
        let source = tag | (self.cru << 1 | u16::from(self.endpoint)) << raw_header::ENDPOINT_BIT;
        put(raw_header::SOURCE, &source.to_le_bytes());
        put(raw_header::USED_SIZE, &half(used_size));
        put(TAG_AGAIN, &[tag as u8]);
        put(PACKET_NUMBER, &[self.page_number as u8]);
        put(raw_header::ORBIT, &self.orbit.to_le_bytes());
        put(raw_header::PAGE_NUMBER, &self.page_number.to_le_bytes());

        put(header + format_header::VERSION, &[self.format.version()]);
        put(header + format_header::SPAN, &[contents.span as u8]);
        put(header + format_header::CRU, &self.cru.to_le_bytes());
        put(header + format_header::START_CROSSING, &half(contents.start_crossing as usize));
        put(header + format_header::SAMPLE_COUNT, &half(contents.samples));
        if tag != ROW_TAG {
            put(header + format_header::DATA_START, &half(contents.data_start));
            put(header + format_header::UNIT_COUNT, &half(contents.units));
            put(header + format_header::FLAGS, &[contents.flags as u8]);
            put(header + format_header::SIGNATURE, &[format_header::SIGNED as u8]);
        }
        self.pages.push(page);
        self.page_number += 1;
    }

    /// Adds a page whose header comes first. Only the last of a stream tells its real length.
    pub fn finish_headed_page(&mut self, bytes: &[u8], is_last: bool, contents: &Contents) {
        let used_size = if is_last { bytes.len().next_multiple_of(16) } else { PAGE_BYTES };
        self.finish_page(bytes, used_size, contents);
    }
}
