use crate::module::Task;
use crate::workers::Workers;
use isokern_runtime::{Failure, StandardFloatMode};
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

/// How long the launching thread polls for the last pieces before it sleeps.
const PATIENCE: Duration = Duration::from_micros(50);

/// Pieces in each thread's share: enough to even out the load, few enough to cost nothing.
const PIECES_PER_SHARE: usize = 16;

/// Long pieces are a multiple of this, so that they start on a cache line and vectorise whole.
const PIECE_MULTIPLE: usize = 64;

/// A launch that several threads work on.
///
/// Each thread starts on its own share, which is the same from launch to launch and so may still be
/// in its cache, and then takes pieces of the others'. The launch is over when the pieces are done:
/// it never waits for a worker that has yet to wake.
pub(crate) struct Job {
    task: Task,
    positions: Range<usize>,
    piece_size: usize,
    shares: Box<[Share]>,
    workers: Arc<Workers>,
    /// Workers that have been asked to join.
    called: AtomicUsize,
    unfinished: AtomicUsize,
    failure: OnceLock<Failure>,
    asleep: Mutex<bool>,
    finished: Condvar,
}

/// Pieces that nobody has taken yet, on cache lines of their own.
#[repr(align(128))]
struct Share {
    next: AtomicUsize,
    end: usize,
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
    ) -> Result<(), Failure> {
        let threads = workers.threads().min(positions.len());
        let mut piece_size = positions.len().div_ceil(threads * PIECES_PER_SHARE);
        if piece_size > PIECE_MULTIPLE {
            piece_size = piece_size.next_multiple_of(PIECE_MULTIPLE);
        }
        let pieces = positions.len().div_ceil(piece_size);
        let share = |thread| Share {
            next: AtomicUsize::new(pieces * thread / threads),
            end: pieces * (thread + 1) / threads,
        };
        let job = Arc::new(Self {
            task,
            positions,
            piece_size,
            shares: (0..threads).map(share).collect(),
            workers: Arc::clone(workers),
            called: AtomicUsize::new(0),
            unfinished: AtomicUsize::new(pieces),
            failure: OnceLock::new(),
            asleep: Mutex::new(false),
            finished: Condvar::new(),
        });
        if let Some(pool) = workers.host_pool() {
            pool.run(threads, &|thread| job.take_part(thread));
        }
        // It also does whatever a host's pool has left out.
        job.take_part(0);
        job.wait();
        job.failure.get().cloned().map_or(Ok(()), Err)
    }

    fn take_part(self: &Arc<Self>, thread: usize) {
        let _mode = StandardFloatMode::enter();
        self.finish(self.work(thread));
    }

    /// Takes pieces until there are none, and counts them. The launching thread is number 0.
    pub fn work(self: &Arc<Self>, thread: usize) -> usize {
        // Waking a thread takes microseconds, so each that joins wakes only two more.
        let workers = self.shares.len() - 1;
        if self.called.load(Ordering::Relaxed) < workers && !self.is_finished() {
            for worker in (self.called.fetch_add(2, Ordering::Relaxed)..workers).take(2) {
                self.workers.call(worker, Arc::clone(self));
            }
        }
        let (before, from_own) = self.shares.split_at(thread % self.shares.len());
        from_own.iter().chain(before).map(|share| self.drain(share)).sum()
    }

    /// Reports the pieces that a thread has done.
    pub fn finish(&self, done: usize) {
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
        while let piece = share.next.fetch_add(1, Ordering::Relaxed)
            && piece < share.end
        {
            let start = self.positions.start + piece * self.piece_size;
            let end = start + self.piece_size.min(self.positions.end - start);
            if self.failure.get().is_none()
                // SAFETY: each piece is taken once, and the launch lasts while one is unfinished.
                && let Err(failure) = unsafe { self.task.run(start..end) }
            {
                self.failure.get_or_init(|| failure);
            }
            done += 1;
        }
        done
    }

    fn is_finished(&self) -> bool {
        self.unfinished.load(Ordering::Acquire) == 0
    }

    fn wait(&self) {
        let started = Instant::now();
        while !self.is_finished() {
            if started.elapsed() > PATIENCE {
                let mut asleep = self.asleep.lock().unwrap_or_else(PoisonError::into_inner);
                *asleep = true;
                drop(self.finished.wait_while(asleep, |_| !self.is_finished()));
            }
            std::hint::spin_loop();
        }
    }
}
