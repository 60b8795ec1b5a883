mod dense;
mod link_based;
mod page;
mod row_based;

use super::ChannelMap;
use isokern_hep::tpc::decode::format::{
    LINKS, MAX_ORBITS, ORBIT_CROSSINGS, TIME_BIN_CROSSINGS, version,
};
use isokern_hep::tpc::decode::{PadPosition, Page};
use isokern_hep::tpc::geometry::{REGION_STARTS, REGIONS, ROWS, Row, SECTORS};

/// A charge on one pad in one time bin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Digit {
    /// The pad's sector.
    pub sector: u8,
    /// The pad's row.
    pub row: u8,
    /// The pad's place in that row.
    pub pad: u8,
    /// The time bin.
    pub time: u32,
    /// In ADC counts.
    pub charge: f32,
}

/// A format of pages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Version 1: row-based, with whole charges.
    Row10,
    /// Version 2: row-based. This and the later ones keep charges in quarters.
    Row12,
    /// Version 3: link-based.
    Link,
    /// Version 4: dense.
    Dense,
}

/// A digit that no page can hold.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("cannot encode {digit:?}: {reason}")]
#[non_exhaustive]
pub struct Unencodable {
    /// The digit.
    pub digit: Digit,
    /// Why not.
    pub reason: &'static str,
}

/// A digit as the pages have it. The order of its fields is their order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Sample {
    cru: u16,
    endpoint: u8,
    time: u32,
    /// Its link, or its row within the endpoint.
    record: u8,
    /// Its channel, or its pad.
    place: u8,
    value: u16,
}

impl Sample {
    /// The orbits since the first.
    fn orbits(self) -> u32 {
        self.time * TIME_BIN_CROSSINGS / ORBIT_CROSSINGS
    }

    /// The bunch crossing within its orbit.
    fn crossing(self) -> u32 {
        self.time * TIME_BIN_CROSSINGS % ORBIT_CROSSINGS
    }

    fn shares_record(&self, other: &Self) -> bool {
        (self.time, self.record) == (other.time, other.record)
    }
}

/// Writes digits, in any order, to pages: by readout unit, endpoint and time. Charges are rounded
/// to what the format keeps, halves up. The row-based formats do not use `map`.
pub fn encode(
    format: Format,
    digits: &[Digit],
    map: &ChannelMap,
    first_orbit: u32,
) -> Result<Vec<Page>, Unencodable> {
    let sample = |(index, &digit): (usize, &Digit)| {
        Ok((format.sample(digit, map).map_err(|reason| Unencodable { digit, reason })?, index))
    };
    let mut indexed = digits.iter().enumerate().map(sample).collect::<Result<Vec<_>, _>>()?;
    indexed.sort_unstable();
    let is_repeated =
        |pair: &&[(Sample, usize)]| Sample { value: pair[1].0.value, ..pair[0].0 } == pair[1].0;
    if let Some(pair) = indexed.windows(2).find(is_repeated) {
        let reason = "another digit has the same pad and time";
        return Err(Unencodable { digit: digits[pair[1].1], reason });
    }

    let samples: Vec<_> = indexed.into_iter().map(|(sample, _)| sample).collect();
    let mut pages = Vec::new();
    let stream = |sample: &Sample| (sample.cru, sample.endpoint, sample.orbits());
    for samples in samples.chunk_by(|a, b| stream(a) == stream(b)) {
        let mut stream = page::Stream::new(format, samples[0], first_orbit, &mut pages);
        match format {
            Format::Row10 | Format::Row12 => row_based::write(&mut stream, samples),
            Format::Link => link_based::write(&mut stream, samples),
            Format::Dense => dense::write(&mut stream, samples),
        }
    }
    Ok(pages)
}

impl Format {
    fn version(self) -> u8 {
        match self {
            Self::Row10 => version::ROW_10,
            Self::Row12 => version::ROW_12,
            Self::Link => version::LINK,
            Self::Dense => version::DENSE,
        }
    }

    fn sample_bits(self) -> usize {
        if self == Self::Row10 { 10 } else { 12 }
    }

    fn sample(self, digit: Digit, map: &ChannelMap) -> Result<Sample, &'static str> {
        let Digit { sector, row, pad, time, charge } = digit;
        if usize::from(sector) >= SECTORS || usize::from(row) >= ROWS || pad >= Row::at(row).pads {
            return Err("there is no such pad");
        }
        if time >= MAX_ORBITS * ORBIT_CROSSINGS / TIME_BIN_CROSSINGS {
            return Err("it lies outside the time frame");
        }
        let steps = if self == Self::Row10 { 1.0 } else { 4.0 };
        let value = (f64::from(charge) * steps + 0.5).floor();
        if !(0.0..f64::from(1 << self.sample_bits())).contains(&value) {
            return Err("its charge does not fit in a sample");
        }

        let region = usize::from(Row::at(row).region);
        let (endpoint, record, place) = if matches!(self, Self::Row10 | Self::Row12) {
            let in_region = row - REGION_STARTS[region];
            let half = (REGION_STARTS[region + 1] - REGION_STARTS[region]) / 2;
            let endpoint = u8::from(in_region >= half);
            (endpoint, in_region - endpoint * half, pad)
        } else {
            let (link, channel) = map.channel(PadPosition { row, pad });
            (u8::from(link >= LINKS[region].div_ceil(2)), link, channel)
        };
        let cru = (usize::from(sector) * REGIONS + region) as u16;
        Ok(Sample { cru, endpoint, time, record, place, value: value as u16 })
    }
}

/// Appends samples as one little-endian string of bits.
fn pack(bytes: &mut Vec<u8>, samples: &[Sample], bits: usize) {
    let start = bytes.len();
    bytes.resize(start + (samples.len() * bits).div_ceil(8), 0);
    for (index, sample) in samples.iter().enumerate() {
        let (at, shift) = (start + index * bits / 8, index * bits % 8);
        let [low, high] = (sample.value << shift).to_le_bytes();
        bytes[at] |= low;
        bytes[at + 1] |= high;
    }
}

/// Bit `c` is set if a link's channel `c` has a sample.
fn channel_mask(record: &[Sample]) -> u128 {
    record.iter().map(|sample| 1 << sample.place).sum()
}
