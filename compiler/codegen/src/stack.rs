use corosensei::stack::DefaultStack;
use std::io;
use std::panic::{self, AssertUnwindSafe};

/// Runs `work` on a new stack of this thread's, since a guest may start no other. Only what is used
/// of the stack is ever backed by memory.
pub fn on_stack<T>(bytes: usize, work: impl FnOnce() -> T) -> io::Result<T> {
    // No unwinding may leave that stack.
    let caught = || panic::catch_unwind(AssertUnwindSafe(work));
    let outcome = corosensei::on_stack(DefaultStack::new(bytes)?, caught);
    Ok(outcome.unwrap_or_else(|payload| panic::resume_unwind(payload)))
}
