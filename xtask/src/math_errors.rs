use crate::{cargo, process};
use anyhow::Result;

pub fn run(forwarded: &cargo::Forwarded) -> Result<()> {
    let mut command = cargo::run("release", "isokern-math-tools", &[])?;
    // The sweep is several times faster as vector code. Its own folder spares the other builds the
    // change of flags.
    command.env("RUSTFLAGS", "-Ctarget-cpu=native");
    command.env("CARGO_TARGET_DIR", cargo::workspace().join("target/math-errors"));
    process::run(command.arg("errors").args(&forwarded.arguments))
}
