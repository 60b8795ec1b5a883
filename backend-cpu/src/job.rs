use crate::patience::Patience;
use crate::share::Share;
use crate::task::{Stop, Task};
use crate::workers::Workers;
use isokern_runtime::StandardFloatMode;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// How long the launching thread polls for the last pieces, at least, before it sleeps.
const PATIENCE: Duration = Duration::from_micros(50);

/// How long a thread that is done with its share leaves the others alone. A piece that changes
/// cores takes its data along, and that costs more than the last microseconds of a brief launch.
const GRACE: Duration = Duration::from_micros(2);

/// A launch that several threads work on.
///
/// Each thread starts on its own share, which is the same from launch to launch and so may still be
/// in its cache, and then takes pieces of the others'. The launch is over when the pieces are done:
/// it never waits for a worker that has yet to wake.
pub(crate) struct Job {
    task: Task,
    shares: Box<[Share]>,
    /// Workers that have been asked to join.
    called: AtomicUsize,
    unfinished: AtomicUsize,
    /// The lowest failure so far, and its unit, or else the count.
    failure: Mutex<Option<Stop>>,
    needless: AtomicUsize,
    asleep: Mutex<bool>,
    finished: Condvar,
}

impl Job {
    /// Runs `positions` of a task on all threads, and waits.
    ///
    /// # Safety
    /// As for [`Task::run`].
    pub unsafe fn share(
        task: Task,
        positions: Range<usize>,
        workers: &Arc<Workers>,
    ) -> Result<(), Stop> {
        let threads = workers.threads().min(positions.len());
        let shares: Box<[_]> = (0..threads).map(|it| Share::new(&positions, it, threads)).collect();
        let pieces = shares.iter().map(Share::pieces).sum();
        let job = Arc::new(Self {
            task,
            shares,
            called: AtomicUsize::new(0),
            unfinished: AtomicUsize::new(pieces),
            failure: Mutex::new(None),
            needless: AtomicUsize::new(task.count),
            asleep: Mutex::new(false),
            finished: Condvar::new(),
        });
        if let Some(pool) = workers.host_pool() {
            pool.run(threads, &|thread| job.take_part(thread, workers));
        }
        // It also does whatever a host's pool has left out.
        let started = Instant::now();
        job.take_part(0, workers);
        job.wait(started);
        let failure = job.failure.lock().unwrap_or_else(PoisonError::into_inner).take();
        failure.map_or(Ok(()), Err)
    }

    fn take_part(self: &Arc<Self>, thread: usize, workers: &Arc<Workers>) {
        let _mode = StandardFloatMode::enter();
        self.work(thread, workers, || {});
    }

    /// Takes pieces until there are none. The launching thread is number 0. `before_reporting` runs
    /// before this thread can have ended the launch.
    pub fn work(
        self: &Arc<Self>,
        thread: usize,
        workers: &Arc<Workers>,
        before_reporting: impl FnOnce(),
    ) {
        // Waking a thread takes microseconds, so each that joins wakes only two more.
        let wanted = self.shares.len() - 1;
        if self.called.load(Ordering::Relaxed) < wanted && !self.is_finished() {
            for worker in (self.called.fetch_add(2, Ordering::Relaxed)..wanted).take(2) {
                workers.call(worker, Arc::clone(self));
            }
        }
        let (before, from_own) = self.shares.split_at(thread % self.shares.len());
        let done = self.drain(&from_own[0]);
        before_reporting();
        self.report(done);
        if !self.ends_within(&Patience::of(GRACE)) {
            self.report(from_own[1..].iter().chain(before).map(|share| self.drain(share)).sum());
        }
    }

    /// Reports the pieces that a thread has done.
    fn report(&self, done: usize) {
        if done > 0
            && self.unfinished.fetch_sub(done, Ordering::AcqRel) == done
            && *self.asleep.lock().unwrap_or_else(PoisonError::into_inner)
        {
            self.finished.notify_one();
        }
    }

    /// Takes pieces of a share until there are none, and counts them.
    fn drain(&self, share: &Share) -> usize {
        let mut done = 0;
        while let Some(piece) = share.take() {
            let needless = self.needless.load(Ordering::Relaxed);
            // SAFETY: each piece is taken once, and the launch lasts while one is unfinished.
            if let Err(stop) = unsafe { self.task.run(piece, needless) } {
                let mut failure = self.failure.lock().unwrap_or_else(PoisonError::into_inner);
                if stop.unit() < self.needless.fetch_min(stop.unit(), Ordering::Relaxed) {
                    *failure = Some(stop);
                }
            }
            done += 1;
        }
        done
    }

    fn is_finished(&self) -> bool {
        self.unfinished.load(Ordering::Acquire) == 0
    }

    fn ends_within(&self, patience: &Patience) -> bool {
        while !self.is_finished() {
            if !patience.lasts() {
                return false;
            }
            std::hint::spin_loop();
        }
        true
    }

    fn wait(&self, started: Instant) {
        if !self.is_finished() && !self.ends_within(&Patience::after_work(started, PATIENCE)) {
            let mut asleep = self.asleep.lock().unwrap_or_else(PoisonError::into_inner);
            *asleep = true;
            drop(self.finished.wait_while(asleep, |_| !self.is_finished()));
        }
    }
}
