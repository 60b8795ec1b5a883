use crate::support::{edited, pipeline, run, values};
use isokern_hep::tpc::decode::Page;
use isokern_hep::tpc::decode::format::raw_header;
use isokern_hep::tpc::geometry::Row;
use isokern_pipelines::arrays::Arrays;
use isokern_pipelines::tpc_decode::{ChannelMap, Digit, Format, encode};
use std::collections::BTreeMap;

const FORMATS: [Format; 4] = [Format::Row10, Format::Row12, Format::Link, Format::Dense];
const DIGIT: Digit = Digit { sector: 0, row: 0, pad: 3, time: 5, charge: 7.0 };

pub fn frame(pages: Vec<Page>, first_orbit: u32) -> Arrays {
    Arrays::new().with("pages", pages).with("first_hbf", first_orbit).with("synthetic_mapping", 1u8)
}

pub fn digits(output: &Arrays) -> Vec<Digit> {
    let [sector, row, pad] = ["sector", "row", "pad"].map(|name| values::<u8>(output, name));
    let (time, charge) = (values::<u32>(output, "time"), values::<f32>(output, "charge"));
    let digit = |i: usize| Digit {
        sector: sector[i],
        row: row[i],
        pad: pad[i],
        time: time[i],
        charge: charge[i],
    };
    (0..time.len()).map(digit).collect()
}

fn by_place(digits: &[Digit]) -> BTreeMap<(u8, u8, u8, u32), f32> {
    digits.iter().map(|it| ((it.sector, it.row, it.pad, it.time), it.charge)).collect()
}

#[test]
fn decoding_gives_back_what_was_encoded() {
    let map = ChannelMap::synthetic();
    let mut random = fastrand::Rng::with_seed(1);
    for (format, occupancy) in
        FORMATS.into_iter().flat_map(|it| [(it, 0.003), (it, 0.3), (it, 1.0)])
    {
        let (sector, first_row, first_orbit) = (random.u8(..36), random.u8(..130), random.u32(..));
        let unit = if format == Format::Row10 { 1.0 } else { 0.25 };
        let mut given = Vec::new();
        // Full pages, an orbit's edge, a gap longer than any span, and the end of the time frame.
        for time in (430..450).chain([700, 701, 880, 467_140_607]) {
            for row in first_row..first_row + 22 {
                for pad in 0..Row::at(row).pads {
                    let charge = (random.f32() * 1024.0 / unit).floor() * unit;
                    given.extend((random.f32() < occupancy).then_some(Digit {
                        sector,
                        row,
                        pad,
                        time,
                        charge,
                    }));
                }
            }
        }
        random.shuffle(&mut given);
        let pages = encode(format, &given, &map, first_orbit).unwrap();
        let output = run("tpc-decode", &frame(pages, first_orbit));
        assert!(
            values::<u8>(&output, "page_status").iter().all(|&status| status == 0),
            "{format:?}"
        );
        let found = digits(&output);
        assert!(found.len() == given.len() && by_place(&found) == by_place(&given), "{format:?}");
    }
}

#[test]
fn an_encoder_rounds_halves_up_and_refuses_what_does_not_fit() {
    let map = ChannelMap::synthetic();
    let decoded = |format, charge| {
        let pages =
            encode(format, &[Digit { charge, ..DIGIT }], &map, 0).map_err(|it| it.reason)?;
        Ok(digits(&run("tpc-decode", &frame(pages, 0)))[0].charge)
    };
    assert_eq!((decoded(Format::Row10, 2.5), decoded(Format::Dense, 2.125)), (Ok(3.0), Ok(2.25)));
    for charge in [1023.875, -0.2, f32::NAN] {
        assert_eq!(decoded(Format::Link, charge), Err("its charge does not fit in a sample"));
    }
    let reason = |digits: &[Digit]| encode(Format::Row12, digits, &map, 0).unwrap_err().reason;
    assert_eq!(reason(&[Digit { pad: 66, ..DIGIT }]), "there is no such pad");
    assert_eq!(reason(&[Digit { time: 467_140_608, ..DIGIT }]), "it lies outside the time frame");
    assert_eq!(
        reason(&[DIGIT, Digit { charge: 1.0, ..DIGIT }]),
        "another digit has the same pad and time"
    );
}

#[test]
#[rustfmt::skip]
fn each_fault_that_upstream_leaves_undefined_has_a_status() {
    use Format::{Dense, Link, Row12};
    // The dense page of one digit has its format header here.
    const HEADER: usize = 112;
    let faults: &[(Format, usize, &[u8], u8)] = &[
        (Row12, 10, &[63, 0], 5), (Row12, 10, &[1, 32], 5), (Row12, 10, &[71, 0], 5), (Link, 10, &[79, 0], 5),
        (Row12, 3, &[180], 5), (Row12, 66, &[1], 5),
        (Row12, 64, &[0], 5), (Row12, 64, &[4], 5), (Row12, 64, &[5], 5), (Dense, HEADER, &[3], 5),
        (Row12, 72, &[0, 1], 5), (Row12, 74, &[0], 5), (Row12, 75, &[66], 5), (Row12, 76, &[0], 5),
        (Row12, 65, &[200], 3), (Row12, 70, &[0], 2), (Row12, 70, &[2], 2),
        (Link, 79, &[0], 4), (Link, 93, &[15], 5), (Link, 91, &[0], 5), (Link, 91, &[0x20], 3),
        (Link, 72, &[2], 3), (Link, 70, &[0], 2),
        (Dense, HEADER + 8, &[63], 5), (Dense, 66, &[15], 5),
    ];
    let map = ChannelMap::synthetic();
    let damaged = |&(format, at, bytes, _): &(Format, usize, &[u8], u8)| {
        let mut page = encode(format, &[DIGIT], &map, 0).unwrap()[0];
        page[at..at + bytes.len()].copy_from_slice(bytes);
        page
    };
    let output = run("tpc-decode", &frame(faults.iter().map(damaged).collect(), 0));
    let expected: Vec<_> = faults.iter().map(|fault| fault.3).collect();
    assert_eq!(values::<u8>(&output, "page_status"), expected);
}

#[test]
fn randomly_damaged_pages_give_only_real_pads_and_the_same_on_every_device() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut statuses = [0; 6];
    for (_, sample) in pipeline("tpc-decode").samples().iter().cycle().take(60) {
        let input = edited(sample, "pages", |bytes: &mut [u8]| {
            for page in bytes.as_chunks_mut::<8192>().0 {
                for _ in 0..random.usize(..4) {
                    let at = [random.usize(..100), random.usize(..8192), random.usize(8160..8192)];
                    page[at[random.usize(..3)]] ^= 1 << random.u8(..8);
                }
                page[raw_header::PAGE_NUMBER] ^= u8::from(random.u8(..20) == 0);
            }
        });
        let output = run("tpc-decode", &input);
        assert!(digits(&output).iter().all(|it| it.sector < 36 && it.pad < Row::at(it.row).pads));
        values::<u8>(&output, "page_status").iter().for_each(|&it| statuses[usize::from(it)] += 1);
    }
    assert!(statuses.iter().all(|&count| count > 0), "{statuses:?}");
}
