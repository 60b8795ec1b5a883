use crate::progress::Progress;
use anyhow::{Context, Result, anyhow, ensure};
use isokern::__private::write_atomically;
use isokern::{Bundle, Device, DeviceOptions};
use isokern_pipelines::arrays::Arrays;
use isokern_pipelines::{Options, Pipeline, is_same_file};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// What to run
    #[arg(value_parser = crate::pipeline_parser())]
    pipeline: &'static Pipeline,
    /// The .npz file to read
    input: PathBuf,
    /// The .npz file to write; it appears whole or not at all
    #[arg(short, long)]
    output: PathBuf,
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
    /// Write a timeline that Perfetto opens
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Ignore unknown arrays even if their names seem misspelt
    #[arg(long)]
    ignore_unknown: bool,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { pipeline, input, output, trace, bundle, .. } = arguments;
    let options = arguments.mapping.iter().fold(Options::default(), Options::with_mapping);
    refuse_replacing(arguments, &options)?;
    let progress = Progress::new(5, "reading");
    let arrays = Arrays::read(input)?;
    if !arguments.ignore_unknown {
        let advise = |slip| anyhow!("{slip}; rename that array, or pass --ignore-unknown");
        pipeline.check_spelling(&arrays).map_err(advise)?;
    }
    progress.next("opening the device");
    let mut settings = DeviceOptions::new()
        .threads(arguments.threads.map_or(0, usize::from))
        .profile(arguments.profile || trace.is_some());
    if let Some(path) = bundle {
        settings = settings.bundle(Bundle::open(path)?);
    }
    let device = Device::open_with(&arguments.backend, &settings)?;
    if bundle.is_some() {
        // Whether a bundle is refused should not depend on which kernels this input needs.
        device.preload(&pipeline.kernels())?;
    }

    progress.next("checking the input");
    let loaded = pipeline.load(&device, &arrays, &options)?;
    progress.next("computing");
    let results = loaded.compute()?;
    // The input makes room for the copy of the results.
    drop(loaded);
    drop(arrays);
    device.trim();
    let unused = results.unused().to_vec();
    progress.next("writing");
    results.write(output)?;
    drop(progress);

    if !unused.is_empty() {
        crate::note(&format!("note: {} did not use {unused:?}", pipeline.name()));
    }
    if let Some(path) = trace {
        write_atomically(path, |file| device.profile().write_trace(file))
            .with_context(|| format!("cannot write {path:?}"))?;
    }
    if arguments.profile {
        crate::print(&format!("{}\n{}", device.info(), device.profile()))?;
    }
    Ok(())
}

fn refuse_replacing(arguments: &Arguments, options: &Options) -> Result<()> {
    let Arguments { input, output, trace, bundle, .. } = arguments;
    let mut kept = vec![("input", input.clone())];
    kept.extend(bundle.clone().map(|path| ("bundle", path)));
    kept.extend(options.files().into_iter().map(|path| ("channel mapping", path)));
    for written in [Some(output), trace.as_ref()].into_iter().flatten() {
        for (what, path) in &kept {
            ensure!(!is_same_file(written, path), "writing {written:?} would replace the {what}");
        }
        kept.push(("output", written.clone()));
    }
    Ok(())
}
