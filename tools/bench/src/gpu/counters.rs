//! What the simulators count of the algorithms and the pipelines, beside its target.

use crate::kernels;
use crate::session::is_wanted;
use crate::workload::{self, Workload};
use anyhow::Result;
use isokern::algorithms::{self, Binning, Sum};
use isokern::{Activity, Buffer, Counts, Device, DeviceOptions, DeviceType, ViewMut, gpu_hd};
use isokern_pipelines::{Options, Pipeline};

/// The targets are for the first.
const DEVICES: [&str; 2] = ["cuda-simulated", "hip-simulated"];
const LANES: [f64; 2] = [32.0, 64.0];

const KEYS: usize = 1 << 21;
const KEYS_IN_SECTOR: f64 = 8.0;
const WEIGHTS: usize = 1 << 17;
const BINS: usize = 4096;
const GRID_SIDE: usize = 4096;
const MATRIX_SIDE: usize = 512;
const MILLION: f64 = 1e6;

/// The most warp instructions and sectors of each pipeline, in millions.
const PIPELINE_TARGETS: [(&str, Option<f64>, f64); 5] = [
    ("tpc-decode", Some(92.0), 42.5),
    ("tpc-dedx", Some(38.5), 25.5),
    ("tpc-occupancy", None, 5.5),
    ("tpc-tracks", Some(23.1), 13.5),
    ("pixel-tracks", None, 1.65),
];

#[derive(Clone, Copy)]
enum Target {
    None,
    AtMost(f64),
    AtLeast(f64),
}

