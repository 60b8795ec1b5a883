use crate::progress::Progress;
use anyhow::Result;
use isokern::Bundle;
use isokern_pipelines::Pipeline;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// Whose kernels to compile [default: all]
    #[arg(value_parser = crate::pipeline_parser())]
    pipelines: Vec<&'static Pipeline>,
    /// What to compile for, as in sm_90,gfx90a,opencl:0
    #[arg(long = "arch", value_name = "ARCHITECTURES", value_delimiter = ',', required = true)]
    architectures: Vec<String>,
    /// The file to write; it appears whole or not at all
    #[arg(short, long)]
    output: PathBuf,
}

pub fn run(Arguments { pipelines, architectures, output }: &Arguments) -> Result<()> {
    let all = Pipeline::all().iter().collect();
    let pipelines = if pipelines.is_empty() { &all } else { pipelines };
    let kernels: Vec<_> = pipelines.iter().flat_map(|pipeline| pipeline.kernels()).collect();

    let progress = Progress::new(kernels.len(), "compiling");
    let report = &mut |done, steps| progress.set(done, steps);
    let bundle = Bundle::compile_reporting(&kernels, architectures, report)?;
    drop(progress);
    bundle.write(output)?;
    crate::note(&format!("wrote kernels for {bundle:?} to {output:?}"));
    Ok(())
}
