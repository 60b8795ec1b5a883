//! The detector pipelines on the CPU: their kernels alone, with the input already loaded.

use crate::Session;
use crate::report::Rival;
use anyhow::{Context, Result, ensure};
use isokern::{Device, DeviceOptions};
use isokern_pipelines::arrays::Arrays;
use isokern_pipelines::{Loaded, Options, Pipeline};
use std::hint::black_box;

/// What `memcpy` moved in a second on the machine where upstream's code was timed.
const UPSTREAM_COPY_RATE: f64 = 8e9;
const COPY_BYTES: usize = 48 << 20;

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
    /// The input, and how many it has of what upstream's time is given for.
    fn input(&self, pipeline: &Pipeline) -> Result<(Arrays, usize)> {
        let size = pipeline.usual_size();
        let input = pipeline.generate_variant(self.variant, size, 1)?;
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
    let open = |threads| Device::open_with("cpu", &DeviceOptions::new().threads(threads));
    let (one_thread, two_threads) = (open(1)?, open(2)?);
    let (from, mut to) = (vec![1_u8; COPY_BYTES], vec![0; COPY_BYTES]);
    let mut copy = || {
        black_box(&mut to).copy_from_slice(&from);
        Ok(())
    };
    let compute = |loaded: &Loaded<'_>| Ok(loaded.compute().map(drop)?);

    for case in CASES {
        if !session.wants("cpu", case.name) {
            continue;
        }
        let pipeline = Pipeline::named(case.pipeline).context("a pipeline is missing")?;
        let (input, units) = case.input(pipeline)?;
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
        session.add(
            "cpu",
            case.name,
            Rival { peer: "itself on one core", target: Some(1.8) },
            &timing,
        );
    }
    Ok(())
}
