//! Builds many programs into one executable with one kernel, and runs it.

use crate::Bench;
use crate::harness::DIFFERS;
use crate::program::Node;
use crate::state::{SELECTOR, Variable};
use anyhow::{Context, Result};
use std::path::PathBuf;
use std::process::{Command, Output};
use std::{env, fs};

const LIBRARY: &str = include_str!("../library.rs");

/// A program that fails, by its place in a list.
pub struct Fault {
    pub index: usize,
    pub report: String,
}

/// One of the programs that differs from rustc, or that some compiler fails on.
pub fn first_fault(bench: &Bench, programs: &[Node]) -> Result<Option<Fault>> {
    let output = build_and_run(bench, programs)?;
    if output.status.success() {
        let printed = String::from_utf8_lossy(&output.stdout);
        let Some((_, difference)) = printed.split_once(DIFFERS) else { return Ok(None) };
        let (index, report) = difference.split_once(' ').context("the batch was cut short")?;
        return Ok(Some(Fault { index: index.parse()?, report: report.into() }));
    }

    let report = format!("{}\n{}", output.status, String::from_utf8_lossy(&output.stderr));
    if programs.len() == 1 {
        return Ok(Some(Fault { index: 0, report }));
    }
    if let Some(index) = blamed(&report).filter(|&index| index < programs.len())
        && let Some(fault) = first_fault(bench, &programs[index..=index])?
    {
        return Ok(Some(Fault { index, ..fault }));
    }
    let (front, back) = programs.split_at(programs.len() / 2);
    if let Some(fault) = first_fault(bench, front)? {
        return Ok(Some(fault));
    }
    let fault = first_fault(bench, back)?;
    let fault = fault.with_context(|| format!("a batch fails, but neither half does: {report}"))?;
    Ok(Some(Fault { index: front.len() + fault.index, ..fault }))
}

/// The program on the first line that an error names.
fn blamed(report: &str) -> Option<usize> {
    let line = report.split_once("batch.rs:")?.1.split(':').next()?;
    line.parse::<usize>().ok()?.checked_sub(LIBRARY.lines().count() + 1)
}

/// The output of rustc if it fails, and otherwise that of the batch.
fn build_and_run(bench: &Bench, programs: &[Node]) -> Result<Output> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("batch.rs"), source(programs))?;
    let (library, dependencies) = own_library()?;
    let built = Command::new(env!("BATCH_RUSTC"))
        .args(["--edition=2024", "--cap-lints=allow", "--error-format=short"])
        // Devices wrap, as a release build does. Optimising would only cost time.
        .args(["-Coverflow-checks=off", "-Ccodegen-units=1", "-Cstrip=symbols"])
        .arg(format!("--extern=isokern_fuzz={}", library.display()))
        .arg(format!("-Ldependency={}", dependencies.display()))
        .args([folder.path().join("batch.rs"), "--out-dir".into(), folder.path().into()])
        .output()
        .context("cannot start rustc")?;
    if !built.status.success() {
        return Ok(built);
    }
    let mut batch = Command::new(folder.path().join("batch"));
    batch.args(bench.arguments()).env("POCL_CACHE_DIR", folder.path());
    batch.output().context("cannot start the batch")
}

fn source(programs: &[Node]) -> String {
    let (mut functions, mut arms) = (String::new(), String::new());
    for (index, program) in programs.iter().enumerate() {
        let name = format!("program{index}");
        functions += &format!("#[gpu_hd] #[inline(never)] {}\n", program.function(&name));
        arms += &format!("{index} => {name}(&mut variables),\n");
    }
    let [fields, loads, stores] = [Variable::field, Variable::load, Variable::store]
        .map(|code| Variable::all().map(code).collect::<String>());
    format!(
        "{}{functions}
        #[derive(DeviceType)]
        struct Variables {{ {fields} }}

        #[gpu_hd]
        fn run(mut state: State) -> State {{
            let mut variables = Variables {{ {loads} }};
            match state[{SELECTOR}] {{ {arms} _ => unreachable!() }}
            {stores}
            state
        }}

        fn main() -> impl std::process::Termination {{
            isokern::harness::main({}, run, |device, inputs| map!(device, run, inputs))
        }}",
        LIBRARY,
        programs.len(),
    )
}

/// This crate as Cargo built it for the running program, and the folder of its dependencies.
///
/// Asking Cargo would build them all again, since their features depend on what else is built.
fn own_library() -> Result<(PathBuf, PathBuf)> {
    let program = env::current_exe()?;
    let folder = program.parent().context("the program is in no folder")?;
    let folder = if folder.ends_with("deps") { folder.into() } else { folder.join("deps") };
    let linked = program.metadata()?.modified()?;
    let mut builds = Vec::new();
    for entry in fs::read_dir(&folder).context("run this as `cargo xtask fuzz`")? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with("libisokern_fuzz-") && name.ends_with(".rlib") {
            builds.push((entry.metadata()?.modified()?, entry.path()));
        }
    }
    let latest = builds.into_iter().filter(|(built, _)| *built <= linked).max();
    Ok((latest.context("run this as `cargo xtask fuzz`")?.1, folder))
}
