use crate::Error;
use isokern_hep::tpc::decode::PadPosition;
use isokern_hep::tpc::decode::format::{CHANNELS, LINKS, MAX_LINKS};
use isokern_hep::tpc::geometry::{PADS, REGION_STARTS, REGIONS, ROWS, Row};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub(crate) const TABLES: [&str; 4] =
    ["TABLE-IROC.txt", "TABLE-OROC1.txt", "TABLE-OROC2.txt", "TABLE-OROC3.txt"];
/// O2's largest has a quarter of a megabyte.
const MAX_TABLE_BYTES: u64 = 4 << 20;
const COLUMNS: usize = 14;
/// The columns of row, pad, region, card, chip and chip channel.
const WANTED: [usize; 6] = [1, 2, 8, 9, 12, 13];

const FIRST_CARDS: [usize; REGIONS] = [0, 0, 15, 15, 33, 33, 51, 51, 71, 71];
/// A link has five lanes, each half of a chip. These are the chip and the half, in even regions and
/// in odd ones.
const LANES: [[(usize, usize); 5]; 2] =
    [[(0, 0), (0, 1), (1, 0), (1, 1), (2, 0)], [(3, 0), (3, 1), (4, 0), (4, 1), (2, 1)]];
const LANE_CHANNELS: usize = 16;

/// Which pad each channel of each link is wired to. It is the same in every sector.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChannelMap {
    /// By region and link, with [`MAX_LINKS`] places for each region.
    pub(super) links: Vec<[u16; CHANNELS]>,
    /// The other way round: the link and the channel of each pad number.
    pub(super) pads: Vec<Option<(u8, u8)>>,
}

impl ChannelMap {
    /// Reads the four `TABLE-*.txt` files of ALICE O2 from a folder.
    pub fn read(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let folder = folder.as_ref();
        let mut map = Self::unwired();
        let mut is_wired = vec![[false; CHANNELS]; map.links.len()];
        for path in TABLES.map(|table| folder.join(table)) {
            let refuse = |reason| Error::Mapping { path: path.clone(), reason };
            let text = read_table(&path).map_err(|error| refuse(error.to_string()))?;
            for (line, number) in text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty())
            {
                let at_line = |reason| refuse(format!("line {number} {reason}"));
                let (position, link, channel) = parse(line).map_err(at_line)?;
                let is_taken = &mut is_wired[link_index(position, link)][channel];
                if std::mem::replace(is_taken, true) || map.pads[pad_number(position)].is_some() {
                    return Err(at_line("repeats a pad or a channel"));
                }
                map.wire(position, link, channel);
            }
        }
        match map.pads.iter().flatten().count() {
            PADS => Ok(map),
            found => {
                let reason = format!("the tables have {found} pads, but a sector has {PADS}");
                Err(Error::Mapping { path: folder.to_owned(), reason })
            }
        }
    }

    /// A made-up wiring for generated pages: each link has a patch of neighbouring pads. It is not
    /// the detector's.
    pub fn synthetic() -> Self {
        let mut map = Self::unwired();
        for rows in REGION_STARTS.windows(2) {
            let pads_of = |row| (0..Row::at(row).pads).map(move |pad| PadPosition { row, pad });
            let mut pads: Vec<_> = (rows[0]..rows[1]).flat_map(pads_of).collect();
            pads.sort_by_key(|it| (u32::from(it.pad) << 16) / u32::from(Row::at(it.row).pads));
            for (index, position) in pads.into_iter().enumerate() {
                map.wire(position, index / CHANNELS, index % CHANNELS);
            }
        }
        map
    }

    fn unwired() -> Self {
        let links = vec![[0; CHANNELS]; REGIONS * MAX_LINKS];
        Self { links, pads: vec![None; PADS] }
    }

    fn wire(&mut self, position: PadPosition, link: usize, channel: usize) {
        self.links[link_index(position, link)][channel] = position.code();
        self.pads[pad_number(position)] = Some((link as u8, channel as u8));
    }

    /// The link and the channel of a pad that exists.
    pub(super) fn channel(&self, position: PadPosition) -> (u8, u8) {
        self.pads[pad_number(position)].expect("a whole map wires every pad")
    }
}

fn link_index(position: PadPosition, link: usize) -> usize {
    usize::from(Row::at(position.row).region) * MAX_LINKS + link
}

fn pad_number(position: PadPosition) -> usize {
    usize::from(Row::at(position.row).first_pad) + usize::from(position.pad)
}

fn read_table(path: &Path) -> io::Result<String> {
    let metadata = path.metadata()?;
    if !metadata.is_file() || metadata.len() > MAX_TABLE_BYTES {
        return Err(io::Error::other("it is not a regular file of at most 4 MiB"));
    }
    io::read_to_string(File::open(path)?.take(MAX_TABLE_BYTES))
}

/// The pad, link and channel of one line.
fn parse(line: &str) -> Result<(PadPosition, usize, usize), &'static str> {
    let fields: Vec<_> = line.split_whitespace().collect();
    if fields.len() != COLUMNS {
        return Err("does not have 14 columns");
    }
    let [Ok(row), Ok(pad), Ok(region), Ok(card), Ok(chip), Ok(chip_channel)] =
        WANTED.map(|column| fields[column].parse::<usize>())
    else {
        return Err("has a pad or a channel that is not a whole number");
    };
    let geometry = (row < ROWS).then(|| Row::at(row as u8));
    if !geometry.is_some_and(|it| pad < it.pads.into() && region == it.region.into()) {
        return Err("names a pad that its region does not have");
    }
    let link = card.checked_sub(FIRST_CARDS[region]).filter(|&link| link < LINKS[region].into());
    let lane = LANES[region % 2].iter().position(|&it| it == (chip, chip_channel / LANE_CHANNELS));
    let (link, lane) = link.zip(lane).ok_or("names a channel that its region does not have")?;
    // The lanes take turns, two channels at a time.
    let in_lane = chip_channel % LANE_CHANNELS;
    let channel = 10 * (in_lane / 2) + 2 * lane + in_lane % 2;
    Ok((PadPosition { row: row as u8, pad: pad as u8 }, link, channel))
}
