//! Unpacks some records together, with a step for each digit. Neighbouring threads then write
//! neighbouring digits, however those are spread over the records.

use super::format::version;
use super::record::ChannelMask;
use super::unpack::Unpacker;
use super::{Digits, Record};
use core::ops::Range;
use isokern_core::prelude::*;

/// The most records in a batch.
pub(crate) const RECORDS: usize = 32;

#[derive(Clone, Copy, DeviceType)]
pub(crate) struct Batch {
    records: [Record; RECORDS],
    /// The first digit of each, in its page.
    starts: [u32; RECORDS],
    channels: [ChannelMask; RECORDS],
}

#[gpu_d]
impl Batch {
    /// Lists some records at these positions. `record` gives each, with its first digit.
    pub fn list(
        &mut self,
        block: Block,
        positions: Range<usize>,
        record: impl Fn(usize) -> (Record, u32) + Sync,
    ) {
        let Range { start, end } = positions;
        let listed = (&mut self.records[start..end], &mut self.starts[start..end]);
        block.for_each_mut(listed, |i, listed| (*listed.0, *listed.1) = record(i));
    }

    /// Writes the digits of the first `len` records, which end at `end`.
    pub fn unpack<const VERSION: u8>(
        &mut self,
        block: Block,
        unpacker: Unpacker<'_>,
        (len, end): (usize, usize),
        digits: &mut Digits<'_>,
    ) {
        let Self { records, starts, channels } = self;
        block.for_each_mut((&mut *starts, &mut *channels), |i, (start, channels)| {
            if i >= len {
                *start = u32::MAX;
            } else if VERSION >= version::LINK {
                *channels = unpacker.channels::<VERSION>(records[i]);
            }
        });
        let first = starts[0] as usize;
        let own = digits.part(first..end);
        let columns = ((own.sector, own.row, own.pad), own.time, own.charge);
        block.for_each_mut(columns, |i, ((sector, row, pad), time, charge)| {
            let (digit, mut owner) = ((first + i) as u32, 0);
            for step in 1..RECORDS.ilog2() + 1 {
                let later = owner | RECORDS >> step;
                if starts[later % RECORDS] <= digit {
                    owner = later;
                }
            }
            let (record, within) =
                (records[owner % RECORDS], (digit - starts[owner % RECORDS]) as usize);
            let position = unpacker.pad::<VERSION>(record, channels[owner % RECORDS], within);
            (*sector, *row, *pad) = (record.sector as u8, position.row, position.pad);
            (*time, *charge) = (record.time, unpacker.charge::<VERSION>(record, within));
        });
    }
}
