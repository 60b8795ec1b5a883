use std::time::{Duration, Instant};

/// Several times what it takes to sleep and wake.
const MOST: Duration = Duration::from_millis(1);

/// How long a thread polls before it sleeps: a sixteenth of the time that it has just worked, so
/// that a wake-up is small beside the launch and polling is too.
pub(crate) struct Patience(Instant);

impl Patience {
    pub fn of(time: Duration) -> Self {
        Self(Instant::now() + time)
    }

    /// From now on, and for at least `least`.
    pub fn after_work(started: Instant, least: Duration) -> Self {
        let now = Instant::now();
        Self(now + ((now - started) / 16).clamp(least, MOST))
    }

    pub fn lasts(&self) -> bool {
        Instant::now() < self.0
    }
}
