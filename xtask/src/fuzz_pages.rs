use crate::{cargo, process};
use anyhow::Result;
use std::fs;

/// What libFuzzer needs to see coverage, on stable Rust.
const INSTRUMENTATION: &str = "-Cpasses=sancov-module -Ccodegen-units=1 \
    -Cllvm-args=-sanitizer-coverage-level=4 -Cllvm-args=-sanitizer-coverage-inline-8bit-counters \
    -Cllvm-args=-sanitizer-coverage-pc-table -Cllvm-args=-sanitizer-coverage-trace-compares";

pub fn run(forwarded: &cargo::Forwarded) -> Result<()> {
    let folder = cargo::workspace().join("target/fuzz-pages");
    fs::create_dir_all(folder.join("corpus"))?;
    let source = cargo::workspace().join("pipelines/fuzz");
    let mut command = cargo::anywhere("run")?;
    command.current_dir(&folder).env("RUSTFLAGS", INSTRUMENTATION);
    command.arg("--manifest-path").arg(source.join("Cargo.toml"));
    // Naming the target keeps the instrumentation out of macros and build scripts.
    command.args(["--release", "--target", "host-tuple", "--target-dir", ".", "--"]);
    command.arg("corpus").arg(source.join("seeds"));
    command.args(["-max_len=8448", "-timeout=10", "-seed=1"]);
    process::run(command.args(&forwarded.arguments))
}
