use super::{ChannelMap, Digit, Format, encode};
use crate::arrays::{Array, Arrays};
use crate::random::Random;
use isokern_hep::tpc::decode::format::{CRUS, PAGE_BYTES};
use isokern_hep::tpc::geometry::{PADS, REGION_STARTS, REGIONS, Row, SECTORS};

pub(super) type Generator = fn(usize, &mut Random) -> Arrays;

/// Readout units are filled with about two orbits of lead collisions each, until all are in use.
const UNIT_DIGITS: usize = 200_000;
/// Small inputs still cover a few, of different regions.
const MIN_UNITS: usize = 3;
/// Coprime to the number of readout units.
const UNIT_STRIDE: usize = 37;
/// The orbit counter wraps within the frame.
const FIRST_ORBIT: u32 = u32::MAX;

/// Pages that hold exactly `digits`, wired by the synthetic mapping.
pub(super) fn pages(format: Format, digits: usize, random: &mut Random) -> Arrays {
    let map = ChannelMap::synthetic();
    let units = digits.div_ceil(UNIT_DIGITS).clamp(MIN_UNITS, CRUS);
    let mut pages = Vec::new();
    for unit in 0..units {
        let share = digits / units + usize::from(unit < digits % units);
        let digits = readout(unit * UNIT_STRIDE % CRUS, share, random);
        pages.extend(encode(format, &digits, &map, FIRST_ORBIT).expect("the digits are valid"));
    }
    Arrays::new()
        .with("pages", Array::new(&[pages.len(), PAGE_BYTES], pages.into_flattened()))
        .with("first_hbf", FIRST_ORBIT)
        .with("time_bin_cut", 0i32)
        .with("synthetic_mapping", 1u8)
}

/// Dense pages, with gains and a window for the charge map that starts at the first digit.
pub(super) fn mapped(digits: usize, random: &mut Random) -> Arrays {
    let first_time = readout(0, 1, &mut random.clone())[0].time;
    let time_bins = (digits / 10_000).clamp(2, 1000) as u16;
    let input = pages(Format::Dense, digits, random).with("map_first_time", first_time);
    let gains = (0..SECTORS * PADS).map(|_| random.uniform(0.8, 1.2)).collect();
    input.with("map_time_bins", time_bins).with("gain_map", Array::new(&[SECTORS, PADS], gains))
}

/// The digits of one readout unit: clusters a few pads wide, on a sixth of the pads.
fn readout(cru: usize, count: usize, random: &mut Random) -> Vec<Digit> {
    let (sector, region) = ((cru / REGIONS) as u8, cru % REGIONS);
    let mut digits = Vec::new();
    let mut time = random.u32(..400);
    while digits.len() < count {
        for row in REGION_STARTS[region]..REGION_STARTS[region + 1] {
            let (mut start, pads) = (random.u8(..20), Row::at(row).pads);
            while start < pads {
                let (end, peak) = (pads.min(start + random.u8(1..=5)), 25.0 * random.straggling());
                digits.extend((start..end).map(|pad| Digit {
                    sector,
                    row,
                    pad,
                    time,
                    charge: peak * random.uniform(0.2, 1.0),
                }));
                start = end + random.u8(1..30);
            }
        }
        // Now and then the detector is quiet.
        time += if random.chance(0.005) { random.u32(2..300) } else { 1 };
    }
    digits.truncate(count);
    digits
}
