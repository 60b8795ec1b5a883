//! Times isokern's kernels beside hand-written peers. `docs/performance.md` has the method.

// A build with only some groups of rows leaves what the others share unused.
#![cfg_attr(not(feature = "default"), allow(dead_code, unused_imports))]

#[cfg(feature = "algorithms")]
mod algorithms;
#[cfg(feature = "capi")]
mod capi;
#[cfg(feature = "costs")]
mod costs;
mod cpp;
#[cfg(feature = "kernels")]
mod cpu;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod disassembly;
#[cfg(feature = "gpu")]
mod gpu;
mod kernels;
mod measure;
#[cfg(feature = "opencl")]
mod opencl;
#[cfg(feature = "pipelines")]
mod pipelines;
mod plot;
mod report;
mod session;
mod shared_library;
#[cfg(feature = "strongest")]
mod strongest;
mod workload;

use anyhow::{Result, bail, ensure};
use clap::Parser;
use isokern::Device;
use measure::Effort;
use report::Row;
use session::{Peer, Session};
use std::path::PathBuf;
use std::time::Duration;

/// Times isokern's kernels beside hand-written peers. Run it on an idle machine.
#[derive(Parser)]
#[command(bin_name = "cargo xtask bench")]
struct Arguments {
    /// Measure fewer and shorter rounds
    #[arg(long)]
    quick: bool,
    /// Also write the rows to this file
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Also draw the rows in this SVG file
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Be the process whose first result is timed
    #[cfg(feature = "costs")]
    #[arg(long, hide = true, value_name = "BACKEND")]
    first_result: Option<String>,
    /// Time nothing, and tabulate the code for sm_90 and gfx90a and what the simulators count
    #[cfg(feature = "gpu")]
    #[arg(long, conflicts_with_all = ["quick", "json", "plot"])]
    gpu_code: bool,
    /// Measure only rows whose "BACKEND NAME" contains one of these, such as "cpu triad"
    filters: Vec<String>,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    #[cfg(feature = "costs")]
    if let Some(backend) = &arguments.first_result {
        return costs::first_result(backend);
    }
    #[cfg(feature = "gpu")]
    if arguments.gpu_code {
        return gpu::code::print(&arguments.filters);
    }
    let Arguments { quick, json, plot, filters, .. } = arguments;
    ensure!(!cfg!(debug_assertions), "this is a debug build: use `cargo xtask bench`");
    // A wrong path should waste no time.
    for path in json.iter().chain(&plot) {
        let folder = std::path::absolute(path)?;
        ensure!(folder.parent().is_some_and(|it| it.is_dir()), "cannot write {}", path.display());
    }
    let (rounds, milliseconds) = if quick { (11, 30) } else { (31, 80) };
    let effort = Effort { rounds, turn: Duration::from_millis(milliseconds) };
    let mut session = Session { effort, filters, rows: Vec::new(), notes: Vec::new() };

    let cpu = Device::open("cpu")?.info().clone();
    session.notes.push(format!("{cpu}: {}", cpu.architecture));
    Row::print_headings();
    let measured = measure_all(&mut session);
    println!("\n{}", session.notes.join("\n"));

    if session.rows.is_empty() {
        measured?;
        ensure!(!session.filters.is_empty(), "nothing could be measured");
        bail!("no row matches {:?}", session.filters);
    }
    // The rows before a failure are kept.
    if let Some(json) = json {
        report::write(&json, &serde_json::to_string_pretty(&session.rows)?)?;
    }
    plot.map_or(Ok(()), |plot| report::write(&plot, &plot::svg(&session.rows)))?;
    measured
}

fn measure_all(session: &mut Session) -> Result<()> {
    #[cfg(feature = "kernels")]
    cpu::measure(session)?;
    #[cfg(feature = "algorithms")]
    algorithms::measure(session)?;
    #[cfg(feature = "strongest")]
    strongest::measure(session)?;
    #[cfg(feature = "pipelines")]
    pipelines::measure(session)?;
    #[cfg(feature = "capi")]
    capi::measure(session)?;
    #[cfg(feature = "opencl")]
    opencl::measure(session)?;
    #[cfg(not(feature = "opencl"))]
    session.notes.push("Skipped opencl: this program was built without that backend".to_owned());
    #[cfg(feature = "costs")]
    costs::measure(session)?;
    #[cfg(feature = "gpu")]
    gpu::measure(session)?;
    Ok(())
}
