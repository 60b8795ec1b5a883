//! The detector pipelines: their speed, their memory, and how both grow.

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod memory;

use crate::Session;
use crate::measure::{Effort, Timing};
use crate::report::Rival;
use anyhow::{Context, Result, ensure};
use isokern::{Device, DeviceOptions};
use isokern_pipelines::arrays::{Array, Arrays};
use isokern_pipelines::{Loaded, Options, Pipeline};
use std::hint::black_box;

/// How much larger the input of a growth row is.
const GROWTH: usize = 10;

struct Case {
    name: &'static str,
    pipeline: &'static str,
    variant: &'static str,
}

const fn case(name: &'static str, pipeline: &'static str, variant: &'static str) -> Case {
    Case { name, pipeline, variant }
}

const CASES: &[Case] = &[
    case("tpc-decode row-based", "tpc-decode", "row12"),
    case("tpc-decode link-based", "tpc-decode", "link"),
    case("tpc-decode dense", "tpc-decode", "dense"),
    case("tpc-dedx", "tpc-dedx", "polynomial"),
    case("tpc-occupancy", "tpc-occupancy", "continuous"),
    case("tpc-tracks", "tpc-tracks", "continuous"),
    case("tpc-tracks with labels", "tpc-tracks", "continuous"),
    case("pixel-tracks", "pixel-tracks", "phase1"),
];

impl Case {
    fn pipeline(&self) -> Result<&'static Pipeline> {
        Pipeline::named(self.pipeline).context("a pipeline is missing")
    }

    fn input(&self, variant: &str, size: usize) -> Result<Arrays> {
        let input = self.pipeline()?.generate_variant(variant, size, 1)?;
        Ok(if self.name == "tpc-tracks" { input.with("mc_enabled", 0_u8) } else { input })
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

    let pipeline = case.pipeline()?;
    let input = case.input(case.variant, pipeline.usual_size())?;
    let alone = pipeline.load(&one_thread, &input, &Options::default())?;
    let paired = pipeline.load(&two_threads, &input, &Options::default())?;
    let timing = compare(session.effort, case, &paired, &alone)?;
    session.add("cpu", case.name, Rival { peer: "itself on one core", target: Some(1.8) }, &timing);
    let mut floor = memory_floor(&input, &alone.compute()?.download()?.arrays);
    let timing = session.effort.compare(&mut || compute(&alone), &mut floor)?;
    session.add("cpu", case.name, Rival { peer: "its memory floor", target: None }, &timing);
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    session.notes.push(format!(
        "Peak memory of {}: {}",
        case.name,
        memory::Footprint::of(pipeline, &input)?
    ));
    Ok(())
}

/// The kernels alone, beside the same on all of the processor's cores.
#[cfg(feature = "gpu")]
pub fn measure_on_gpu(session: &mut Session, gpu: &Device) -> Result<()> {
    let (backend, cpu) = (gpu.info().backend, Device::open("cpu")?);
    for case in CASES {
        if !session.wants(backend, case.name) {
            continue;
        }
        let pipeline = case.pipeline()?;
        let input = case.input(case.variant, pipeline.usual_size())?;
        let ours = pipeline.load(gpu, &input, &Options::default())?;
        let theirs = pipeline.load(&cpu, &input, &Options::default())?;
        let timing = compare(session.effort, case, &ours, &theirs)?;
        session.add(backend, case.name, Rival { peer: "itself on the CPU", target: None }, &timing);
    }
    Ok(())
}

/// Fails unless both give the same bits.
fn compare(effort: Effort, case: &Case, ours: &Loaded<'_>, peer: &Loaded<'_>) -> Result<Timing> {
    let differences =
        ours.compute()?.download()?.arrays.differences(&peer.compute()?.download()?.arrays);
    ensure!(differences.is_empty(), "{} differs from itself: {}", case.name, differences[0]);
    effort.compare(&mut || compute(ours), &mut || compute(peer))
}

fn compute(loaded: &Loaded<'_>) -> Result<()> {
    Ok(loaded.compute().map(drop)?)
}

/// One thread's reading of as many bytes as the input has, and writing of as many as the output has.
fn memory_floor(input: &Arrays, output: &Arrays) -> impl FnMut() -> Result<()> + use<> {
    let words = |arrays: &Arrays| {
        let bits = |array: &Array| array.len() * array.type_name()[1..].parse().unwrap_or(8);
        vec![1u64; arrays.names().filter_map(|name| arrays.get(name)).map(bits).sum::<usize>() / 64]
    };
    let (read, mut written) = (words(input), words(output));
    move || {
        let digest = black_box(&read).iter().fold(0, |digest, word| digest ^ word);
        black_box(&mut written).fill(digest);
        Ok(())
    }
}

/// Checking, loading and computing, against the same on a tenth of the input.
fn growth(session: &mut Session, case: &Case, name: &str) -> Result<()> {
    let pipeline = case.pipeline()?;
    // No container holds ten times a full one of Phase 1.
    let (variant, size) = match case.pipeline {
        "pixel-tracks" => ("heavy-ion", 26_214),
        _ => (case.variant, pipeline.usual_size()),
    };
    let (small, large) = (case.input(variant, size)?, case.input(variant, GROWTH * size)?);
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
