use crate::lock::lock;
use crate::{Backend, DeviceInfo, Failure, Memory};
use std::collections::VecDeque;
use std::sync::Mutex;

/// The most freed blocks that are kept, so that a search through them is always short.
const MAX_SPARE_BLOCKS: usize = 256;

/// The most bytes that are kept of a device that does not say how many it has.
const DEFAULT_SPARE_BYTES: usize = 256 << 20;

/// Keeps freed memory for reuse, since allocating stalls a GPU and page faults slow a CPU.
pub(crate) struct Pool {
    limit: usize,
    max_spare_bytes: usize,
    state: Mutex<State>,
}

/// What a device's buffers take, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MemoryUse {
    /// Held by buffers, dropped ones included while queued work still uses them.
    pub used: usize,
    /// Freed, and kept for reuse.
    pub spare: usize,
    /// The most that `used` has been.
    pub peak: usize,
}

#[derive(Default)]
struct State {
    used_bytes: usize,
    peak_bytes: usize,
    spare_bytes: usize,
    /// The oldest is first.
    spare: VecDeque<Block>,
}

pub(crate) struct Block {
    pub memory: Box<dyn Memory>,
    /// Whether it comes straight from the backend.
    pub is_fresh: bool,
    size: usize,
}

impl Pool {
    pub fn new(device: &DeviceInfo, limit: Option<usize>) -> Self {
        Self {
            limit: limit.unwrap_or(usize::MAX),
            max_spare_bytes: device.memory.map_or(DEFAULT_SPARE_BYTES, |all| all as usize / 4),
            state: Mutex::default(),
        }
    }

    pub fn take(&self, backend: &dyn Backend, bytes: usize) -> Result<Block, Failure> {
        let block = self.find(backend, bytes)?;
        let mut state = lock(&self.state);
        state.peak_bytes = state.peak_bytes.max(state.used_bytes);
        Ok(block)
    }

    fn find(&self, backend: &dyn Backend, bytes: usize) -> Result<Block, Failure> {
        let mut state = lock(&self.state);
        if let Some(block) = state.take_spare(bytes) {
            return Ok(Block { is_fresh: false, ..block });
        }

        let used_bytes =
            state.used_bytes.checked_add(bytes).ok_or(Failure::out_of_memory(bytes))?;
        Failure::limit("the memory in use, in bytes,", used_bytes, self.limit)?;
        state.used_bytes = used_bytes;
        let evicted = state.evict_down_to(self.limit - used_bytes);
        drop(state);
        drop(evicted);

        let memory = self.making_room(|| backend.allocate(bytes));
        memory
            .map(|memory| Block { memory, is_fresh: true, size: bytes })
            .inspect_err(|_| self.forget(bytes))
    }

    /// If the device's memory runs out, frees what is spare and tries once more.
    pub fn making_room<T>(&self, attempt: impl Fn() -> Result<T, Failure>) -> Result<T, Failure> {
        attempt().or_else(|failure| match failure {
            Failure::OutOfMemory { .. } => {
                self.trim();
                attempt()
            }
            other => Err(other),
        })
    }

    pub fn give_back(&self, block: Block) {
        if block.size > self.max_spare_bytes {
            drop(block.memory);
            return self.forget(block.size);
        }
        let mut state = lock(&self.state);
        state.used_bytes -= block.size;
        state.spare_bytes += block.size;
        state.spare.push_back(block);
        let evicted = state.evict_down_to(self.max_spare_bytes);
        drop(state);
        drop(evicted);
    }

    pub fn trim(&self) {
        let evicted = lock(&self.state).evict_down_to(0);
        drop(evicted);
    }

    pub fn memory_use(&self) -> MemoryUse {
        let state = lock(&self.state);
        MemoryUse { used: state.used_bytes, spare: state.spare_bytes, peak: state.peak_bytes }
    }

    fn forget(&self, bytes: usize) {
        lock(&self.state).used_bytes -= bytes;
    }
}

impl State {
    /// The newest block that fits and wastes at most an eighth.
    fn take_spare(&mut self, bytes: usize) -> Option<Block> {
        let fits = |block: &Block| block.size >= bytes && block.size - bytes <= bytes / 8;
        let block = self.spare.remove(self.spare.iter().rposition(fits)?)?;
        self.spare_bytes -= block.size;
        self.used_bytes += block.size;
        Some(block)
    }

    /// Returns the blocks, so that they can be freed once the lock is released.
    fn evict_down_to(&mut self, bytes: usize) -> Vec<Block> {
        let mut evicted = Vec::new();
        while (self.spare_bytes > bytes || self.spare.len() > MAX_SPARE_BLOCKS)
            && let Some(block) = self.spare.pop_front()
        {
            self.spare_bytes -= block.size;
            evicted.push(block);
        }
        evicted
    }
}
