use super::page::{Contents, Stream};
use super::{Sample, pack};
use isokern_hep::tpc::decode::format::{PAGE_BYTES, format_header, raw_header};

const MAX_SPAN: u32 = 255;

pub(super) fn write(stream: &mut Stream<'_>, mut samples: &[Sample]) {
    while let Some(&first) = samples.first() {
        let mut bytes = vec![0; raw_header::BYTES + format_header::SHORT_BYTES];
        let mut contents = Contents { start_crossing: first.crossing(), ..Contents::default() };
        // Time bins go in whole: the fullest has under 2,000 bytes.
        for time_bin in samples.chunk_by(|a, b| a.time == b.time) {
            let span = time_bin[0].time - first.time + 1;
            if span > MAX_SPAN {
                break;
            }
            let start = bytes.len();
            for _ in contents.span + 1..span {
                append_block(stream, &mut bytes, &[]);
            }
            append_block(stream, &mut bytes, time_bin);
            if bytes.len() > PAGE_BYTES {
                bytes.truncate(start);
                break;
            }
            contents.span = span;
            contents.samples += time_bin.len();
        }
        samples = &samples[contents.samples..];
        stream.finish_headed_page(&bytes, samples.is_empty(), &contents);
    }
}

fn append_block(stream: &Stream<'_>, bytes: &mut Vec<u8>, time_bin: &[Sample]) {
    let rows = || time_bin.chunk_by(Sample::shares_record);
    let start = bytes.len().next_multiple_of(2);
    bytes.resize(start + 2 * rows().count().max(1), 0);
    let mask = rows().fold(u16::from(stream.endpoint) << 15, |mask, row| mask | 1 << row[0].record);
    for (index, row) in rows().enumerate() {
        let offset = bytes.len() as u16;
        bytes[start + 2 * index..][..2].copy_from_slice(&offset.to_le_bytes());
        let runs = || row.chunk_by(|a, b| a.place + 1 == b.place);
        bytes.push(runs().count() as u8);
        let mut total = 0;
        for run in runs() {
            total += run.len() as u8;
            bytes.extend([run[0].place, total]);
        }
        pack(bytes, row, stream.format.sample_bits());
    }
    // The first row needs no offset, so the mask has its place.
    bytes[start..][..2].copy_from_slice(&mask.to_le_bytes());
}
