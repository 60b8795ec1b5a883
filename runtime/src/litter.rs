//! The files that must not outlive the process, in a form that a signal handler can read.

use std::ffi::{CString, c_char};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::ptr;
use std::sync::atomic::{AtomicPtr, Ordering::SeqCst};

/// Whoever takes a name out of its slot owns it. A program writes only a few files at a time.
static NAMES: [AtomicPtr<c_char>; 16] = [const { AtomicPtr::new(ptr::null_mut()) }; 16];

/// Lists a file for [`Litter::sweep`] until it is dropped.
pub struct Litter(Option<&'static AtomicPtr<c_char>>);

impl Litter {
    /// The file need not exist yet.
    pub fn new(path: &Path) -> Self {
        let name = CString::new(path.as_os_str().as_bytes()).unwrap_or_default();
        let address = name.as_ptr().cast_mut();
        let claim = |slot: &&AtomicPtr<_>| {
            slot.compare_exchange(ptr::null_mut(), address, SeqCst, SeqCst).is_ok()
        };
        Self(NAMES.iter().find(claim).inspect(|_| _ = name.into_raw()))
    }

    /// Removes all listed files, for a process that is about to end. It takes no lock and no memory.
    pub fn sweep() {
        for name in NAMES.iter().map(|slot| slot.swap(ptr::null_mut(), SeqCst)) {
            if !name.is_null() {
                // SAFETY: the name ends in NUL, and nothing frees it once it is out of its slot.
                unsafe { libc::unlink(name) };
            }
        }
    }
}

impl Drop for Litter {
    fn drop(&mut self) {
        let name = self.0.map_or(ptr::null_mut(), |slot| slot.swap(ptr::null_mut(), SeqCst));
        if !name.is_null() {
            // SAFETY: `new` gave up this string, and it has just left its slot.
            drop(unsafe { CString::from_raw(name) });
        }
    }
}
