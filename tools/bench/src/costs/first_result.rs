//! The life of a process that opens a device, runs one kernel and reads its output.

use crate::Session;
use crate::kernels::{SCALAR, triad};
use crate::measure::{Timing, seconds};
use crate::report::Rival;
use anyhow::{Result, ensure};
use isokern::Device;
use std::env;
use std::path::Path;
use std::process::Command;

const NAME: &str = "first result, warm cache";
const LEN: usize = 1 << 16;

/// Where isokern and the vendors' compilers keep kernels. A cold start has none of them.
const CACHES: [&str; 4] =
    ["ISOKERN_CACHE_DIR", "POCL_CACHE_DIR", "CUDA_CACHE_PATH", "XDG_CACHE_HOME"];

/// What the timed process does.
pub fn compute(backend: &str) -> Result<()> {
    let device = Device::open(backend)?;
    let (ones, mut out) = (device.upload(&vec![1.0; LEN])?, device.zeroed(LEN)?);
    device.launch::<triad>(LEN, (out.view_mut(), ones.view(), ones.view()))?;
    ensure!(out.to_vec()? == [1.0 + SCALAR; LEN], "the first result is wrong");
    Ok(())
}

pub fn measure(session: &mut Session, backend: &'static str) -> Result<()> {
    if !session.wants(backend, NAME) {
        return Ok(());
    }
    let round = |_| {
        let folder = tempfile::tempdir()?;
        let cold = seconds(&mut || run_process(backend, folder.path()))?;
        Ok([seconds(&mut || run_process(backend, folder.path()))?, cold])
    };
    let rounds: Vec<_> = (0..session.effort.rounds / 3).map(round).collect::<Result<_>>()?;
    let rival = Rival { peer: "itself, cold cache", target: None };
    session.add(backend, NAME, rival, &Timing::of_rounds(&rounds));
    Ok(())
}

fn run_process(backend: &str, caches: &Path) -> Result<()> {
    let mut command = Command::new(env::current_exe()?);
    command.args(["--first-result", backend]).envs(CACHES.map(|name| (name, caches.join(name))));
    ensure!(command.status()?.success(), "a new process gave no result on {backend}");
    Ok(())
}
