use crate::{cargo, process};
use anyhow::Result;
use std::fs;
use std::path::Path;
use std::process::Command;

/// What libFuzzer needs to see coverage, on stable Rust. Only the fuzzer's own crate gets it.
const INSTRUMENTATION: &str = "--cfg fuzzing -Copt-level=2 -Cdebug-assertions -Ccodegen-units=1 \
    -Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=4 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters \
    -Cllvm-args=-sanitizer-coverage-pc-table -Cllvm-args=-sanitizer-coverage-trace-compares";

/// Fuzzes until told to stop, and keeps the corpus for the next run.
pub fn run(forwarded: &cargo::Forwarded) -> Result<()> {
    process::run(
        fuzzer(2, &cargo::workspace().join("target/fuzz-pages"))?.args(&forwarded.arguments),
    )
}

/// A few seconds from the seeds alone, for which libFuzzer is not worth optimising.
pub fn run_briefly() -> Result<()> {
    let folder = cargo::workspace().join("target/fuzz-pages/brief");
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    process::run(fuzzer(0, &folder)?.args(["-runs=30000", "-verbosity=0", "-print_final_stats=1"]))
}

/// Builds the fuzzer. It keeps its corpus and any failing input in `folder`.
fn fuzzer(libfuzzer_opt_level: u8, folder: &Path) -> Result<Command> {
    let target = cargo::workspace().join("target");
    let mut build = cargo::command("rustc")?;
    build.args(["--package", "isokern-page-fuzzer", "--features", "libfuzzer-sys/link_libfuzzer"]);
    build
        .arg(format!("--config=profile.dev.package.libfuzzer-sys.opt-level={libfuzzer_opt_level}"));
    build.arg("--target-dir").arg(&target).arg("--").args(INSTRUMENTATION.split_whitespace());
    process::run(&mut build)?;

    fs::create_dir_all(folder.join("corpus"))?;
    let mut command = Command::new(target.join("debug/isokern-page-fuzzer"));
    command
        .current_dir(folder)
        .arg("corpus")
        .arg(cargo::workspace().join("tools/page-fuzzer/seeds"));
    command.args(["-max_len=8448", "-timeout=10", "-seed=1"]);
    Ok(command)
}
