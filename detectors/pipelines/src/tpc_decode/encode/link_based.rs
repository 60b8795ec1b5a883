use super::page::{Contents, Stream};
use super::{Sample, channel_mask};
use isokern_hep::tpc::decode::format::{PAGE_BYTES, WORD_BYTES, format_header, raw_header};

const MAX_SPAN: u32 = 255;
const HALF_WORD_SAMPLES: usize = 5;
const RECORD_MARK: u128 = 0xFC;

pub(super) fn write(stream: &mut Stream<'_>, mut samples: &[Sample]) {
    while let Some(&first) = samples.first() {
        let mut bytes = vec![0; raw_header::BYTES + format_header::LONG_BYTES];
        let mut contents = Contents { start_crossing: first.crossing(), ..Contents::default() };
        for record in samples.chunk_by(Sample::shares_record) {
            let words = record.len().div_ceil(2 * HALF_WORD_SAMPLES);
            let (span, end) = (record[0].time - first.time, bytes.len() + WORD_BYTES * (1 + words));
            if span > MAX_SPAN || end > PAGE_BYTES {
                break;
            }
            let head = channel_mask(record)
                | u128::from(record[0].crossing() - first.crossing()) << 80
                | (words as u128) << 92
                | u128::from(record[0].record) << 104
                | RECORD_MARK << 120;
            bytes.extend(head.to_le_bytes());
            for five in record.chunks(HALF_WORD_SAMPLES) {
                let packed = five.iter().rfold(0, |later, it| later << 12 | u64::from(it.value));
                bytes.extend(packed.to_le_bytes());
            }
            bytes.resize(end, 0);
            contents.span = span;
            contents.units += 1;
            contents.samples += record.len();
        }
        samples = &samples[contents.samples..];
        stream.finish_headed_page(&bytes, samples.is_empty(), &contents);
    }
}
