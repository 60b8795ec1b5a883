//! Builds and runs the examples and the embedding manual as a user would, outside the checkout.

use crate::crates::Crates;
use crate::install_package::{self, Build};
use crate::{cargo, process};
use anyhow::{Context, Result, ensure};
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;

const FLAGS: &str = "-Wall -Wextra -Werror -fsanitize=address";

/// MPI's ranks start on this machine, and talk through shared memory and the loopback interface.
const LOCAL_MPI: [(&str, &str); 5] = [
    ("OMPI_MCA_plm", "isolated"),
    ("OMPI_MCA_pml", "ob1"),
    ("OMPI_MCA_btl", "self,vader"),
    ("OMPI_MCA_oob_tcp_if_include", "lo"),
    ("OMPI_MCA_rmaps_base_oversubscribe", "1"),
];

#[derive(Default, clap::Args)]
pub struct Options {
    #[command(flatten)]
    build: Build,
    /// Run only these: folders of examples/, or "embedding" for the manual's page
    names: Vec<String>,
}

/// A tool that the examples need and this machine lacks.
pub fn missing_tool() -> Option<&'static str> {
    let probes = [
        ("CMake", "cmake --version"),
        ("oneTBB or pkg-config", "pkg-config --exists tbb"),
        ("Open MPI", "pkg-config --exists ompi"),
    ];
    let works =
        |probe| Command::new("sh").args(["-c", probe]).output().is_ok_and(|it| it.status.success());
    probes.into_iter().find(|&(_, probe)| !works(probe)).map(|(tool, _)| tool)
}

pub fn run(options: &Options) -> Result<()> {
    let outside = tempfile::tempdir()?;
    let outside = outside.path();
    process::run(
        Command::new("cp").arg("-R").arg(cargo::workspace().join("examples")).arg(outside),
    )?;
    let examples = outside.join("examples");
    let manual = fs::read_to_string(cargo::workspace().join("docs/embedding.md"))?;
    write_out(&manual, &examples.join("embedding"))?;

    let mut folders: Vec<PathBuf> = options.names.iter().map(|name| examples.join(name)).collect();
    for (name, folder) in options.names.iter().zip(&folders) {
        ensure!(
            folder.is_dir() && folder.parent() == Some(&examples),
            "there is no example {name:?}"
        );
    }
    if folders.is_empty() {
        folders = fs::read_dir(&examples)?.map(|it| Ok(it?.path())).collect::<Result<_>>()?;
        folders.sort();
    }

    // The move shows that the package is relocatable.
    let (prefix, build) = (outside.join("installed"), options.build.clone().for_checks());
    install_package::run(&install_package::Options { prefix: prefix.clone(), build })?;
    fs::rename(prefix, outside.join("moved"))?;

    let mut failed = Vec::new();
    for folder in &folders {
        let name = folder.file_name().unwrap_or_default();
        println!("\nExample: {}", name.display());
        if let Err(error) = follow(folder, &outside.join("moved"), &options.build) {
            eprintln!("error: {error:#}");
            failed.push(name);
        }
    }
    ensure!(failed.is_empty(), "these examples failed: {failed:?}");
    println!("\nThe examples ran against the installed package.");
    Ok(())
}

/// Runs the commands of a folder's README, or else its CMake project's tests.
fn follow(folder: &Path, prefix: &Path, build: &Build) -> Result<()> {
    let script = match fs::read_to_string(folder.join("README.md")) {
        Ok(readme) => blocks(&readme, "sh").collect(),
        Err(_) => "cmake -B build -DCMAKE_PREFIX_PATH=\"$PREFIX\"\ncmake --build build\n\
                   ctest --test-dir build --output-on-failure --no-tests=error"
            .to_owned(),
    };
    ensure!(!script.is_empty(), "its README has no commands");
    // With the workspace's versions, profile and target folder, its dependencies are reused.
    for root in [folder.to_owned(), folder.join("kernels")].iter().filter(|it| it.is_dir()) {
        fs::copy(cargo::workspace().join("Cargo.lock"), root.join("Cargo.lock"))?;
    }
    let mut shell = cargo::with_tools(Command::new("sh"))?;
    shell.args(["-eux", "-c", &script]).current_dir(folder).env("PREFIX", prefix);
    shell
        .env("CARGO_TARGET_DIR", Crates::published()?.target)
        .env("CARGO_PROFILE_DEV_DEBUG", "false");
    shell.env("CMAKE_BUILD_TYPE", "Debug").env("CFLAGS", FLAGS).env("CXXFLAGS", FLAGS);
    shell.env("BACKEND", if build.features().contains("opencl") { "opencl" } else { "cpu" });
    shell.envs(LOCAL_MPI);
    if fs::metadata("/proc/self")?.uid() == 0 {
        shell.env("OMPI_ALLOW_RUN_AS_ROOT", "1").env("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1");
    }
    process::run(&mut shell)
}

/// Makes a page the README of a folder, beside each block of code that starts with a file's name.
fn write_out(page: &str, folder: &Path) -> Result<()> {
    fs::create_dir(folder)?;
    fs::write(folder.join("README.md"), page)?;
    for code in ["c", "cpp", "cmake", "rust", "toml"].iter().flat_map(|it| blocks(page, it)) {
        let comment = code.lines().next().and_then(|line| line.split_once(' '));
        let (_, name) = comment
            .filter(|(mark, name)| ["//", "#"].contains(mark) && !name.contains(' '))
            .with_context(|| format!("this code does not start with a file's name:\n{code}"))?;
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, code)?;
    }
    Ok(())
}

/// The code that Markdown fences with the name of a language.
fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}
