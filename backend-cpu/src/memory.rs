use crate::job::Job;
use crate::task::Task;
use crate::workers::Workers;
use isokern_runtime::{Failure, Memory, prefer_huge_pages};
use std::alloc::{self, Layout};
use std::ops::Range;
use std::ptr::NonNull;
use std::sync::Arc;

const ALIGNMENT: usize = 128;

/// Above this alignment the system's allocator zeroes by writing, not by mapping fresh pages.
const NATURAL_ALIGNMENT: usize = 16;

/// Fewer bytes than this are cleared before a worker could wake.
const SHARED_CLEARING: usize = 1 << 20;

pub(crate) struct Allocation {
    block: NonNull<u8>,
    layout: Layout,
    start: NonNull<u8>,
    workers: Arc<Workers>,
}

// SAFETY: it owns its bytes, and the callers of its unsafe methods rule out races.
unsafe impl Send for Allocation {}
// SAFETY: as for `Send`.
unsafe impl Sync for Allocation {}

impl Allocation {
    pub fn zeroed(bytes: usize, workers: Arc<Workers>) -> Option<Self> {
        let layout =
            Layout::from_size_align(bytes.checked_add(ALIGNMENT)?, NATURAL_ALIGNMENT).ok()?;
        // SAFETY: the size is not zero.
        let block = NonNull::new(unsafe { alloc::alloc_zeroed(layout) })?;
        // SAFETY: the block has that many bytes to spare.
        let start = unsafe { block.add(block.addr().get().wrapping_neg() % ALIGNMENT) };
        prefer_huge_pages(NonNull::slice_from_raw_parts(start, bytes).as_ptr());
        Some(Self { block, layout, start, workers })
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        // SAFETY: the block was allocated with this layout.
        unsafe { alloc::dealloc(self.block.as_ptr(), self.layout) };
    }
}

impl Memory for Allocation {
    unsafe fn write(&self, offset: usize, bytes: &[u8]) -> Result<(), Failure> {
        // SAFETY: the range lies inside the allocation, and nothing else uses it.
        unsafe { self.start.add(offset).as_ptr().copy_from(bytes.as_ptr(), bytes.len()) };
        Ok(())
    }

    unsafe fn read(&self, offset: usize, bytes: *mut [u8]) -> Result<(), Failure> {
        // SAFETY: the range lies inside the allocation, and nothing else uses it.
        unsafe { self.start.add(offset).as_ptr().copy_to(bytes.cast(), bytes.len()) };
        Ok(())
    }

    unsafe fn clear(&self, bytes: usize) -> Result<(), Failure> {
        unsafe fn clear_part(start: *const (), part: Range<usize>, _: usize) {
            // SAFETY: the part lies inside what `clear` was asked for, and is this call's alone.
            unsafe { start.cast::<u8>().cast_mut().add(part.start).write_bytes(0, part.len()) };
        }
        let bound = self.start.as_ptr().cast_const().cast();
        let task =
            Task { units: clear_part, trial: None, bound, count: bytes, order: None, stack: 0 };
        // SAFETY: the range lies inside the allocation, and nothing else uses it, and either call
        // waits for all parts.
        let cleared = unsafe {
            if bytes < SHARED_CLEARING || self.workers.threads() == 1 {
                task.run(0..bytes, bytes)
            } else {
                Job::share(task, 0..bytes, &self.workers)
            }
        };
        debug_assert!(cleared.is_ok(), "clearing needs no stack, and has no checks");
        Ok(())
    }

    fn host_address(&self) -> Option<NonNull<u8>> {
        Some(self.start)
    }
}
