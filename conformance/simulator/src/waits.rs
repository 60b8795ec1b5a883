//! Counts how often the host waits for a simulated device, which a real one would spend idle.

use std::cell::Cell;

#[derive(Clone, Copy, Default)]
struct Waits {
    /// Those between two launches.
    counted: u32,
    /// Those since the last launch, if there has been one.
    latest: Option<u32>,
}

thread_local! {
    static WAITS: Cell<Waits> = Cell::default();
}

/// How often this thread waits during `work`, from its first launch to its last. A profiled device
/// waits for each.
pub fn host_waits<T>(work: impl FnOnce() -> T) -> (T, u32) {
    WAITS.take();
    (work(), WAITS.take().counted)
}

pub(crate) fn note_wait() {
    let Waits { counted, latest } = WAITS.get();
    WAITS.set(Waits { counted, latest: latest.map(|it| it.saturating_add(1)) });
}

pub(crate) fn note_launch() {
    let Waits { counted, latest } = WAITS.get();
    WAITS.set(Waits { counted: counted.saturating_add(latest.unwrap_or(0)), latest: Some(0) });
}
