//! The dense map of one sector's charges over a window of time, which the cluster finder reads.
//!
//! Of two digits in one cell the later wins. So the digits first claim their cells, and then each cell
//! reads its digit.

use super::dedx::MapRange;
use super::geometry::{PADS, Row};
use core::mem::take;
use isokern_core::prelude::*;

/// A cell holds 14 bits, of which 4 are a fraction.
const MAX_CELL: u16 = 16383;
const STEPS_IN_COUNT: f32 = 16.0;

/// The part of the detector and of time that a map shows.
#[derive(Clone, Copy, Debug, DeviceType)]
pub struct Window {
    /// Its sector.
    pub sector: u8,
    /// Its first time bin.
    pub first_time: u32,
    /// Its length.
    pub time_bins: u32,
}

/// Where and when a digit lies.
#[derive(DeviceType, Arguments)]
pub struct Places<'a> {
    /// Its sector.
    pub sector: &'a u8,
    /// Its row.
    pub row: &'a u8,
    /// Its pad in that row.
    pub pad: &'a u8,
    /// Its time bin.
    pub time: &'a u32,
}

/// Raises the claim of a digit's cell to its number, which counts from 1.
#[kernel]
pub fn claim_cells(item: Item, window: Window, digit: Places<'_>, claims: Atomics<'_, u32>) {
    if *digit.sector == window.sector
        && let Some(bin) = digit.time.checked_sub(window.first_time)
        && bin < window.time_bins
    {
        let pad = Row::at(*digit.row).first_pad as usize + *digit.pad as usize;
        claims.max(bin as usize * PADS + pad, item.index() as u32 + 1);
    }
}

/// Writes one cell, and withdraws its claim. `gains` has those of the sector's pads.
#[kernel]
pub fn fill_cells(
    item: Item,
    charges: &[f32],
    gains: &[f32],
    range: MapRange,
    claim: &mut u32,
    cell: &mut u16,
) {
    *cell = 0;
    if *claim > 0 {
        let gain = range.decode(range.encode(gains[item.index() % PADS]));
        let charge = charges[take(claim) as usize - 1] * gain;
        *cell = MAX_CELL.min((charge * STEPS_IN_COUNT) as u16);
    }
}
