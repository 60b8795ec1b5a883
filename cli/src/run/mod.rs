mod conveyor;
mod frames;
mod ranks;
mod setting;

use crate::progress::Progress;
use anyhow::{Context, Result, anyhow, bail, ensure};
use frames::Frame;
use isokern::__private::write_atomically;
use isokern::{Bundle, Device, DeviceOptions};
use isokern_pipelines::arrays::Arrays;
use isokern_pipelines::{Options, Pipeline, Series};
use ranks::Rank;
use setting::Setting;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Arguments {
    /// What to run
    #[arg(value_parser = crate::pipeline_parser())]
    pipeline: &'static Pipeline,
    /// An .npz file for each time frame; for tpc-decode, also an .npy or plain file of pages
    #[arg(required = true)]
    inputs: Vec<PathBuf>,
    /// The .npz file to write, or the folder for one of each input; each appears whole or not at all
    #[arg(short, long)]
    output: PathBuf,
    /// Give or override a setting; a short array takes a list with commas
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<Setting>,
    /// An .npz file of arrays for all frames, which override a frame's own
    #[arg(long, value_name = "FILE")]
    calibration: Vec<PathBuf>,
    /// Skip each frame whose output is there, and no older than its inputs
    #[arg(long)]
    resume: bool,
    /// Under mpirun or srun, take all these frames and not just this rank's share
    #[arg(long)]
    all_frames: bool,
    /// auto, cpu, opencl, cuda, hip, cuda-simulated or hip-simulated, with an optional index as in
    /// cuda:1
    #[arg(long, default_value = "auto")]
    backend: String,
    /// Threads of the CPU backend [default: one for each processor]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// The folder of O2's TABLE-*.txt files, for tpc-decode [default:
    /// $O2_ROOT/share/Detectors/TPC/files]
    #[arg(long, value_name = "DIR")]
    mapping: Option<PathBuf>,
    /// Take the kernels from this file of `isokern bundle`, and call no compiler
    #[arg(long, value_name = "FILE")]
    bundle: Option<PathBuf>,
    /// Print the time, bytes, registers and spills of each kernel
    #[arg(long)]
    profile: bool,
    /// Write a timeline that Perfetto opens; each of several ranks adds its number to the name
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Ignore unknown arrays even if their names seem misspelt
    #[arg(long)]
    ignore_unknown: bool,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let options = arguments.mapping.iter().fold(Options::default(), Options::with_mapping);
    let is_series = frames::go_to_a_folder(arguments);
    let mut rank = Rank::from_environment()?;
    let own_file = |path: &Path| if is_series { rank.own_file(path) } else { path.to_owned() };
    let trace = arguments.trace.as_deref().map(own_file);
    if !is_series || arguments.all_frames {
        (rank.index, rank.count) = (0, 1);
    }
    let frames = frames::plan(arguments, &options, trace.as_deref())?;
    let shared = arguments.shared_arrays()?;
    let mut own: Vec<_> = frames.iter().skip(rank.index).step_by(rank.count).collect();
    let share = own.len();
    own.retain(|frame| !(arguments.resume && frame.is_finished(&arguments.calibration)));

    if !is_series {
        let Some(frame) = own.first() else { return Ok(()) };
        let device = arguments.run_alone(frame, &shared, &options, rank)?;
        return arguments.report(&device, trace.as_deref());
    }
    let device = arguments.open(rank)?;
    let folder = &arguments.output;
    std::fs::create_dir_all(folder)
        .with_context(|| format!("cannot make the folder {folder:?}"))?;
    let company = rank.join(folder);
    let series = Series::new(arguments.pipeline, &device, &shared, &options);
    let outcome = conveyor::run(arguments, &device, &series, &own, rank).and_then(|failed| {
        arguments.report(&device, trace.as_deref())?;
        let (written, skipped) = (own.len() - failed, share - own.len());
        let tally = format!("{}wrote {written} frames, and skipped {skipped}", rank.prefix());
        ensure!(failed == 0, "{tally}; {failed} failed");
        crate::note(&tally);
        Ok(())
    });
    company.leave(outcome.is_ok());
    outcome
}

impl Arguments {
    fn run_alone(
        &self,
        frame: &Frame,
        shared: &Arrays,
        options: &Options,
        rank: Rank,
    ) -> Result<Device> {
        let progress = Progress::new(5, "reading");
        let arrays = self.read(&frame.input)?;
        progress.next("opening the device");
        let device = self.open(rank)?;
        progress.next("checking the input");
        let series = Series::new(self.pipeline, &device, shared, options);
        let loaded = series.load(&arrays)?;
        progress.next("computing");
        let results = loaded.compute()?;
        let unused = self.note_on(results.unused());
        progress.next("writing");
        results.write(&frame.output)?;
        drop(progress);
        unused.inspect(|line| crate::note(line));
        Ok(device.clone())
    }

    fn read(&self, path: &Path) -> Result<Arrays> {
        self.well_spelt(self.pipeline.read(path)?)
    }

    fn well_spelt(&self, arrays: Arrays) -> Result<Arrays> {
        if !self.ignore_unknown {
            let advise = |slip| anyhow!("{slip}; rename that array, or pass --ignore-unknown");
            self.pipeline.check_spelling(&arrays).map_err(advise)?;
        }
        Ok(arrays)
    }

    fn shared_arrays(&self) -> Result<Arrays> {
        let mut shared = Arrays::new();
        for path in &self.calibration {
            let arrays = self.well_spelt(Arrays::read(path)?)?;
            let is_twice = |name: &&str| arrays.get(name).and(shared.get(name)).is_some();
            if let Some(name) = self.pipeline.inputs().find(is_twice) {
                bail!("two calibration files have `{name}`");
            }
            shared.append(arrays);
        }
        for Setting { name, value } in &self.set {
            self.pipeline.require_input(name).map_err(|reason| anyhow!("--set: {reason}"))?;
            shared.insert(name, value.clone());
        }
        Ok(shared)
    }

    fn open(&self, rank: Rank) -> Result<Device> {
        let mut settings = DeviceOptions::new()
            .threads(self.threads.map_or(0, usize::from))
            .turn(rank.on_node)
            .profile(self.profile || self.trace.is_some());
        if let Some(path) = &self.bundle {
            settings = settings.bundle(Bundle::open(path)?);
        }
        let device = Device::open_with(&self.backend, &settings)?;
        if self.bundle.is_some() {
            // Whether a bundle is refused should not depend on which kernels this input needs.
            device.preload(&self.pipeline.kernels())?;
        }
        Ok(device)
    }

    fn note_on(&self, unused: &[String]) -> Option<String> {
        (!unused.is_empty())
            .then(|| format!("note: {} did not use {unused:?}", self.pipeline.name()))
    }

    fn report(&self, device: &Device, trace: Option<&Path>) -> Result<()> {
        if let Some(path) = trace {
            write_atomically(path, |file| device.profile().write_trace(file))
                .with_context(|| format!("cannot write {path:?}"))?;
        }
        if self.profile {
            crate::print(&format!("{}\n{}", device.info(), device.profile()))?;
        }
        Ok(())
    }
}
