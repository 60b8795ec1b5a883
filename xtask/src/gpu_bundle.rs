use crate::{cargo, process};
use anyhow::{Context, Result, ensure};
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const MEGABYTE: u64 = 1_000_000;
const LIMIT: u64 = 50 * MEGABYTE;
/// Only a folder that has all of these is taken for an earlier bundle, and replaced.
const SIGNATURE: [&str; 3] = ["run", "README.txt", "bin/isokern"];

#[derive(clap::Args)]
pub struct Options {
    /// Where to make the folder [default: target/gpu-bundle]
    #[arg(long, short, value_name = "DIR")]
    output: Option<PathBuf>,
    /// The reference cases to carry [default: ../shared/reference, if it exists]
    #[arg(long, value_name = "DIR")]
    reference: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result<()> {
    let workspace = cargo::workspace();
    let output = options.output.clone().unwrap_or_else(|| workspace.join("target/gpu-bundle"));
    let output = path::absolute(output)?;
    let usual = Some(workspace.join("../shared/reference")).filter(|folder| folder.is_dir());
    let reference = options.reference.clone().or(usual);
    ensure!(is_replaceable(&output), "{} exists, and is not a bundle", output.display());

    let parent = output.parent().context("the bundle cannot be the root folder")?;
    fs::create_dir_all(parent).with_context(|| format!("cannot make {}", parent.display()))?;
    let staging = tempfile::tempdir_in(parent)?;
    let bundle = staging.path().join("bundle");
    let mut bytes = copy(&workspace.join("xtask/bundle"), &bundle)?;
    if let Some(reference) = &reference {
        let whole = reference.canonicalize().with_context(|| cannot_copy(reference))?;
        let is_inside = parent.canonicalize()?.starts_with(&whole);
        ensure!(whole.is_dir(), "{} is not a folder", reference.display());
        ensure!(!is_inside, "the bundle cannot lie inside {}", reference.display());
        bytes += copy(reference, &bundle.join("reference"))?;
    }
    bytes += add_programs(&bundle)?;
    let megabytes = bytes.div_ceil(MEGABYTE);
    ensure!(bytes < LIMIT, "the bundle would take {megabytes} MB; carry fewer reference cases");

    if output.exists() {
        fs::remove_dir_all(&output)?;
    }
    fs::rename(bundle, &output)?;
    let cases = if reference.is_some() { "with" } else { "without" };
    println!("Made {} ({megabytes} MB), {cases} reference cases.", output.display());
    println!("Copy it to the GPU machine, and start `./all FOLDER` there.");
    Ok(())
}

fn is_replaceable(folder: &Path) -> bool {
    let is_empty = fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none());
    !folder.exists() || is_empty || SIGNATURE.iter().all(|file| folder.join(file).is_file())
}

/// Returns the bytes that it added.
fn add_programs(bundle: &Path) -> Result<u64> {
    let backends = cargo::backend_features().join(",");
    let mut bytes = install(bundle, "cli", "isokern", &["--features", &backends])?;
    let gpu_rows = ["--no-default-features", "--features", "gpu,pipelines"];
    bytes += install(bundle, "tools/bench", "isokern-bench", &gpu_rows)?;

    // `isokern` links the OpenCL loader, and would not start on a machine without one.
    if let Some(loader) = cargo::opencl_loader() {
        fs::create_dir(bundle.join("lib"))?;
        bytes += copy(&loader, &bundle.join("lib/libOpenCL.so.1"))?;
    }
    Ok(bytes)
}

/// Builds the program of one of the workspace's folders, and returns its size.
fn install(bundle: &Path, folder: &str, program: &str, features: &[&str]) -> Result<u64> {
    let mut install = cargo::anywhere("install")?;
    install.args(["--locked", "--no-track"]).args(features);
    install.arg("--path").arg(cargo::workspace().join(folder)).arg("--root").arg(bundle);
    // Cargo would advise putting the folder on the path.
    let path = env::var_os("PATH").unwrap_or_default();
    let path = env::split_paths(&path).chain([bundle.join("bin")]);
    process::run(install.env("PATH", env::join_paths(path)?))?;
    let program = bundle.join("bin").join(program);
    process::run(Command::new("strip").arg(&program))?;
    Ok(fs::metadata(program)?.len())
}

/// Follows links, and returns the bytes that it copied.
fn copy(from: &Path, to: &Path) -> Result<u64> {
    if !from.is_dir() {
        return fs::copy(from, to).with_context(|| cannot_copy(from));
    }
    fs::create_dir(to)?;
    let entries = fs::read_dir(from).with_context(|| cannot_copy(from))?;
    let copy_entry = |name| copy(&from.join(&name), &to.join(&name));
    entries.map(|entry| copy_entry(PathBuf::from(entry?.file_name()))).sum()
}

fn cannot_copy(path: &Path) -> String {
    format!("cannot copy {}", path.display())
}

#[test]
fn only_an_empty_folder_or_a_bundle_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    assert!(is_replaceable(folder) && is_replaceable(&folder.join("new")));
    fs::create_dir(folder.join("bin")).unwrap();
    for file in SIGNATURE {
        assert!(!is_replaceable(folder));
        fs::write(folder.join(file), "").unwrap();
    }
    assert!(is_replaceable(folder) && !is_replaceable(&folder.join("run")));
}

#[test]
fn the_bundles_steps_go_on_after_one_that_fails_or_hangs() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let (bundle, reports) = (folder.path().join("a bundle"), folder.path().join("the reports"));
    copy(&cargo::workspace().join("xtask/bundle"), &bundle).unwrap();
    fs::create_dir(bundle.join("bin")).unwrap();
    for (program, script) in [
        ("isokern", "echo a wrong bit; exit 1"),
        ("isokern-bench", "echo one row; exec sleep 600"),
        ("compute-sanitizer", "echo \"$2 is content\""),
    ] {
        let file = bundle.join("bin").join(program);
        fs::write(&file, format!("#!/bin/sh\n{script}\n")).unwrap();
        fs::set_permissions(file, fs::Permissions::from_mode(0o755)).unwrap();
    }
    let mut all = Command::new("sh");
    all.arg(bundle.join("all")).arg(&reports).arg("15").env("CUDA_HOME", &bundle);
    assert_eq!(all.output().unwrap().status.code(), Some(1));

    let read = |file| fs::read_to_string(reports.join(file)).unwrap();
    assert_eq!([read("conformance.log"), read("benchmarks.log")], ["a wrong bit\n", "one row\n"]);
    let summary = read("summary.txt");
    assert!(summary.starts_with("conformance: failed; see conformance.log\nbenchmarks: stopped"));
    assert!(summary.lines().count() >= 3, "{summary}");
}
