//! Builds many programs into one executable with one kernel, and runs it.

use crate::Bench;
use crate::program::Program;
use crate::source::{self, MARKED, PLAIN, ROOT};
use crate::verdict::Verdict;
use anyhow::{Context, Result};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

/// How programs are built and run.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub bench: &'a Bench,
    pub overflow_checks: bool,
}

impl Batch<'_> {
    /// A verdict for each program. They are of one genre.
    ///
    /// Those that a compiler refuses are dropped, and the rest are built again.
    pub fn judge(self, programs: &[&Program]) -> Result<Vec<Verdict>> {
        let mut verdicts = BTreeMap::new();
        let mut alone = programs[0].genre.may_be_refused();
        while verdicts.len() < programs.len() {
            let open = Vec::from_iter((0..programs.len()).filter(|it| !verdicts.contains_key(it)));
            let rest = Vec::from_iter(open.iter().map(|&index| programs[index]));
            let found = match self.attempt(&rest, alone)? {
                Ok(found) => found,
                Err(_) if !alone => {
                    alone = true;
                    continue;
                }
                Err(report) => self.bisect(&rest, report)?.into_iter().enumerate().collect(),
            };
            verdicts.extend(found.into_iter().map(|(index, verdict)| (open[index], verdict)));
        }
        Ok(verdicts.into_values().collect())
    }

    fn bisect(self, programs: &[&Program], report: String) -> Result<Vec<Verdict>> {
        if programs.len() == 1 {
            return Ok(vec![Verdict::Broke(report)]);
        }
        let (front, back) = programs.split_at(programs.len() / 2);
        let verdicts = [self.judge(front)?, self.judge(back)?].concat();
        let is_explained = verdicts.iter().any(|verdict| *verdict != Verdict::Agreed);
        anyhow::ensure!(is_explained, "a batch fails, but neither half does: {report}");
        Ok(verdicts)
    }

    /// Verdicts on at least one of the programs, or a failure that names none of them.
    fn attempt(
        self,
        programs: &[&Program],
        alone: bool,
    ) -> Result<Result<BTreeMap<usize, Verdict>, String>> {
        let folder = tempfile::tempdir()?;
        for (name, text) in source::files(programs, alone, self.bench.form) {
            fs::write(folder.path().join(name), text)?;
        }
        let mut output = self.build(folder.path())?;
        let verdicts = if output.status.success() {
            let mut batch = Command::new(folder.path().join("batch"));
            batch.args(self.bench.arguments()).env("POCL_CACHE_DIR", folder.path());
            output = batch.output().context("cannot start the batch")?;
            String::from_utf8_lossy(&output.stdout).lines().filter_map(Verdict::parse).collect()
        } else {
            refusals(&String::from_utf8_lossy(&output.stderr))
        };
        let report = || format!("{}\n{}", output.status, String::from_utf8_lossy(&output.stderr));
        Ok(if verdicts.is_empty() { Err(report()) } else { Ok(verdicts) })
    }

    fn build(self, folder: &Path) -> Result<Output> {
        let (library, dependencies) = own_library()?;
        Command::new(env!("BATCH_RUSTC"))
            .args(["--edition=2024", "--cap-lints=allow", "--color=never"])
            .args(["-Ccodegen-units=1", "-Cstrip=symbols"])
            .arg(format!("-Copt-level={}", if self.bench.optimise { 3 } else { 0 }))
            .arg(format!("-Coverflow-checks={}", self.overflow_checks))
            .arg(format!("--extern=isokern_fuzz={}", library.display()))
            .arg(format!("-Ldependency={}", dependencies.display()))
            .args([folder.join(ROOT), "--out-dir".into(), folder.into()])
            .output()
            .context("cannot start rustc")
    }
}

/// The programs that rustc's errors name, each with its first error.
fn refusals(errors: &str) -> BTreeMap<usize, Verdict> {
    let errors = format!("\n{errors}");
    let mut verdicts = BTreeMap::new();
    for error in errors.split("\nerror").skip(1) {
        let Some((is_twin, index)) = named_program(error) else { continue };
        let report = format!("error{error}");
        if is_twin {
            verdicts.insert(index, Verdict::Invalid(report));
        } else if error.lines().next().is_some_and(|line| line.ends_with("panicked")) {
            verdicts.insert(index, Verdict::Broke(report));
        } else {
            verdicts.entry(index).or_insert(Verdict::RefusedByRustc(report));
        }
    }
    verdicts
}

/// The first program that an error names, and whether it names its twin.
fn named_program(error: &str) -> Option<(bool, usize)> {
    error.split(|letter: char| !letter.is_alphanumeric()).find_map(|word| {
        let index = word.strip_prefix(MARKED).or_else(|| word.strip_prefix(PLAIN))?;
        Some((word.starts_with(PLAIN), index.parse().ok()?))
    })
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
