use crate::abi::{isokern_task, isokern_thread_pool};
use crate::refusal::Refusal;
use isokern::ThreadPool;
use std::ffi::c_void;
use std::ptr;

/// A C program's thread pool.
pub(crate) struct HostPool {
    threads: usize,
    parallel_for: unsafe extern "C" fn(*mut c_void, usize, isokern_task, *mut c_void),
    pool: *mut c_void,
}

// SAFETY: `isokern.h` asks for a loop that any threads may call at once.
unsafe impl Send for HostPool {}
// SAFETY: as for `Send`.
unsafe impl Sync for HostPool {}

impl HostPool {
    /// # Safety
    /// The pool is as `isokern.h` asks, for as long as the result lives.
    pub unsafe fn new(given: isokern_thread_pool) -> Result<Self, Refusal> {
        let isokern_thread_pool { threads, parallel_for, pool, .. } = given;
        let parallel_for =
            parallel_for.ok_or_else(|| Refusal::argument("`parallel_for` is null"))?;
        if threads == 0 {
            return Err(Refusal::argument("`threads` is 0, but a pool has at least one"));
        }
        Ok(Self { threads, parallel_for, pool })
    }
}

type Task<'a> = &'a (dyn Fn(usize) + Sync);

/// The CPU backend's tasks catch their kernel's panics, so none reaches the host's frames.
unsafe extern "C" fn step(data: *mut c_void, index: usize) {
    // SAFETY: `run` passes its task, which outlives all steps.
    let task = unsafe { *data.cast::<Task<'_>>() };
    task(index);
}

impl ThreadPool for HostPool {
    fn threads(&self) -> usize {
        self.threads
    }

    fn run(&self, count: usize, task: Task<'_>) {
        let data = ptr::from_ref(&task).cast_mut().cast();
        // SAFETY: the promise given to `new`.
        unsafe { (self.parallel_for)(self.pool, count, Some(step), data) };
    }
}
