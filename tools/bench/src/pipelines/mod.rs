//! The detector pipelines on the CPU: their speed, their memory, and how both grow.

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod memory;

use crate::Session;
use crate::measure::Effort;
use crate::report::Rival;
use anyhow::{Context, Result, ensure};
use isokern::{Device, DeviceOptions};
use isokern_pipelines::arrays::Arrays;
use isokern_pipelines::{Loaded, Options, Pipeline};
use std::hint::black_box;

/// What `memcpy` moved in a second on the machine where upstream's code was timed.
const UPSTREAM_COPY_RATE: f64 = 8e9;
const COPY_BYTES: usize = 48 << 20;
/// How much larger the input of a growth row is.
const GROWTH: usize = 10;

struct Case {
    name: &'static str,
    pipeline: &'static str,
    variant: &'static str,
    /// Upstream's C++ on one thread, for each digit, cluster or track.
    upstream_nanoseconds: f64,
    target: f64,
}

const fn case(
    name: &'static str,
    pipeline: &'static str,
    variant: &'static str,
    upstream_nanoseconds: f64,
    target: f64,
) -> Case {
    Case { name, pipeline, variant, upstream_nanoseconds, target }
}

const CASES: &[Case] = &[
    case("tpc-decode row-based", "tpc-decode", "row12", 14.6, 5.0),
    case("tpc-decode link-based", "tpc-decode", "link", 23.8, 5.0),
    case("tpc-decode dense", "tpc-decode", "dense", 28.6, 5.0),
    case("tpc-dedx", "tpc-dedx", "polynomial", 291.0, 3.0),
    case("tpc-occupancy", "tpc-occupancy", "continuous", 1.95, 1.2),
    case("tpc-tracks", "tpc-tracks", "continuous", 1430.0, 2.0),
    case("tpc-tracks with labels", "tpc-tracks", "continuous", 1430.0 + 3050.0, 2.0),
    case("pixel-tracks", "pixel-tracks", "phase1", 101.0, 2.0),
];

impl Case {
    fn pipeline(&self) -> Result<&'static Pipeline> {
        Pipeline::named(self.pipeline).context("a pipeline is missing")
    }

    /// The input, and how many it has of what upstream's time is given for.
    fn input(&self, variant: &str, size: usize) -> Result<(Arrays, usize)> {
        let input = self.pipeline()?.generate_variant(variant, size, 1)?;
        Ok(match self.name {
            "tpc-tracks" => (input.with("mc_enabled", 0_u8), size),
            "tpc-dedx" => {
                let clusters = input.get("sample_row").context("the input has no samples")?.len();
                (input, clusters)
            }
            _ => (input, size),
        })
    }
}

pub fn measure(session: &mut Session) -> Result<()> {
    for case in CASES {
        if session.wants("cpu", case.name) {
            speed(session, case)?;
        }
        // These take minutes and gigabytes, so only a filter selects them.
        let name = format!("growth of {}", case.name);
        if session.filters.iter().any(|it| it.contains("growth") && name.contains(it)) {
            growth(session, case, &name)?;
        }
    }
    Ok(())
}

/// The kernels alone, with the input already loaded.
fn speed(session: &mut Session, case: &Case) -> Result<()> {
    let open = |threads| Device::open_with("cpu", &DeviceOptions::new().threads(threads));
    let (one_thread, two_threads) = (open(1)?, open(2)?);
    let (from, mut to) = (vec![1_u8; COPY_BYTES], vec![0; COPY_BYTES]);
    let mut copy = || {
        black_box(&mut to).copy_from_slice(&from);
        Ok(())
    };
    let compute = |loaded: &Loaded<'_>| Ok(loaded.compute().map(drop)?);

    let pipeline = case.pipeline()?;
    let (input, units) = case.input(case.variant, pipeline.usual_size())?;
    let alone = pipeline.load(&one_thread, &input, &Options::default())?;
    let paired = pipeline.load(&two_threads, &input, &Options::default())?;
    let differences =
        alone.compute()?.download()?.arrays.differences(&paired.compute()?.download()?.arrays);
    ensure!(differences.is_empty(), "{} on two threads: {}", case.name, differences[0]);

    let upstream_seconds = case.upstream_nanoseconds * 1e-9 * units as f64;
    let copies = upstream_seconds * UPSTREAM_COPY_RATE / COPY_BYTES as f64;
    let timing = session.effort.compare(&mut || compute(&alone), &mut copy)?;
    let upstream = Rival { peer: "upstream, estimated", target: Some(case.target) };
    session.add("cpu", case.name, upstream, &timing.with_peer_scaled(copies));

    let timing = session.effort.compare(&mut || compute(&paired), &mut || compute(&alone))?;
    session.add("cpu", case.name, Rival { peer: "itself on one core", target: Some(1.8) }, &timing);
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    session.notes.push(format!(
        "Peak memory of {}: {}",
        case.name,
        memory::Footprint::of(pipeline, &input)?
    ));
    Ok(())
}

/// Checking, loading and computing, against the same on a tenth of the input.
fn growth(session: &mut Session, case: &Case, name: &str) -> Result<()> {
    let pipeline = case.pipeline()?;
    // No container holds ten times a full one of Phase 1.
    let (variant, size) = match case.pipeline {
        "pixel-tracks" => ("heavy-ion", 26_214),
        _ => (case.variant, pipeline.usual_size()),
    };
    let (small, large) = (case.input(variant, size)?.0, case.input(variant, GROWTH * size)?.0);
    // A fresh device each time, so that neither side finds its memory already mapped.
    let run = |input| -> Result<()> {
        let device = Device::open_with("cpu", &DeviceOptions::new().threads(1))?;
        Ok(pipeline.load(&device, input, &Options::default())?.compute().map(drop)?)
    };
    let effort = Effort { rounds: session.effort.rounds / 3, ..session.effort };
    let timing = effort.compare(&mut || run(&large), &mut || run(&small))?;
    let rival = Rival { peer: "ten tenths of it", target: None };
    session.add("cpu", name, rival, &timing.with_peer_scaled(GROWTH as f64));

    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        let [small, large] = [&small, &large].map(|input| memory::Footprint::of(pipeline, input));
        let (small, large) = (small?, large?);
        let factor = large.peak as f64 / small.peak as f64;
        session.notes.push(format!("Memory {name}: {factor:.1} times, to {large}"));
    }
    Ok(())
}