/// The counts of each kernel, with its number of launches and its path.
struct Run(Vec<(Counts, u64, &'static str)>);

impl Run {
    fn on_each(work: impl Fn(&Device) -> Result<()> + Sync) -> Result<[Self; 2]> {
        let run = |name| -> Result<Self> {
            let device = Device::open_with(name, &DeviceOptions::new().profile(true))?;
            work(&device)?;
            let profile = device.profile();
            let launches = profile.rows().iter().filter(|row| row.activity == Activity::Launch);
            Ok(Self(
                launches.filter_map(|row| Some((row.counts?, row.calls, row.kernel?))).collect(),
            ))
        };
        let (nvidia, amd) = rayon::join(|| run(DEVICES[0]), || run(DEVICES[1]));
        Ok([nvidia?, amd?])
    }

    fn instructions(&self) -> f64 {
        self.0.iter().map(|(counts, ..)| counts.instructions as f64).sum()
    }

    fn sectors(&self) -> f64 {
        self.0.iter().map(|(counts, ..)| counts.sectors as f64).sum()
    }

    /// The threads of a launch and the stack, for each kernel with a tenth of the instructions.
    fn large_kernels(&self) -> impl Iterator<Item = (f64, f64)> {
        let large =
            self.0.iter().filter(|it| it.0.instructions as f64 >= self.instructions() / 10.0);
        large.map(|(counts, calls, _)| ((counts.threads / calls) as f64, counts.stack_bytes as f64))
    }
}

/// Returns how many pieces of work the filters chose.
pub fn print(filters: &[String]) -> Result<usize> {
    println!("\n| Work | Counter | compute_90 | Target | gfx90a |\n|---|---|--:|---|--:|");
    let mut chosen = 0;
    type Algorithm = fn(&Device, &mut Buffer<u32>) -> Result<(), isokern::Error>;
    let algorithms: [(_, Algorithm, _, _); 2] = [
        ("sort", |device, keys| algorithms::sort(device, keys), 14.0, 18.0),
        ("scan", |device, keys| algorithms::exclusive_scan(device, keys, Sum), 0.8, 2.2),
    ];
    let mut random = fastrand::Rng::with_seed(1);
    let keys: Vec<u32> = (0..KEYS).map(|_| random.u32(..)).collect();
    for (name, run, instructions, sectors) in algorithms {
        if is_wanted(filters, "counts", name) {
            let runs = Run::on_each(|device| Ok(run(device, &mut device.upload(&keys)?)?))?;
            let each = runs.each_ref().map(|it| it.instructions() / KEYS as f64);
            row(name, "warp instructions a key", 2, each, Target::AtMost(instructions));
            let times = runs.each_ref().map(|it| it.sectors() * KEYS_IN_SECTOR / KEYS as f64);
            row(name, "sectors over the data", 2, times, Target::AtMost(sectors));
            chosen += 1;
        }
    }
    if is_wanted(filters, "counts", "exact sums") {
        print_exact_sums(&keys[..WEIGHTS])?;
        chosen += 1;
    }
    let stencil =
        (workload::stencil(GRID_SIDE), "a thread's instructions a point", GRID_SIDE.pow(2));
    let product = workload::matmul::<kernels::GpuMatmul>(MATRIX_SIDE);
    let product = (product, "a thread's instructions a product", MATRIX_SIDE.pow(3));
    for (work, counter, units) in [stencil, product] {
        if is_wanted(filters, "counts", &work.name) {
            print_kernel(&work, counter, units)?;
            chosen += 1;
        }
    }
    for (name, instructions, sectors) in PIPELINE_TARGETS {
        if let Some(pipeline) = Pipeline::named(name).filter(|_| is_wanted(filters, "counts", name))
        {
            print_pipeline(pipeline, instructions.map_or(Target::None, Target::AtMost), sectors)?;
            chosen += 1;
        }
    }
    Ok(chosen)
}

/// A listing's loop also holds the code that reports a failure, which this leaves out.
fn print_kernel(work: &Workload, counter: &str, units: usize) -> Result<()> {
    let inputs = work.inputs();
    let runs = Run::on_each(|device| {
        let (a, b) = (device.upload(&inputs[0])?, device.upload(&inputs[1])?);
        let launch =
            |out: ViewMut<'_, f32>| (work.launch)(device, work.size, out, a.view(), b.view());
        work.check("the simulator", &inputs, &device.collect(work.output_len, launch)?)
    })?;
    // The download has a kernel too.
    let own = |run: &Run| -> f64 {
        let launches = run.0.iter().filter(|it| it.2.contains(work.function));
        launches.map(|it| it.0.instructions as f64).sum()
    };
    let each = [0, 1].map(|it| own(&runs[it]) * LANES[it] / units as f64);
    row(&work.name, counter, 2, each, Target::None);
    Ok(())
}

/// So many of the lowest bins.
#[derive(Clone, Copy, DeviceType)]
struct Modulo(u32);

#[gpu_hd]
impl Binning<u32> for Modulo {
    fn bin(self, key: &u32) -> Option<usize> {
        Some((key % self.0) as usize)
    }
}

fn print_exact_sums(keys: &[u32]) -> Result<()> {
    let weights = Vec::from_iter(keys.iter().map(|key| (key >> 12) as f32 / 1e6));
    let works = [
        ("exact sum", None),
        ("weighted histogram", Some(BINS as u32)),
        ("the same, in one bin", Some(1)),
    ];
    for (name, bins_in_use) in works {
        let runs = Run::on_each(|device| {
            let (keys, weights) = (device.upload(keys)?, device.upload(&weights)?);
            match bins_in_use.map(Modulo) {
                None => drop(algorithms::exact_sum(device, &weights)?),
                Some(it) => {
                    drop(algorithms::weighted_histogram(device, &keys, weights.view(), it, BINS)?)
                }
            }
            Ok(())
        })?;
        let each = |of: fn(&Run) -> f64| runs.each_ref().map(|it| of(it) / keys.len() as f64);
        row(name, "warp instructions a value", 2, each(Run::instructions), Target::None);
        row(name, "sectors a value", 2, each(Run::sectors), Target::None);
    }
    Ok(())
}

fn print_pipeline(pipeline: &Pipeline, instructions: Target, sectors: f64) -> Result<()> {
    let (name, input) = (pipeline.name(), pipeline.generate(pipeline.usual_size(), 1)?);
    let device = Device::open(DEVICES[0])?;
    let loaded = pipeline.load(&device, &input, &Options::default())?;
    let (results, waits) = isokern_simulator::host_waits(|| loaded.compute());
    drop(results?);
    // Both devices have the same host code.
    row(name, "host waits", 0, [waits.into(); 2], Target::AtMost(3.0));

    let runs = Run::on_each(|device| {
        Ok(pipeline.load(device, &input, &Options::default())?.compute().map(drop)?)
    })?;
    let figure = |of: fn(&Run) -> f64| runs.each_ref().map(of);
    row(
        name,
        "warp instructions, in millions",
        1,
        figure(|it| it.instructions() / MILLION),
        instructions,
    );
    row(
        name,
        "sectors, in millions",
        2,
        figure(|it| it.sectors() / MILLION),
        Target::AtMost(sectors),
    );
    if name.starts_with("tpc") {
        let threads = figure(|it| it.large_kernels().map(|it| it.0).fold(f64::INFINITY, f64::min));
        row(name, "fewest threads of a large kernel", 0, threads, Target::AtLeast(30_000.0));
        let stack = figure(|it| it.large_kernels().map(|it| it.1).fold(0.0, f64::max));
        row(name, "most stack of one, in bytes", 0, stack, Target::AtMost(256.0));
    }
    Ok(())
}

fn row(work: &str, counter: &str, decimals: usize, [nvidia, amd]: [f64; 2], target: Target) {
    let (target, is_met) = match target {
        Target::None => ("none".to_owned(), true),
        Target::AtMost(most) => (format!("≤ {most}"), nvidia <= most),
        Target::AtLeast(least) => (format!("≥ {least}"), nvidia >= least),
    };
    let verdict = if is_met { "" } else { ", missed" };
    println!("| {work} | {counter} | {nvidia:.decimals$} | {target}{verdict} | {amd:.decimals$} |");
}
