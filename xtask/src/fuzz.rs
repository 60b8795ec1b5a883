use crate::{cargo, process};
use anyhow::Result;

pub fn run(forwarded: &cargo::Forwarded) -> Result<()> {
    let features: &[&str] = if cargo::links_opencl() { &["opencl"] } else { &[] };
    let mut command = cargo::run("release", "isokern-fuzz", features)?;
    process::run(command.args(&forwarded.arguments))
}
