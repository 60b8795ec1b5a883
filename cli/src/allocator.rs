//! The program's memory. A run is over so soon that faults of small pages would take a third of it,
//! and mimalloc puts even small blocks on huge pages.

use libmimalloc_sys::{mi_option_arena_reserve, mi_option_set_default};
use mimalloc::MiMalloc;
use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::Once;

/// Requests that grow with the input can fail with an error that names the array. Rust would abort on
/// any other, and none of those is this large.
const RECOVERABLE_BYTES: usize = 16 << 20;

/// Its own 1 GiB would count against a batch system's cap on address space.
const ARENA_KIBIBYTES: std::ffi::c_long = 32 << 10;

struct Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

/// mimalloc would grant more than the machine has, and leave the process to be killed.
fn source(bytes: usize) -> &'static dyn GlobalAlloc {
    static CONFIGURED: Once = Once::new();
    // SAFETY: every other thread waits here before it uses mimalloc.
    CONFIGURED
        .call_once(|| unsafe { mi_option_set_default(mi_option_arena_reserve, ARENA_KIBIBYTES) });
    if bytes < RECOVERABLE_BYTES { &MiMalloc } else { &System }
}

fn checked(memory: *mut u8, bytes: usize) -> *mut u8 {
    if memory.is_null() && bytes < RECOVERABLE_BYTES {
        crate::ending::exit_for_lack_of_memory();
    }
    memory
}

// SAFETY: each method gives what one of two allocators gives, or never returns. A block's size tells
// which one it is from.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the layout's size is not zero.
        checked(unsafe { source(layout.size()).alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the layout's size is not zero.
        checked(unsafe { source(layout.size()).alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        if (bytes < RECOVERABLE_BYTES) == (layout.size() < RECOVERABLE_BYTES) {
            // SAFETY: that allocator gave the memory, with this layout.
            return checked(unsafe { source(bytes).realloc(memory, layout, bytes) }, bytes);
        }
        // SAFETY: the new size is not zero and suits the alignment, and both blocks hold the lesser size.
        unsafe {
            let moved = self.alloc(Layout::from_size_align_unchecked(bytes, layout.align()));
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(memory, bytes.min(layout.size()));
                self.dealloc(memory, layout);
            }
            moved
        }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: that allocator gave the memory, with this layout.
        unsafe { source(layout.size()).dealloc(memory, layout) }
    }
}

#[test]
fn contents_survive_a_move_between_the_two_allocators() {
    let expected = Vec::from_iter(0..=u8::MAX);
    let mut bytes = expected.clone();
    bytes.reserve_exact(RECOVERABLE_BYTES);
    assert_eq!(bytes, expected);
    bytes.shrink_to_fit();
    assert_eq!(bytes, expected);
}
