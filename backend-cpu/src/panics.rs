//! Turns a panic in a kernel into the launch's error.
//!
//! Only a panic hook learns the file and line, and only a hook can keep a panic quiet. Ours passes
//! every panic from outside a kernel on to the hook that it replaced.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe, PanicHookInfo};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

thread_local! {
    static IN_KERNEL: Cell<bool> = const { Cell::new(false) };
    static CAUGHT: RefCell<Option<Panic>> = const { RefCell::new(None) };
    static UNWOUND_UNIT: Cell<usize> = const { Cell::new(0) };
}

/// A check that failed in native code.
pub(crate) struct Panic {
    pub unit: usize,
    pub message: String,
    pub file: String,
    pub line: u32,
}

/// Notes the index of a unit if a panic leaves it. Unlike a store for each unit, that does not keep
/// the loop over them from being vectorised.
pub(crate) struct Witness(pub usize);

impl Witness {
    #[inline(always)]
    pub fn dismiss(self) {
        std::mem::forget(self);
    }
}

impl Drop for Witness {
    #[inline(always)]
    fn drop(&mut self) {
        note_unit(self.0);
    }
}

#[cold]
#[inline(never)]
fn note_unit(unit: usize) {
    UNWOUND_UNIT.set(unit);
}

const NO_MESSAGE: &str = "the kernel panicked";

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
    let message = info.payload_as_str().unwrap_or(NO_MESSAGE);
    // A debug build's checks of unsafe code abort, and so have only the hook to speak through.
    if !IN_KERNEL.get() || message.starts_with("unsafe precondition") {
        return false;
    }
    let panic = info.location().map(|at| Panic::new(message, at.file(), at.line()));
    CAUGHT.try_with(|caught| caught.replace(panic)).is_ok()
}

/// Runs kernel code.
pub(crate) fn catch(kernel: impl FnOnce()) -> Result<(), Panic> {
    IN_KERNEL.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(kernel));
    IN_KERNEL.set(false);
    outcome.map_err(|_| {
        let caught = CAUGHT.try_with(RefCell::take).ok().flatten();
        let panic = caught.unwrap_or_else(|| Panic::new(NO_MESSAGE, "an unknown file", 0));
        Panic { unit: UNWOUND_UNIT.get(), ..panic }
    })
}

impl Panic {
    fn new(message: &str, file: &str, line: u32) -> Self {
        Self { unit: 0, message: message.to_owned(), file: file.to_owned(), line }
    }
}
