//! A device's global memory.

use crate::races::History;
use std::ops::Range;

/// The bits of an address above these number its allocation. The first number is left to the other
/// kinds of memory.
const OFFSET_BITS: u32 = 36;

/// Each allocation starts just below a multiple of 2³², so that a lost carry shows.
const START: u64 = (1 << 32) - 256;

/// What is recorded of an allocation takes four times as much again.
const MAX_BYTES: usize = 16 << 30;

/// What new memory holds.
pub(crate) const DIRT: u8 = 0xA5;

#[derive(Default)]
pub(crate) struct Heap {
    allocations: Vec<Option<Tracked>>,
    vacant: Vec<usize>,
}

/// Memory, with who last used each word of it.
#[derive(Default)]
pub(crate) struct Tracked {
    pub bytes: Vec<u8>,
    pub history: History,
}

impl Tracked {
    pub fn new(len: usize) -> Option<Self> {
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(len).ok()?;
        bytes.resize(len, DIRT);
        Some(Self { bytes, history: History::new(len) })
    }
}

impl Heap {
    pub fn allocate(&mut self, len: usize) -> Option<u64> {
        let memory = Some(len).filter(|&len| len <= MAX_BYTES).and_then(Tracked::new)?;
        let index = self.vacant.pop().unwrap_or_else(|| {
            self.allocations.push(None);
            self.allocations.len() - 1
        });
        self.allocations[index] = Some(memory);
        Some((index as u64 + 1) << OFFSET_BITS | START)
    }

    pub fn store(&mut self, contents: &[u8]) -> Option<u64> {
        let address = self.allocate(contents.len())?;
        self.bytes(address, contents.len())?.copy_from_slice(contents);
        Some(address)
    }

    pub fn free(&mut self, address: u64) {
        let index = (address >> OFFSET_BITS) as usize - 1;
        self.allocations[index] = None;
        self.vacant.push(index);
    }

    /// The allocation that an address is in or near, and the offset in it.
    #[inline]
    pub fn find(&mut self, address: u64) -> Option<(&mut Tracked, usize)> {
        let index = ((address >> OFFSET_BITS) as usize).checked_sub(1)?;
        let offset = (address % (1 << OFFSET_BITS)).checked_sub(START)?;
        Some((self.allocations.get_mut(index)?.as_mut()?, offset as usize))
    }

    pub fn bytes(&mut self, address: u64, len: usize) -> Option<&mut [u8]> {
        self.find(address).and_then(|(memory, offset)| memory.bytes.get_mut(offset..offset + len))
    }

    pub fn around(&mut self, address: u64) -> Option<Range<usize>> {
        let (memory, offset) = self.find(address)?;
        Some(address as usize - offset..address as usize - offset + memory.bytes.len())
    }

    pub fn forget_history(&mut self) {
        for memory in self.allocations.iter_mut().flatten() {
            memory.history = History::new(memory.bytes.len());
        }
    }
}
