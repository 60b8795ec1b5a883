//! One thread of the CPU, against the best that a specialist has: ISPC, vqsort and SLEEF.

mod functions;
mod kalman;
mod sorts;

use crate::Session;
use crate::cpp::Peers;
use crate::measure::{Effort, Timing};
use crate::report::Rival;
use anyhow::{Context, Result, ensure};
use isokern::{Device, DeviceOptions};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const KALMAN: &str = include_str!("../../peers/kalman.h");

struct Setting {
    effort: Effort,
    device: Device,
    peers: Peers,
}

/// Its name, its peer, its target and its measurement.
type Row = (&'static str, &'static str, Option<f64>, fn(&Setting) -> Result<Timing>);

pub fn measure(session: &mut Session) -> Result<()> {
    let rows = kalman::ROWS.iter().chain(sorts::ROWS).chain(functions::ROWS);
    let rows = Vec::from_iter(rows.filter(|row| session.wants("cpu", row.0)));
    if rows.is_empty() {
        return Ok(());
    }
    let tool = |name| env::var_os(name).map(PathBuf::from);
    let Some((ispc, libraries)) = tool("ISPC").zip(tool("ISOKERN_VECTOR_LIBRARIES")) else {
        session.notes.push("Skipped ISPC, vqsort and SLEEF: run `cargo xtask install`".to_owned());
        return Ok(());
    };
    let device = Device::open_with("cpu", &DeviceOptions::new().threads(1))?;
    let peers = compile(&ispc, &libraries, &device.info().architecture)?;
    let setting = Setting { effort: session.effort, device, peers };
    for &(name, peer, target, compare) in rows {
        session.add("cpu", name, Rival { peer, target }, &compare(&setting)?);
    }
    Ok(())
}

fn compile(ispc: &Path, libraries: &Path, instruction_set: &str) -> Result<Peers> {
    let folder = tempfile::tempdir()?;
    let (source, object) = (folder.path().join("kalman.ispc"), folder.path().join("kalman.o"));
    let words = "#define VARYING varying\n#define UNIFORM uniform\n";
    let kalman = KALMAN.replace("UNROLL", "#pragma unroll");
    fs::write(&source, [words, &kalman, include_str!("../../peers/kalman.ispc")].concat())?;
    let target = match instruction_set {
        "avx512" => "--target=avx512skx-i32x16",
        "avx2" => "--target=avx2-i32x8",
        _ => "--target=host",
    };
    let mut command = Command::new(ispc);
    command.args(["-O3", "--pic", "--woff", target, "-o"]).args([&object, &source]);
    let status = command.status().with_context(|| format!("cannot start {}", ispc.display()))?;
    ensure!(status.success(), "ISPC cannot compile its peer");

    let words = "#define VARYING\n#define UNIFORM\n#define UNROLL\n";
    let (object, libraries) = (object.to_string_lossy(), libraries.display());
    let (include, search) = (format!("-I{libraries}/include"), format!("-L{libraries}/lib"));
    let run_path = format!("-Wl,-rpath,{libraries}/lib");
    let flags = [&object, &*include, &search, &run_path, "-lhwy_contrib", "-lhwy", "-lsleef"];
    let text = [words, KALMAN, include_str!("../../peers/strongest.cpp")].concat();
    Peers::build(&text, &flags, "Highway and SLEEF under ISOKERN_VECTOR_LIBRARIES")
}
