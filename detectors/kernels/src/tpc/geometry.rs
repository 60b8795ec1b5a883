//! Sectors, rows, regions and readout chambers (ROCs).

use isokern_core::prelude::*;

/// Sectors in the detector. The first half is side A, the second side C.
pub const SECTORS: usize = 36;
/// Pad rows in a sector, from the innermost.
pub const ROWS: usize = 152;
/// Pads in a sector.
pub const PADS: usize = 14560;
/// Regions in a sector.
pub const REGIONS: usize = 10;
/// Readout chambers in a sector: IROC, OROC1, OROC2 and OROC3.
pub const ROCS: usize = 4;

/// A pad row, which is the same in every sector.
#[derive(Clone, Copy, Debug, DeviceType)]
#[non_exhaustive]
pub struct Row {
    /// Its distance from the beam line.
    pub x: f32,
    /// The width of each pad.
    pub pad_width: f32,
    /// The pads in all lower rows.
    pub first_pad: u16,
    /// The pads in this row.
    pub pads: u8,
    /// The region that it lies in.
    pub region: u8,
    /// The readout chamber that it lies in.
    pub roc: u8,
}

#[gpu_hd]
impl Row {
    /// The row of this number. Fails unless it is below [`ROWS`].
    pub fn at(row: u8) -> Self {
        ROW_TABLE[row as usize]
    }

    /// Where a pad of this row lies across its sector.
    pub fn pad_y(self, sector: u8, pad: u8) -> f32 {
        let y = (pad as f32 - 0.5 * self.pads as f32) * self.pad_width;
        if is_side_c(sector) { -y } else { y }
    }
}

/// Whether a sector lies on side C of the central electrode.
#[gpu_hd]
pub fn is_side_c(sector: u8) -> bool {
    sector as usize >= SECTORS / 2
}

/// Lengths are whole multiples of 10 µm, so that each row's x is rounded only once.
struct Region {
    roc: u8,
    first_x: u32,
    row_pitch: u32,
    pad_width: u32,
    pads: &'static [u8],
}

const fn region(roc: u8, [first_x, row_pitch, pad_width]: [u32; 3], pads: &'static [u8]) -> Region {
    Region { roc, first_x, row_pitch, pad_width, pads }
}

#[rustfmt::skip]
const REGION_TABLE: [Region; REGIONS] = [
    region(0, [85_225, 750, 416], &[66, 66, 66, 68, 68, 68, 70, 70, 70, 72, 72, 72, 74, 74, 74, 74, 76]),
    region(0, [97_975, 750, 420], &[76, 76, 76, 78, 78, 78, 80, 80, 80, 82, 82, 82, 84, 84, 84]),
    region(0, [109_225, 750, 420], &[86, 86, 86, 88, 88, 88, 90, 90, 90, 90, 92, 92, 92, 94, 94, 94]),
    region(0, [121_225, 750, 436], &[92, 92, 92, 94, 94, 94, 96, 96, 96, 98, 98, 98, 100, 100, 100]),
    region(1, [135_200, 1000, 600], &[76, 76, 76, 76, 78, 78, 78, 80, 80, 80, 80, 82, 82, 82, 84, 84, 84, 84]),
    region(1, [153_200, 1000, 600], &[86, 86, 86, 88, 88, 88, 90, 90, 90, 90, 92, 92, 92, 94, 94, 94]),
    region(2, [171_400, 1200, 608], &[94, 96, 96, 96, 98, 98, 98, 100, 100, 102, 102, 102, 104, 104, 104, 106]),
    region(2, [190_600, 1200, 588], &[110, 110, 112, 112, 112, 114, 114, 114, 116, 116, 116, 118, 118, 118]),
    region(3, [209_650, 1500, 604], &[118, 118, 120, 120, 122, 122, 124, 124, 124, 126, 126, 128, 128]),
    region(3, [229_150, 1500, 607], &[128, 130, 130, 132, 132, 132, 134, 134, 136, 136, 138, 138]),
];

/// The first row of each region, and then [`ROWS`].
pub const REGION_STARTS: [u8; REGIONS + 1] = {
    let mut starts = [0; REGIONS + 1];
    let mut region = 0;
    while region < REGIONS {
        starts[region + 1] = starts[region] + REGION_TABLE[region].pads.len() as u8;
        region += 1;
    }
    starts
};

const ROW_TABLE: [Row; ROWS] = {
    let mut rows = [Row { x: 0.0, pad_width: 0.0, first_pad: 0, pads: 0, region: 0, roc: 0 }; ROWS];
    let (mut row, mut number, mut first_pad) = (0, 0, 0);
    while row < ROWS {
        if row == REGION_STARTS[number + 1] as usize {
            number += 1;
        }
        let region = &REGION_TABLE[number];
        let within = row - REGION_STARTS[number] as usize;
        rows[row] = Row {
            x: (region.first_x + within as u32 * region.row_pitch) as f32 / 1000.0,
            pad_width: region.pad_width as f32 / 1000.0,
            first_pad,
            pads: region.pads[within],
            region: number as u8,
            roc: region.roc,
        };
        first_pad += region.pads[within] as u16;
        row += 1;
    }
    assert!(first_pad as usize == PADS);
    rows
};
