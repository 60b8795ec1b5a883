use isokern_runtime::{Failure, Memory};
use std::alloc::{self, Layout};
use std::ptr::NonNull;

const ALIGNMENT: usize = 128;

/// Above this alignment the system's allocator zeroes by writing, not by mapping fresh pages.
const NATURAL_ALIGNMENT: usize = 16;

pub(crate) struct Allocation {
    block: NonNull<u8>,
    layout: Layout,
    start: NonNull<u8>,
}

// SAFETY: it owns its bytes, and the callers of its unsafe methods rule out races.
unsafe impl Send for Allocation {}
// SAFETY: as for `Send`.
unsafe impl Sync for Allocation {}

impl Allocation {
    pub fn zeroed(bytes: usize) -> Option<Self> {
        let layout =
            Layout::from_size_align(bytes.checked_add(ALIGNMENT)?, NATURAL_ALIGNMENT).ok()?;
        // SAFETY: the size is not zero.
        let block = NonNull::new(unsafe { alloc::alloc_zeroed(layout) })?;
        // SAFETY: the block has that many bytes to spare.
        let start = unsafe { block.add(block.addr().get().wrapping_neg() % ALIGNMENT) };
        #[cfg(all(target_os = "linux", not(miri)))]
        prefer_huge_pages(start, bytes);
        Some(Self { block, layout, start })
    }
}

/// One fault then maps 2 MiB, not 4 KiB. It is only advice, so a refusal does not matter.
#[cfg(all(target_os = "linux", not(miri)))]
fn prefer_huge_pages(start: NonNull<u8>, bytes: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    let skipped = start.addr().get().wrapping_neg() % HUGE_PAGE;
    let length = bytes.saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        // SAFETY: the pages lie inside the allocation, and their contents do not change.
        unsafe { libc::madvise(start.add(skipped).as_ptr().cast(), length, libc::MADV_HUGEPAGE) };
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
        // SAFETY: the caller's promise.
        unsafe { self.start.add(offset).as_ptr().copy_from(bytes.as_ptr(), bytes.len()) };
        Ok(())
    }

    unsafe fn read(&self, offset: usize, bytes: &mut [u8]) -> Result<(), Failure> {
        // SAFETY: the caller's promise.
        unsafe { self.start.add(offset).as_ptr().copy_to(bytes.as_mut_ptr(), bytes.len()) };
        Ok(())
    }

    unsafe fn clear(&self, bytes: usize) -> Result<(), Failure> {
        // SAFETY: the caller's promise.
        unsafe { self.start.write_bytes(0, bytes) };
        Ok(())
    }

    fn host_address(&self) -> Option<NonNull<u8>> {
        Some(self.start)
    }
}
