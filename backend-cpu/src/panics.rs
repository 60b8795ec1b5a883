//! Turns a panic in a kernel into the launch's error.
//!
//! Only a panic hook learns the file and line, and only a hook can keep a panic quiet. Ours passes
//! every panic from outside a kernel on to the hook that it replaced.

use isokern_runtime::Failure;
use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe, PanicHookInfo};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

thread_local! {
    static IN_KERNEL: Cell<bool> = const { Cell::new(false) };
    static CAUGHT: RefCell<Option<Failure>> = const { RefCell::new(None) };
}

static INSTALLED: AtomicBool = AtomicBool::new(false);

/// Lives in our hook, to tell when the program has replaced it.
struct Installation;

impl Drop for Installation {
    fn drop(&mut self) {
        INSTALLED.store(false, Ordering::Release);
    }
}

/// Makes sure that our hook is in place.
pub(crate) fn listen() {
    // Where a panic ends the process, its message must be seen. And a thread that is unwinding may
    // not change the hook.
    if cfg!(panic = "abort") || INSTALLED.load(Ordering::Acquire) || std::thread::panicking() {
        return;
    }
    static INSTALLING: Mutex<()> = Mutex::new(());
    let _alone = INSTALLING.lock().unwrap_or_else(PoisonError::into_inner);
    if !INSTALLED.load(Ordering::Acquire) {
        let (installation, previous) = (Installation, panic::take_hook());
        panic::set_hook(Box::new(move |info| {
            let _ = &installation;
            if !record(info) {
                previous(info);
            }
        }));
        INSTALLED.store(true, Ordering::Release);
    }
}

fn record(info: &PanicHookInfo<'_>) -> bool {
    let message = info.payload_as_str().unwrap_or("the kernel panicked");
    // A debug build's checks of unsafe code abort, and so have only the hook to speak through.
    if !IN_KERNEL.get() || message.starts_with("unsafe precondition") {
        return false;
    }
    let failure = info.location().map(|at| Failure::check(message, at.file(), at.line()));
    CAUGHT.try_with(|caught| caught.replace(failure)).is_ok()
}

/// Runs kernel code.
pub(crate) fn catch(kernel: impl FnOnce()) -> Result<(), Failure> {
    IN_KERNEL.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(kernel));
    IN_KERNEL.set(false);
    outcome.map_err(|_| {
        let caught = CAUGHT.try_with(RefCell::take).ok().flatten();
        caught.unwrap_or_else(|| Failure::check("the kernel panicked", "an unknown file", 0))
    })
}
