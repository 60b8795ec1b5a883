use super::page::{Contents, Stream};
use super::{Sample, channel_mask, pack};
use isokern_hep::tpc::decode::format::{PAGE_BYTES, WORD_BYTES, format_header, raw_header};

const PAYLOAD_END: usize = PAGE_BYTES - format_header::LONG_BYTES;
const GROUPS: usize = 10;
const HAS_ALL_GROUPS: u8 = 0x20;
/// The flag that holds the ninth bit of the span.
const LONG_SPAN: u32 = 2;

pub(super) fn write(stream: &mut Stream<'_>, samples: &[Sample]) {
    let mut page = Draft::after(&[]);
    for time_bin in samples.chunk_by(|a, b| a.time == b.time) {
        page.append_block(time_bin);
        if page.bytes.len() >= PAYLOAD_END {
            page = page.finish_full(stream);
        }
    }
    // The last page ends in an empty trigger word.
    if page.bytes.len() + WORD_BYTES > PAYLOAD_END {
        page = page.finish_full(stream);
    }
    page.contents.flags |= format_header::HAS_TRIGGER;
    let used_size =
        (page.bytes.len() + WORD_BYTES + format_header::LONG_BYTES).next_multiple_of(32);
    stream.finish_page(&page.bytes, used_size, &page.contents);
}

struct Draft {
    bytes: Vec<u8>,
    contents: Contents,
    first: Option<Sample>,
}

impl Draft {
    /// A page that starts with the tail of a block.
    fn after(tail: &[u8]) -> Self {
        let bytes = [&[0; raw_header::BYTES], tail].concat();
        let contents = Contents { data_start: bytes.len(), ..Contents::default() };
        Self { bytes, contents, first: None }
    }

    fn append_block(&mut self, time_bin: &[Sample]) {
        let links = || time_bin.chunk_by(Sample::shares_record);
        let head = (time_bin[0].crossing() as u16) << 4 | links().count() as u16;
        self.bytes.extend(head.to_le_bytes());
        for link in links() {
            let masks = channel_mask(link).to_le_bytes();
            let present = || (0..GROUPS).filter(|&group| masks[group] != 0);
            if present().count() == GROUPS {
                self.bytes.push(link[0].record | HAS_ALL_GROUPS);
            } else {
                let [low, high] = present().map(|group| 1u16 << group).sum::<u16>().to_le_bytes();
                self.bytes.extend([link[0].record | high << 6, low]);
            }
            self.bytes.extend(present().map(|group| masks[group]));
        }
        pack(&mut self.bytes, time_bin, 12);

        let first = *self.first.get_or_insert(time_bin[0]);
        self.contents.start_crossing = first.crossing();
        self.contents.span = time_bin[0].time - first.time;
        self.contents.flags = if self.contents.span > 255 { LONG_SPAN } else { 0 };
        self.contents.units += 1;
        self.contents.samples += time_bin.len();
    }

    /// Adds this page at full size, and starts the next with whatever did not fit.
    fn finish_full(mut self, stream: &mut Stream<'_>) -> Self {
        let (payload, tail) = self.bytes.split_at(self.bytes.len().min(PAYLOAD_END));
        if !tail.is_empty() {
            self.contents.flags |= format_header::CONTINUES;
        }
        stream.finish_page(payload, PAGE_BYTES, &self.contents);
        Self::after(tail)
    }
}
