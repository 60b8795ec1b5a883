//! Checks the ways in which users get the crates and the program.

use crate::crates::Crates;
use crate::{cargo, process};
use anyhow::Result;
use std::fs;
use std::path::Path;
use std::process::Command;

pub fn run() -> Result<()> {
    let crates = Crates::published()?;
    let features = cargo::backend_features().join(",");
    process::run(crates.command("package")?.arg("--allow-dirty"))?;
    let mut document = crates.command("doc")?;
    process::run(document.arg("--no-deps").env("RUSTDOCFLAGS", "-D warnings"))?;

    let outside = tempfile::tempdir()?;
    let install = |root: &Path| -> Result<Command> {
        let mut install = cargo::anywhere("install")?;
        install.args(["--debug", "--features", &features, "--root"]).arg(root);
        install.current_dir(outside.path()).arg("--target-dir").arg(&crates.target);
        install.env("CARGO_PROFILE_DEV_DEBUG", "false");
        Ok(install)
    };

    let root = outside.path().join("from-git");
    let address = format!("file://{}", cargo::workspace().display());
    process::run(install(&root)?.args(["--locked", "--git", &address, "isokern-cli"]))?;
    try_program(&root)?;

    let (root, sources) = (outside.path().join("from-packages"), outside.path().join("packages"));
    crates.unpack_in(&sources)?;
    let mut from_packages = install(&root)?;
    for name in &crates.names {
        from_packages.arg(format!("--config=patch.crates-io.{name}.path='packages/{name}'"));
    }
    process::run(from_packages.args(["--path", "packages/isokern-cli"]))?;
    fs::remove_dir_all(sources)?;
    try_program(&root)?;

    println!("The crates package, and the program installs from git and from the packages.");
    Ok(())
}

/// Runs a pipeline, and a part of conformance that an unoptimised program gets through quickly.
fn try_program(root: &Path) -> Result<()> {
    for arguments in [
        "generate tpc-dedx --size 50 -o tracks.npz",
        "run tpc-dedx tracks.npz -o dedx.npz",
        "conformance --pipeline tpc-occupancy",
    ] {
        let mut program = cargo::with_tools(Command::new(root.join("bin/isokern")))?;
        process::run(program.args(arguments.split(' ')).current_dir(root))?;
    }
    Ok(())
}
