use core::ops::Range;
use isokern_core::prelude::*;

/// Where the digits of one record or page go.
#[derive(DeviceType, Arguments)]
pub struct Digits<'a> {
    /// Each one's sector.
    pub sector: &'a mut [u8],
    /// Its row.
    pub row: &'a mut [u8],
    /// Its pad in that row.
    pub pad: &'a mut [u8],
    /// Its time bin.
    pub time: &'a mut [u32],
    /// Its charge, in ADC counts.
    pub charge: &'a mut [f32],
}

#[gpu_hd]
impl Digits<'_> {
    /// Comparing the lengths once spares a check for each digit and column.
    pub(super) fn len(&self) -> usize {
        let len = self.charge.len();
        let bytes_agree =
            self.sector.len() == len && self.row.len() == len && self.pad.len() == len;
        assert!(bytes_agree && self.time.len() == len, "the columns of digits differ in length");
        len
    }

    pub(super) fn part(&mut self, range: Range<usize>) -> Digits<'_> {
        let Range { start, end } = range;
        Digits {
            sector: &mut self.sector[start..end],
            row: &mut self.row[start..end],
            pad: &mut self.pad[start..end],
            time: &mut self.time[start..end],
            charge: &mut self.charge[start..end],
        }
    }
}
