//! Runs kernels on a stack of isokern's own, since the calling thread's may be of any size.
//!
//! Only the pages that a kernel touches are ever backed by memory.

use corosensei::stack::{DefaultStack, Stack};
use isokern_codegen::Kernel;
use isokern_runtime::Failure;
use std::cell::Cell;

/// For small values, shared memory and a panic: as much as a main thread usually has.
const BASE: usize = 8 << 20;

/// With no value larger than this, room for [`MANY_COPIES`] of the largest will do. That spares
/// most kernels the time to lower them.
const MODEST: usize = 1 << 20;
const MANY_COPIES: usize = 256;

/// A build without optimisation copies a value wherever it is passed or returned.
const COPIES: usize = 8;

const MAX_LOCALS: usize = 256 << 20;

/// A thread keeps its stack for the next launch, unless that would hold on to more than this.
const MAX_KEPT: usize = 512 << 20;

thread_local! {
    static SPARE: Cell<Option<DefaultStack>> = const { Cell::new(None) };
}

/// The bytes of stack that a kernel is given.
pub(crate) fn size_for(kernel: &Kernel) -> Result<usize, Failure> {
    let largest = kernel.survey().largest_value;
    if largest <= MODEST {
        return Ok((BASE + MANY_COPIES * largest).next_multiple_of(2 * BASE));
    }
    let locals = kernel.footprint().map_or(largest, |it| it.shared_out.max(it.spread_out / COPIES));
    Failure::limit("the local variables of a thread, in bytes,", locals, MAX_LOCALS)?;
    // The footprint leaves out copies of constants and of temporaries, and may be unknown.
    Ok(BASE + COPIES * locals + (MANY_COPIES / COPIES * largest).min(COPIES * MAX_LOCALS))
}

/// `work` must not unwind.
pub(crate) fn run_on<T>(size: usize, work: impl FnOnce() -> T) -> Result<T, Failure> {
    if size == 0 || cfg!(miri) {
        return Ok(work());
    }
    let spare = SPARE.try_with(Cell::take).ok().flatten();
    let mut stack = match spare.filter(|it| it.base().get() - it.limit().get() >= size) {
        Some(stack) => stack,
        None => DefaultStack::new(size).map_err(|_| Failure::out_of_memory(size))?,
    };
    let result = corosensei::on_stack(&mut stack, work);
    if size <= MAX_KEPT {
        // A thread that is ending has no next launch.
        let _ = SPARE.try_with(|spare| spare.set(Some(stack)));
    }
    Ok(result)
}
