use isokern_runtime::{Failure, Memory};
use std::alloc::{self, Layout};
use std::any::Any;
use std::ptr::{self, NonNull};

/// What both vendors' allocators give.
const ALIGNMENT: usize = 256;

/// What new memory holds, as far as that costs little. A GPU's may hold anything.
const DIRT: u8 = 0xA5;
const MOST_DIRTIED: usize = 1 << 20;

pub(crate) struct Allocation {
    start: NonNull<u8>,
    layout: Layout,
}

// SAFETY: the value owns plain bytes, and `Memory` leaves it to its callers to rule out races.
unsafe impl Send for Allocation {}
// SAFETY: as above.
unsafe impl Sync for Allocation {}

impl Allocation {
    pub fn new(bytes: usize) -> Option<Self> {
        let layout = Layout::from_size_align(bytes.max(1), ALIGNMENT).ok()?;
        // SAFETY: the size is not zero.
        let start = NonNull::new(unsafe { alloc::alloc_zeroed(layout) })?;
        // SAFETY: the allocation has that many bytes.
        unsafe { start.write_bytes(DIRT, bytes.min(MOST_DIRTIED)) };
        Some(Self { start, layout })
    }

    /// What a kernel receives for `memory`.
    pub fn argument(memory: Option<&dyn Memory>) -> *mut u8 {
        memory.map_or(ptr::null_mut(), |memory| {
            let own: Option<&Self> = (memory as &dyn Any).downcast_ref();
            own.expect("a dispatch holds buffers of its own backend").start.as_ptr()
        })
    }
}

impl Memory for Allocation {
    unsafe fn write(&self, offset: usize, bytes: &[u8]) -> Result<(), Failure> {
        // SAFETY: the caller vouches for the range.
        unsafe { ptr::copy(bytes.as_ptr(), self.start.as_ptr().add(offset), bytes.len()) };
        Ok(())
    }

    unsafe fn read(&self, offset: usize, bytes: *mut [u8]) -> Result<(), Failure> {
        // SAFETY: the caller vouches for the range.
        unsafe { ptr::copy(self.start.as_ptr().add(offset), bytes.cast(), bytes.len()) };
        Ok(())
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        // SAFETY: this value owns the allocation, which was made with this layout.
        unsafe { alloc::dealloc(self.start.as_ptr(), self.layout) };
    }
}
