//! What a device has done, and how long that took.

mod counts;
mod recorder;
mod table;
mod trace;

pub use counts::Counts;
pub(crate) use recorder::{Meter, Recorder};

use std::time::Duration;

/// What a device has done since it was opened. `Display` prints it as a table.
#[derive(Clone, Debug, Default)]
pub struct Profile {
    device: String,
    rows: Vec<ProfileRow>,
    spans: Vec<Span>,
    /// The name of each thread that a span refers to.
    threads: Vec<String>,
}

/// The sum of all work of one kind.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProfileRow {
    /// The kind of work.
    pub activity: Activity,
    /// The kernel concerned, with its path. A copy has none.
    pub kernel: Option<&'static str>,
    /// How often it was done.
    pub calls: u64,
    /// By the host's clock, from each call until the device had finished.
    pub host_time: Duration,
    /// By the device's own clock, where the backend has one.
    pub device_time: Option<Duration>,
    /// What was copied, or the size of the views that the launches were given.
    pub bytes: u64,
    /// Registers of each thread, where the backend tells.
    pub registers: Option<u32>,
    /// Bytes of each thread that did not fit in registers, where the backend tells.
    pub spilled_bytes: Option<u32>,
    /// What the launches did, on a simulated device.
    pub counts: Option<Counts>,
}

/// A kind of work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Activity {
    /// Running a kernel.
    Launch,
    /// Copying to the device.
    Upload,
    /// Copying from the device.
    Download,
    /// Running the vendor's compiler.
    Compile,
    /// Loading a kernel from the cache on disk.
    CacheHit,
    /// Loading a kernel from a bundle.
    Unbundle,
}

/// One call, on the host's clock.
#[derive(Clone, Copy, Debug)]
struct Span {
    row: usize,
    thread: usize,
    start: Duration,
    length: Duration,
    bytes: usize,
}

impl Profile {
    /// One row for each kernel and kind of work, in order of first appearance.
    pub fn rows(&self) -> &[ProfileRow] {
        &self.rows
    }
}

impl Activity {
    fn name(self) -> &'static str {
        match self {
            Self::Launch => "launch",
            Self::Upload => "upload",
            Self::Download => "download",
            Self::Compile => "compile",
            Self::CacheHit => "cache hit",
            Self::Unbundle => "unbundle",
        }
    }
}
