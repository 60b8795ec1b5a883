//! Tells a forked child from its parent.
//!
//! A child has its parent's memory but none of its threads, and any lock may be held for ever. So
//! it neither uses nor frees what its parent opened.

use crate::Failure;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

/// The forks between the first process that asked and this one.
static FORKS: AtomicU64 = AtomicU64::new(0);

/// The process in which something was made. Unlike a process ID, it costs no system call to check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Process(u64);

impl Process {
    /// The one that calls this.
    pub fn current() -> Self {
        static IS_COUNTING: AtomicBool = AtomicBool::new(false);
        // Threads that race here count each fork twice, which does no harm. A lock could be held at
        // a fork.
        if !IS_COUNTING.load(Ordering::Acquire) {
            count_forks();
            IS_COUNTING.store(true, Ordering::Release);
        }
        Self(FORKS.load(Ordering::Relaxed))
    }

    /// False in a child of that process.
    #[inline]
    pub fn is_current(self) -> bool {
        self.0 == FORKS.load(Ordering::Relaxed)
    }

    /// Fails in a child of that process.
    pub fn require(self) -> Result<(), Failure> {
        if self.is_current() {
            return Ok(());
        }
        Err(Failure::unavailable(
            "it was opened before this process was forked",
            "open the CPU anew in the child, or fork before the first use of any other backend",
        ))
    }
}

fn count_forks() {
    #[cfg(all(unix, not(miri)))]
    {
        type Handler = Option<extern "C" fn()>;
        unsafe extern "C" {
            fn pthread_atfork(prepare: Handler, parent: Handler, child: Handler)
            -> std::ffi::c_int;
        }
        extern "C" fn count() {
            FORKS.fetch_add(1, Ordering::Relaxed);
        }
        // SAFETY: the handler only updates an atomic, which a child may do at once.
        unsafe { pthread_atfork(None, None, Some(count)) };
    }
}
