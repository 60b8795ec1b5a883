use crate::measure::Timing;
use anyhow::{Context, Result};
use serde::Serialize;
use std::io::Write;
use std::path::Path;
use std::time::Duration;

/// One comparison. Its fields are those of the JSON report.
#[derive(Serialize)]
pub struct Row {
    pub name: String,
    pub backend: &'static str,
    pub peer: &'static str,
    /// The peer's time over ours: the median over the rounds.
    pub ratio: f64,
    pub target: Option<f64>,
    pub ratio_quartiles: [f64; 2],
    our_seconds: f64,
    peer_seconds: f64,
}

/// Whom a workload is compared with.
#[derive(Clone, Copy)]
pub struct Rival {
    pub peer: &'static str,
    /// The ratio to reach, or `None` where it is only reported.
    pub target: Option<f64>,
}

impl Row {
    pub fn new(name: &str, backend: &'static str, rival: Rival, timing: &Timing) -> Self {
        Self {
            name: name.to_owned(),
            backend,
            peer: rival.peer,
            ratio: timing.ratio.median,
            target: rival.target,
            ratio_quartiles: [timing.ratio.low, timing.ratio.high],
            our_seconds: timing.our_seconds,
            peer_seconds: timing.peer_seconds,
        }
    }

    pub fn print_headings() {
        println!("| Work | Backend | Peer | isokern | Peer's time | Ratio | Quartiles | Target |");
        println!("|---|---|---|--:|--:|--:|--:|---|");
    }

    pub fn print(&self) {
        let Self { name, backend, peer, ratio, ratio_quartiles: [low, high], .. } = self;
        let [ours, theirs] = [self.our_seconds, self.peer_seconds].map(Duration::from_secs_f64);
        let target = match self.target {
            Some(target) if *ratio >= target => format!("{target:.2}"),
            Some(target) => format!("{target:.2}, missed"),
            None => "none".to_owned(),
        };
        println!(
            "| {name:<22} | {backend:<6} | {peer:<19} | {ours:>8.1?} | {theirs:>8.1?} | {ratio:>5.2} \
             | {low:.2} to {high:.2} | {target} |"
        );
    }
}

/// Writes a report, which appears under its name only once it is whole.
pub fn write(path: &Path, text: &str) -> Result<()> {
    isokern_runtime::write_atomically(path, |file| writeln!(file, "{text}"))
        .with_context(|| format!("cannot write {}", path.display()))
}
