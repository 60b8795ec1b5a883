use super::{Activity, Counts, Profile, ProfileRow, Span};
use crate::lock::lock;
use crate::{Context, Dispatch, Failure, Module, Resources};
use std::collections::HashMap;
use std::ops::AddAssign;
use std::sync::Mutex;
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

/// Later calls count in the rows alone, so that a job can run for days with profiling on.
const MAX_SPANS: usize = 1 << 18;

pub(crate) struct Recorder {
    origin: Instant,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    profile: Profile,
    rows: HashMap<(Activity, Option<&'static str>), usize>,
    threads: HashMap<ThreadId, usize>,
}

/// Runs the modules of one launch, and collects what their backend tells.
#[derive(Default)]
pub(crate) struct Meter {
    on: bool,
    device_time: Option<Duration>,
    resources: Resources,
    counts: Option<Counts>,
}

impl Meter {
    pub fn is_on(&self) -> bool {
        self.on
    }

    pub fn describe(&mut self, module: &dyn Module) {
        if self.on {
            self.resources = module.resources();
        }
    }

    /// # Safety
    /// As for [`Module::run`].
    pub unsafe fn run(
        &mut self,
        module: &dyn Module,
        dispatch: &Dispatch<'_>,
    ) -> Result<(), Failure> {
        if !self.on {
            // SAFETY: the dispatch matches the kernel, and nothing else uses what it writes.
            return unsafe { module.run(dispatch) };
        }
        self.describe(module);
        // SAFETY: the dispatch matches the kernel, and nothing else uses what it writes.
        accumulate(&mut self.device_time, unsafe { module.run_timed(dispatch) }?);
        accumulate(&mut self.counts, module.take_counts());
        Ok(())
    }
}

fn accumulate<T: AddAssign + Default>(total: &mut Option<T>, part: Option<T>) {
    if let Some(part) = part {
        *total.get_or_insert_default() += part;
    }
}

impl Recorder {
    pub fn new() -> Self {
        Self { origin: Instant::now(), state: Mutex::default() }
    }

    /// Notes work that has just ended.
    fn add(
        &self,
        (activity, kernel): (Activity, Option<&'static str>),
        started: Instant,
        bytes: usize,
        meter: &Meter,
    ) {
        let length = started.elapsed();
        let State { profile, rows, threads } = &mut *lock(&self.state);
        let row = *rows.entry((activity, kernel)).or_insert_with(|| {
            profile.rows.push(ProfileRow {
                activity,
                kernel,
                calls: 0,
                host_time: Duration::ZERO,
                device_time: None,
                bytes: 0,
                registers: None,
                spilled_bytes: None,
                counts: None,
            });
            profile.rows.len() - 1
        });
        let sum = &mut profile.rows[row];
        sum.calls += 1;
        sum.host_time += length;
        accumulate(&mut sum.device_time, meter.device_time);
        accumulate(&mut sum.counts, meter.counts);
        sum.bytes = sum.bytes.saturating_add(bytes as u64);
        sum.registers = sum.registers.max(meter.resources.registers);
        sum.spilled_bytes = sum.spilled_bytes.max(meter.resources.spilled_bytes);

        if profile.spans.len() < MAX_SPANS {
            let current = thread::current();
            let thread = *threads.entry(current.id()).or_insert_with(|| {
                profile.threads.push(current.name().unwrap_or("unnamed").to_owned());
                profile.threads.len() - 1
            });
            profile.spans.push(Span { row, thread, start: started - self.origin, length, bytes });
        }
    }
}

impl Context {
    /// It has no rows unless profiling is on.
    pub fn profile(&self) -> Profile {
        let recorder = self.recorder.as_ref().filter(|_| self.process.is_current());
        let recorded = recorder.map(|it| lock(&it.state).profile.clone());
        Profile { device: self.info().to_string(), ..recorded.unwrap_or_default() }
    }

    pub(crate) fn record_launch<R>(
        &self,
        kernel: &'static str,
        bytes: impl FnOnce() -> usize,
        launch: impl FnOnce(&mut Meter) -> R,
    ) -> R {
        let mut meter = Meter { on: self.recorder.is_some(), ..Meter::default() };
        let Some(recorder) = &self.recorder else { return launch(&mut meter) };
        let started = Instant::now();
        let result = launch(&mut meter);
        recorder.add((Activity::Launch, Some(kernel)), started, bytes(), &meter);
        result
    }

    pub(crate) fn record_copy<R>(
        &self,
        activity: Activity,
        bytes: usize,
        copy: impl FnOnce() -> R,
    ) -> R {
        let started = self.recorder.as_ref().map(|recorder| (recorder, Instant::now()));
        let result = copy();
        if let Some((recorder, started)) = started {
            recorder.add((activity, None), started, bytes, &Meter::default());
        }
        result
    }

    pub(crate) fn record_load(&self, activity: Activity, kernel: &'static str, started: Instant) {
        tracing::debug!(device = %self.info(), kernel, time = ?started.elapsed(), "{}", activity.name());
        if let Some(recorder) = &self.recorder {
            recorder.add((activity, Some(kernel)), started, 0, &Meter::default());
        }
    }
}
