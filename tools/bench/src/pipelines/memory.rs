//! The most memory that a pipeline takes on its way from file to file, as `isokern run` goes it.

use anyhow::{Context, Result};
use isokern::Device;
use isokern_pipelines::arrays::Arrays;
use isokern_pipelines::{Options, Pipeline};
use std::{fmt, fs};

/// What the peak may be, over the size of input and output.
const LIMIT: f64 = 1.5;

/// Sizes in bytes.
pub struct Footprint {
    input: u64,
    output: u64,
    /// How far the resident memory of the process rose.
    pub peak: u64,
}

impl Footprint {
    pub fn of(pipeline: &Pipeline, input: &Arrays) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let (from, to) = (folder.path().join("in.npz"), folder.path().join("out.npz"));
        input.write(&from)?;
        let device = Device::open("cpu")?;

        // SAFETY: it only gives free memory back, which would otherwise be reused unseen.
        unsafe { libc::malloc_trim(0) };
        fs::write("/proc/self/clear_refs", "5").context("cannot reset the peak of memory")?;
        let before = peak_resident_bytes()?;
        let input = Arrays::read(&from)?;
        pipeline.load(&device, &input, &Options::default())?.compute()?.write(&to)?;
        let peak = peak_resident_bytes()? - before;
        Ok(Self { input: from.metadata()?.len(), output: to.metadata()?.len(), peak })
    }
}

impl fmt::Display for Footprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [input, output, peak] = [self.input, self.output, self.peak].map(|it| it as f64 / 1e6);
        let ratio = peak / (input + output);
        let verdict = if ratio <= LIMIT { "" } else { ", missed" };
        write!(f, "{peak:.1} MB for {input:.1} in and {output:.1} out: ")?;
        write!(f, "{ratio:.2} times (at most {LIMIT}{verdict})")
    }
}

fn peak_resident_bytes() -> Result<u64> {
    let status = fs::read_to_string("/proc/self/status")?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    Ok(line.context("the system does not tell the peak of memory")?.trim().parse::<u64>()? * 1024)
}
