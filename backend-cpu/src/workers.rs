use crate::job::Job;
use crate::mailbox::Mailbox;
use crate::patience::Patience;
use isokern_runtime::{Failure, Process, StandardFloatMode, ThreadPool};
use rayon::ThreadPoolBuilder;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::{Duration, Instant};

/// As much as a main thread usually has, so that a kernel fits wherever it runs.
const STACK_SIZE: usize = 8 << 20;

/// How long a worker polls for another launch, at least, before it goes back to the pool.
const LINGER: Duration = Duration::from_micros(100);

/// The threads that help with a launch. The launching thread works too, so there is one fewer of
/// them than the device has threads.
pub(crate) struct Workers {
    pool: Pool,
    threads: usize,
    mailboxes: Box<[Mailbox<Job>]>,
    /// Jobs that wait for the pool. No worker lingers while there are any.
    queued: AtomicUsize,
}

enum Pool {
    None,
    Own(rayon::ThreadPool),
    Host(Box<dyn ThreadPool>),
}

impl Workers {
    pub fn borrowed(pool: Box<dyn ThreadPool>, threads: usize) -> Arc<Self> {
        let (mailboxes, queued) = Default::default();
        Arc::new(Self { pool: Pool::Host(pool), threads, mailboxes, queued })
    }

    pub fn host_pool(&self) -> Option<&dyn ThreadPool> {
        if let Pool::Host(pool) = &self.pool { Some(&**pool) } else { None }
    }

    /// Devices with the same number of threads share them, and the last one to close ends them.
    pub fn shared(threads: usize) -> Result<Arc<Self>, Failure> {
        static ALL: Mutex<Vec<(Process, Weak<Workers>)>> = Mutex::new(Vec::new());
        let mut all = ALL.lock().unwrap_or_else(PoisonError::into_inner);
        // A forked child has none of its parent's threads.
        all.retain(|(process, workers)| process.is_current() && workers.strong_count() > 0);
        if let Some(found) =
            all.iter().filter_map(|it| it.1.upgrade()).find(|it| it.threads == threads)
        {
            return Ok(found);
        }
        let pool = if threads > 1 { Pool::Own(start(threads - 1)?) } else { Pool::None };
        let mailboxes = (1..threads).map(|_| Mailbox::new()).collect();
        let workers = Arc::new(Self { pool, threads, mailboxes, queued: AtomicUsize::new(0) });
        all.push((Process::current(), Arc::downgrade(&workers)));
        Ok(workers)
    }

    /// Including the launching thread.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Has a worker join a job some time: the one of this number, from 0, if it is lingering.
    pub fn call(self: &Arc<Self>, worker: usize, job: Arc<Job>) {
        if let Pool::Own(pool) = &self.pool
            && let Err(job) = self.mailboxes[worker].send(job)
        {
            let workers = Arc::clone(self);
            self.queued.fetch_add(1, Ordering::Relaxed);
            pool.spawn(move || workers.serve(job));
        }
    }

    /// Works on a job, and on those that follow it closely.
    fn serve(self: &Arc<Self>, first: Arc<Job>) {
        self.queued.fetch_sub(1, Ordering::Relaxed);
        let _mode = StandardFloatMode::enter();
        let worker = rayon::current_thread_index().expect("the pool's threads have indices");
        let (mailbox, mut next) = (&self.mailboxes[worker], Some(first));
        while let Some(job) = next {
            let started = Instant::now();
            // The next launch can start as soon as this one is over.
            job.work(worker + 1, self, || mailbox.open());
            drop(job);
            let patience = Patience::after_work(started, LINGER);
            next = mailbox.receive(|| self.queued.load(Ordering::Relaxed) == 0 && patience.lasts());
        }
    }
}

fn start(count: usize) -> Result<rayon::ThreadPool, Failure> {
    let builder = ThreadPoolBuilder::new().num_threads(count).stack_size(STACK_SIZE);
    builder.thread_name(|index| format!("isokern-{index}")).build().map_err(|error| {
        Failure::unavailable(format!("{count} threads could not start: {error}"), "ask for fewer")
    })
}
