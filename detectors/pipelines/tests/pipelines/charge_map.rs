use crate::decode::frame;
use crate::support::{refusal, run, values};
use isokern_hep::tpc::geometry::{PADS, Row, SECTORS};
use isokern_pipelines::arrays::{Array, Arrays};
use isokern_pipelines::tpc_decode::{ChannelMap, Digit, Format, encode};

const DIGIT: Digit = Digit { sector: 7, row: 2, pad: 3, time: 100, charge: 7.25 };

/// Each digit has a page of its own, so two may share a cell.
fn input(digits: &[Digit]) -> Arrays {
    let map = ChannelMap::synthetic();
    let pages = digits.iter().flat_map(|it| encode(Format::Row12, &[*it], &map, 0).unwrap());
    frame(pages.collect(), 0)
        .with("map_sector", 7u8)
        .with("map_first_time", 100u32)
        .with("map_time_bins", 3u16)
}

/// The time bin and the value of each cell that is not 0. All lie on the pad of [`DIGIT`].
fn cells(input: &Arrays) -> Vec<(usize, u16)> {
    let output = run("tpc-decode", input);
    let filled = values::<u16>(&output, "charge_map").iter().enumerate().filter(|(_, it)| **it > 0);
    let pad = usize::from(Row::at(DIGIT.row).first_pad) + usize::from(DIGIT.pad);
    filled
        .inspect(|(at, _)| assert_eq!(at % PADS, pad))
        .map(|(at, cell)| (at / PADS, *cell))
        .collect()
}

#[test]
fn only_the_sector_and_the_window_count_and_the_later_digit_wins() {
    let at = |time, charge| Digit { time, charge, ..DIGIT };
    let digits = [at(99, 1.0), at(100, 9.0), DIGIT, at(102, 2.0), at(102, 3.0), at(103, 4.0)];
    let other = Digit { sector: 8, time: 101, ..DIGIT };
    assert_eq!(cells(&input(&[&digits[..], &[other]].concat())), [(0, 116), (2, 48)]);
}

#[test]
fn a_gain_is_limited_to_its_range_and_a_cell_saturates() {
    let with_gain = |gain: f32, range: [f32; 2]| {
        let gains = Array::new(&[SECTORS, PADS], vec![gain; SECTORS * PADS]);
        cells(&input(&[DIGIT]).with("gain_map", gains).with("gain_range", range.to_vec()))
    };
    assert_eq!(with_gain(5.0, [0.0, 2.0]), [(0, 232)]);
    assert_eq!(with_gain(1e9, [0.0, 1e9]), [(0, 16383)]);
    assert_eq!(with_gain(-1.0, [-1.0, 1.0]), []);
}

#[test]
fn a_long_window_keeps_its_passes_apart() {
    let digits = [100, 2147, 2149].map(|time| Digit { time, ..DIGIT });
    let input = input(&digits).with("map_time_bins", 2050u16);
    assert_eq!(cells(&input), [(0, 116), (2047, 116), (2049, 116)]);
}

#[test]
fn a_window_may_be_empty_or_reach_past_all_time() {
    assert_eq!(cells(&input(&[])), []);
    assert_eq!(cells(&input(&[Digit { time: 0, ..DIGIT }]).with("map_first_time", u32::MAX)), []);
    assert!(
        run("tpc-decode", &input(&[DIGIT]).with("map_time_bins", 0u8)).get("charge_map").is_none()
    );
    assert_eq!(
        refusal("tpc-decode", &input(&[]).with("map_sector", 36u8)),
        "array `map_sector`: is 36, but the last sector is 35"
    );
}
