use isokern_core::{bits, prelude::*};

/// Where a pad lies in its sector.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, DeviceType)]
pub struct PadPosition {
    /// Its row.
    pub row: u8,
    /// Its place in that row.
    pub pad: u8,
}

#[gpu_hd]
impl PadPosition {
    /// Both in one number, as a channel map holds them.
    pub const fn code(self) -> u16 {
        (self.pad as u16) << 8 | self.row as u16
    }

    pub(super) fn of_code(code: u16) -> Self {
        Self { row: code as u8, pad: (code >> 8) as u8 }
    }
}

/// Where the samples of one row or link in one time bin are. It has been checked.
#[derive(Clone, Copy, Debug, Default, DeviceType)]
#[repr(align(16))]
pub struct Record {
    pub(super) time: u32,
    /// The offset of what tells its pads: a list of runs, a channel mask or a link descriptor.
    pub(super) pads_at: u16,
    /// The offset of its first sample, in half bytes.
    pub(super) samples_at: u16,
    /// The offset from which its bytes lie in the next page.
    pub(super) cut: u16,
    /// Its row, or its link among those of all regions.
    pub(super) source: u16,
    pub(super) sector: u16,
    pub(crate) version: u16,
}

/// The channels of a link that have a sample.
#[derive(Clone, Copy, DeviceType)]
pub(super) struct ChannelMask {
    pub low: u64,
    /// Channels 64 to 79.
    pub high: u32,
}

#[gpu_hd]
impl ChannelMask {
    pub fn count(self) -> u32 {
        self.low.count_ones() + self.high.count_ones()
    }

    /// The channel that has `rank` others below it. There must be one.
    pub fn nth(self, rank: u32) -> usize {
        let (first, second) = (self.low as u32, (self.low >> 32) as u32);
        let (in_first, in_low) = (first.count_ones(), self.low.count_ones());
        let (word, skipped, start) = if rank < in_first {
            (first, 0, 0)
        } else if rank < in_low {
            (second, in_first, 32)
        } else {
            (self.high, in_low, 64)
        };
        (start + bits::nth_set(word, rank - skipped)) as usize
    }
}
