//! Ends the program cleanly on a signal, or when memory runs out.

use isokern::__private::Litter;
use std::alloc::{GlobalAlloc, Layout, System};
use std::ffi::c_int;

/// Requests that grow with the input can fail with an error that names the array. Rust would abort on
/// any other, and none of those is this large.
const RECOVERABLE_BYTES: usize = 16 << 20;

pub fn sweep_on_signals() {
    extern "C" fn sweep(signal: c_int) {
        Litter::sweep();
        // SAFETY: both calls are allowed in a handler.
        unsafe {
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
    }
    for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGTERM, libc::SIGXCPU, libc::SIGXFSZ] {
        // SAFETY: the handler takes no lock and no memory.
        unsafe {
            // `nohup` and its kin have their way.
            if libc::signal(signal, sweep as *const () as libc::sighandler_t) == libc::SIG_IGN {
                libc::signal(signal, libc::SIG_IGN);
            }
        }
    }
}

struct ExitWhenFull;

#[global_allocator]
static ALLOCATOR: ExitWhenFull = ExitWhenFull;

fn checked(memory: *mut u8, bytes: usize) -> *mut u8 {
    if memory.is_null() && bytes < RECOVERABLE_BYTES {
        Litter::sweep();
        let line = "error: out of memory\n";
        // SAFETY: the bytes are those of the line. Nothing that could allocate runs after it.
        unsafe {
            libc::write(libc::STDERR_FILENO, line.as_ptr().cast(), line.len());
            libc::_exit(crate::TROUBLE.into());
        }
    }
    memory
}

// SAFETY: each method gives what the system's allocator gives, or never returns.
unsafe impl GlobalAlloc for ExitWhenFull {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the layout's size is not zero.
        checked(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the layout's size is not zero.
        checked(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        // SAFETY: the system's allocator gave the memory, with this layout.
        checked(unsafe { System.realloc(memory, layout, bytes) }, bytes)
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: the system's allocator gave the memory, with this layout.
        unsafe { System.dealloc(memory, layout) }
    }
}
