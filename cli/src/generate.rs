use crate::progress::Progress;
use anyhow::{Result, ensure};
use isokern_pipelines::Pipeline;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = sizes_and_variants())]
pub struct Arguments {
    /// What the input is for
    #[arg(value_parser = crate::pipeline_parser())]
    pipeline: &'static Pipeline,
    /// The .npz file to write [default: PIPELINE.in.npz, unless that exists]
    #[arg(short, long)]
    output: Option<PathBuf>,
    /// How much to generate [default: one ordinary job]
    #[arg(long)]
    size: Option<usize>,
    /// The same seed gives the same file
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The kind of input [default: the first that can be so large]
    #[arg(long)]
    variant: Option<String>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { pipeline, seed, .. } = *arguments;
    let default = PathBuf::from(format!("{}.in.npz", pipeline.name()));
    let is_safe = arguments.output.is_some() || !default.exists();
    ensure!(is_safe, "{default:?} exists; to replace it, name it with --output");
    let path = arguments.output.as_ref().unwrap_or(&default);
    let size = arguments.size.unwrap_or(pipeline.usual_size());
    let progress = Progress::new(2, "simulating");
    let arrays = match &arguments.variant {
        Some(variant) => pipeline.generate_variant(variant, size, seed)?,
        None => pipeline.generate(size, seed)?,
    };
    progress.next("writing");
    arrays.write(path)?;
    drop(progress);
    crate::note(&format!("wrote {size} {} to {path:?}", pipeline.size_unit()));
    Ok(())
}

fn sizes_and_variants() -> String {
    let line = |pipeline: &Pipeline| {
        let size = format!("{} {}", pipeline.usual_size(), pipeline.size_unit());
        let variants: Vec<_> = pipeline.variants().collect();
        format!("\n  {:<15}{size:<19}{}", pipeline.name(), variants.join(", "))
    };
    format!("Default sizes, and variants:{}", Pipeline::all().iter().map(line).collect::<String>())
}
