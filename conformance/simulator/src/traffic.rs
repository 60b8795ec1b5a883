//! Counts what a warp's request costs in the memory system.

use isokern_runtime::Counts;
use std::collections::HashSet;

const SECTOR_BYTES: u64 = 32;
const BANKS: usize = 32;
const BANK_BYTES: usize = 4;

#[derive(Default)]
pub(crate) struct Traffic {
    of_block: HashSet<u64>,
    touched: Vec<u64>,
}

impl Traffic {
    pub fn start_block(&mut self) {
        self.of_block.clear();
    }

    /// Each request is of `bytes` at the address of each of some lanes.
    pub fn global(
        &mut self,
        request: impl Iterator<Item = (usize, u64)>,
        bytes: usize,
        counts: &mut Counts,
    ) {
        let sectors = |(_, at)| at / SECTOR_BYTES..=(at + bytes as u64 - 1) / SECTOR_BYTES;
        self.collect(request.flat_map(sectors));
        counts.sectors += self.touched.len() as u64;
        counts.distinct_sectors +=
            self.touched.iter().filter(|&&it| self.of_block.insert(it)).count() as u64;
    }

    /// The banks serve 128 bytes at a time, so wide accesses go in groups of fewer lanes. Within a
    /// group, each further word in the busiest bank is a conflict.
    pub fn shared(
        &mut self,
        request: impl Iterator<Item = (usize, u64)>,
        bytes: usize,
        counts: &mut Counts,
    ) {
        let (request, words) = (Vec::from_iter(request), bytes.div_ceil(BANK_BYTES));
        let group_of = |lane: usize| lane * words.next_power_of_two() / BANKS;
        for group in request.chunk_by(|a, b| group_of(a.0) == group_of(b.0)) {
            let first_words = group.iter().map(|(_, address)| address / BANK_BYTES as u64);
            self.collect(first_words.flat_map(|first| first..first + words as u64));
            let mut demand = [0; BANKS];
            self.touched.iter().for_each(|&word| demand[word as usize % BANKS] += 1);
            counts.bank_conflicts += demand.into_iter().max().unwrap_or(1) - 1;
        }
    }

    fn collect(&mut self, all: impl Iterator<Item = u64>) {
        self.touched.clear();
        self.touched.extend(all);
        self.touched.sort_unstable();
        self.touched.dedup();
    }
}
