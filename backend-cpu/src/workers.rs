use isokern_runtime::Failure;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::{Arc, Mutex, PoisonError, Weak};

/// As much as a main thread usually has, so that a kernel fits wherever it runs.
const STACK_SIZE: usize = 8 << 20;

/// The threads that help with a launch. The launching thread works too, so there is one fewer of
/// them than the device has threads.
pub(crate) struct Workers {
    pool: Option<ThreadPool>,
    threads: usize,
}

impl Workers {
    /// Devices with the same number of threads share them, and the last one to close ends them.
    pub fn shared(threads: usize) -> Result<Arc<Self>, Failure> {
        static ALL: Mutex<Vec<Weak<Workers>>> = Mutex::new(Vec::new());
        let mut all = ALL.lock().unwrap_or_else(PoisonError::into_inner);
        all.retain(|workers| workers.strong_count() > 0);
        if let Some(found) = all.iter().filter_map(Weak::upgrade).find(|it| it.threads == threads) {
            return Ok(found);
        }
        let pool = (threads > 1).then(|| start(threads - 1)).transpose()?;
        let workers = Arc::new(Self { pool, threads });
        all.push(Arc::downgrade(&workers));
        Ok(workers)
    }

    /// Including the launching thread.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Has a worker call `task` some time, with its own number. The launching thread is number 0.
    pub fn spawn(&self, task: impl FnOnce(usize) + Send + 'static) {
        if let Some(pool) = &self.pool {
            pool.spawn(|| task(rayon::current_thread_index().map_or(0, |index| index + 1)));
        }
    }
}

fn start(count: usize) -> Result<ThreadPool, Failure> {
    let builder = ThreadPoolBuilder::new().num_threads(count).stack_size(STACK_SIZE);
    builder.thread_name(|index| format!("isokern-{index}")).build().map_err(|error| {
        Failure::unavailable(format!("{count} threads could not start: {error}"), "ask for fewer")
    })
}
