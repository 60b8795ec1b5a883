//! Times isokern's kernels beside hand-written peers. `docs/performance.md` has the method.

mod algorithms;
mod cpp;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod disassembly;
mod kernels;
mod measure;
#[cfg(feature = "opencl")]
mod opencl;
mod pipelines;
mod plot;
mod report;
mod workload;

use anyhow::{Result, ensure};
use clap::Parser;
use cpp::{CppPeer, Peers};
use isokern::Device;
use measure::{Effort, Timing};
use report::{ReportFile, Rival, Row};
use std::path::PathBuf;
use std::time::Duration;
use workload::Workload;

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
    /// Measure only rows whose "BACKEND NAME" contains one of these, such as "cpu triad"
    filters: Vec<String>,
}

/// The other side of a comparison, with its own copy of the inputs.
trait Peer {
    fn run(&mut self) -> Result<()>;

    fn output(&self) -> Result<Vec<f32>>;
}

struct Session {
    effort: Effort,
    filters: Vec<String>,
    rows: Vec<Row>,
    /// Printed below the table.
    notes: Vec<String>,
}

impl Session {
    fn wants(&self, backend: &str, name: &str) -> bool {
        let title = format!("{backend} {name}");
        self.filters.is_empty() || self.filters.iter().any(|filter| title.contains(filter))
    }

    fn add(&mut self, backend: &'static str, name: &str, rival: Rival, timing: &Timing) {
        let row = Row::new(name, backend, rival, timing);
        row.print();
        self.rows.push(row);
    }

    fn compare<P: Peer>(
        &mut self,
        device: &Device,
        workload: &Workload,
        rival: Rival,
        peer: impl FnOnce(&[Vec<f32>; 2]) -> Result<P>,
    ) -> Result<()> {
        let backend = device.info().backend;
        if !self.wants(backend, &workload.name) {
            return Ok(());
        }
        // Both sides then start from fresh memory.
        device.trim();
        let inputs = workload.inputs();
        let mut peer = peer(&inputs)?;
        let mut output = device.zeroed(workload.output_len)?;
        let (a, b) = (device.upload(&inputs[0])?, device.upload(&inputs[1])?);
        let mut ours =
            || Ok((workload.launch)(device, workload.size, output.view_mut(), a.view(), b.view())?);
        let timing = self.effort.compare(&mut ours, &mut || peer.run())?;
        workload.check("isokern", &inputs, &output.to_vec()?)?;
        workload.check(rival.peer, &inputs, &peer.output()?)?;
        self.add(backend, &workload.name, rival, &timing);
        Ok(())
    }
}

fn measure_cpu(session: &mut Session) -> Result<()> {
    let (device, peers) = (Device::open("cpu")?, Peers::compile()?);
    session.notes.push(format!("{}: {}", device.info(), device.info().architecture));
    let groups = [
        (workload::classics(), "", Rival { peer: "C++, OpenMP", target: Some(0.95) }),
        (workload::math(), "", Rival { peer: "glibc, scalar", target: Some(2.0) }),
        (workload::math(), "vector_", Rival { peer: "glibc, vector", target: None }),
    ];
    for (workloads, prefix, rival) in groups {
        for workload in &workloads {
            let Some(function) = peers.function(&format!("{prefix}{}", workload.function)) else {
                session
                    .notes
                    .push(format!("Skipped {}: no peer \"{}\" here", workload.name, rival.peer));
                continue;
            };
            // SAFETY: the function has the workload's name, and `compare` passes its inputs.
            session.compare(&device, workload, rival, |inputs| unsafe {
                CppPeer::new(function, workload, inputs)
            })?;
        }
    }
    algorithms::measure(session, &device, &peers)?;
    pipelines::measure(session)?;
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    session.notes.extend(disassembly::check_triad()?);
    Ok(())
}

fn main() -> Result<()> {
    let Arguments { quick, json, plot, filters } = Arguments::parse();
    ensure!(!cfg!(debug_assertions), "this is a debug build: use `cargo xtask bench`");
    let json = json.as_deref().map(ReportFile::create).transpose()?;
    let plot = plot.as_deref().map(ReportFile::create).transpose()?;
    let (rounds, milliseconds) = if quick { (11, 30) } else { (31, 80) };
    let effort = Effort { rounds, turn: Duration::from_millis(milliseconds) };
    let mut session = Session { effort, filters, rows: Vec::new(), notes: Vec::new() };

    Row::print_headings();
    measure_cpu(&mut session)?;
    #[cfg(feature = "opencl")]
    opencl::measure(&mut session)?;
    #[cfg(not(feature = "opencl"))]
    session.notes.push("Skipped opencl: this program was built without that backend".to_owned());
    println!("\n{}", session.notes.join("\n"));

    ensure!(!session.rows.is_empty(), "no row matches {:?}", session.filters);
    if let Some(json) = json {
        json.finish(&serde_json::to_string_pretty(&session.rows)?)?;
    }
    plot.map_or(Ok(()), |plot| plot.finish(&plot::svg(&session.rows)))
}
