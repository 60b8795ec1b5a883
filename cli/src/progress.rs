use indicatif::{ProgressBar, ProgressStyle};
use std::time::Duration;
use tracing_subscriber::filter::LevelFilter;

/// Keeps the clock going through one long step.
const TICK: Duration = Duration::from_millis(250);

/// A bar on standard error, if that is a terminal and no log goes there. Dropping it erases it.
pub struct Progress(ProgressBar);

impl Progress {
    /// Starts the first of `steps` steps.
    pub fn new(steps: usize, first: &'static str) -> Self {
        let is_logging = LevelFilter::current() != LevelFilter::OFF;
        let bar = if is_logging { ProgressBar::hidden() } else { ProgressBar::new(steps as u64) };
        let style = ProgressStyle::with_template("{msg:18} {wide_bar} {pos}/{len} {elapsed:>4}");
        bar.set_style(style.expect("the template is valid"));
        bar.set_message(first);
        if !bar.is_hidden() {
            bar.enable_steady_tick(TICK);
        }
        Self(bar)
    }

    /// Ends a step, and starts the next.
    pub fn next(&self, step: &'static str) {
        self.0.inc(1);
        self.0.set_message(step);
    }

    pub fn is_shown(&self) -> bool {
        !self.0.is_hidden()
    }

    /// Writes a line above the bar.
    pub fn note(&self, line: &str) {
        self.0.suspend(|| crate::note(line));
    }

    pub fn set(&self, done: usize, steps: usize) {
        self.0.set_length(steps as u64);
        self.0.set_position(done as u64);
    }
}
