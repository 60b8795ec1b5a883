use crate::{cargo, process};
use anyhow::Result;

pub fn run(forwarded: &cargo::Forwarded) -> Result<()> {
    let features: &[&str] = if cargo::links_opencl() { &["opencl"] } else { &[] };
    process::run(cargo::run("release", "isokern-bench", features)?.args(&forwarded.arguments))
}
