use crate::decode::{digits, frame};
use crate::support::{cpu, pipeline, run_with, without};
use isokern_hep::tpc::geometry::{REGION_STARTS, Row};
use isokern_pipelines::Options;
use isokern_pipelines::tpc_decode::{ChannelMap, Digit, Format, encode};
use std::fs;
use tempfile::TempDir;

/// Tables in O2's form, with made-up wiring: each region's pads in order, 80 to a link.
fn lines() -> Vec<String> {
    let mut lines = Vec::new();
    for (region, first_card) in [0, 0, 15, 15, 33, 33, 51, 51, 71, 71].into_iter().enumerate() {
        let rows = REGION_STARTS[region]..REGION_STARTS[region + 1];
        let pads = rows.flat_map(|row| (0..Row::at(row).pads).map(move |pad| (row, pad)));
        for (index, (row, pad)) in pads.enumerate() {
            let (card, channel) = (first_card + index / 80, index % 80);
            let half = [[0, 1, 2, 3, 4], [6, 7, 8, 9, 5]][region % 2][channel % 10 / 2];
            let (chip, on_chip) = (half / 2, half % 2 * 16 + 2 * (channel / 10) + channel % 2);
            lines.push(format!(
                "0\t{row}\t{pad}\t-1.5\t2\t1\t1\t0\t{region}\t{card}\t0\t0\t{chip}\t{on_chip}"
            ));
        }
    }
    lines
}

fn folder(lines: &[String], line_end: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (chamber, lines) in ["IROC", "OROC1", "OROC2", "OROC3"].iter().zip(lines.chunks(3640)) {
        let path = folder.path().join(format!("TABLE-{chamber}.txt"));
        fs::write(path, lines.join(line_end) + line_end).unwrap();
    }
    folder
}

#[test]
fn pages_are_wired_by_the_tables_and_never_silently_by_the_synthetic_mapping() {
    let tables = folder(&lines(), "\n");
    // The first pad of region 1 is channel 0 of link 0, and so on.
    let given = [(17, 0), (17, 9), (18, 5)].map(|(row, pad)| Digit {
        sector: 2,
        row,
        pad,
        time: 1,
        charge: 2.0,
    });
    let pages = encode(Format::Link, &given, &ChannelMap::read(&tables).unwrap(), 0).unwrap();
    assert_eq!(
        (&pages[0][80..82], pages[0][93], pages[0][112], pages[0][125]),
        (&[1, 2][..], 0, 2, 1)
    );
    let input = without(&frame(pages, 0), &["synthetic_mapping"]);
    let options = Options::default().with_mapping(tables.path());
    assert_eq!(digits(&run_with("tpc-decode", &input, &options)), given);

    let absent = Options::default().with_mapping(tables.path().join("absent"));
    let error = pipeline("tpc-decode").run(&cpu(), &input, &absent).unwrap_err().to_string();
    assert!(
        error.starts_with("cannot read the channel mapping") && error.contains("TABLE-IROC.txt")
    );
}

#[test]
fn line_ends_and_blank_lines_do_not_matter() {
    let read = |line_end| ChannelMap::read(folder(&lines(), line_end)).unwrap();
    assert!(read("\r\n\r\n") == read("\n"));
}

#[test]
fn a_damaged_table_is_refused_with_its_line() {
    let refusal = |line: &str| {
        let mut lines = lines();
        lines[1] = line.to_owned();
        let error = ChannelMap::read(folder(&lines, "\n")).unwrap_err().to_string();
        error.rsplit(": ").next().unwrap().to_owned()
    };
    assert_eq!(refusal("1 2 3"), "line 2 does not have 14 columns");
    assert_eq!(refusal(&lines()[0]), "line 2 repeats a pad or a channel");
    assert_eq!(refusal(""), "the tables have 14559 pads, but a sector has 14560");
    let with = |pad, chip| refusal(&format!("0 0 {pad} 0 0 0 0 0 0 0 0 0 {chip} 1"));
    assert_eq!(with("x", 0), "line 2 has a pad or a channel that is not a whole number");
    assert_eq!(with("66", 0), "line 2 names a pad that its region does not have");
    assert_eq!(with("1", 3), "line 2 names a channel that its region does not have");
}
