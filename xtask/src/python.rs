//! Builds the wheel, and tests it as a user would: in a fresh environment outside the checkout.

use crate::crates::Crates;
use crate::{cargo, process};
use anyhow::Result;
use std::env;
use std::path::PathBuf;
use std::process::Command;

const TOOLS: [&str; 5] =
    ["matplotlib==3.11.2", "maturin==1.17.3", "mypy==2.5.0", "pytest==9.2.0", "ruff==0.17.8"];

/// These builds generate few kernels, and share no code generator with the tests.
const QUICK_BUILD: &str = "--config=profile.dev.package.isokern-codegen.opt-level=0";

#[derive(clap::Args)]
pub struct Options {
    /// Also check the reference cases under this folder
    #[arg(long, value_name = "DIR")]
    pub reference: Vec<PathBuf>,
}

pub fn run(options: &Options) -> Result<()> {
    let (outside, package) = (tempfile::tempdir()?, cargo::workspace().join("python"));
    let (outside, target) = (outside.path(), Crates::published()?.target);
    process::run(Command::new("python3").args(["-m", "venv"]).arg(outside))?;
    let tool = |name: &str| {
        let mut command = cargo::with_tools(Command::new(outside.join("bin").join(name)))?;
        command.current_dir(outside).env("PYTHONDONTWRITEBYTECODE", "1");
        anyhow::Ok(command)
    };
    process::run(
        tool("pip")?.args(["install", "--quiet", "--disable-pip-version-check"]).args(TOOLS),
    )?;
    for check in [&["check"][..], &["format", "--check"]] {
        process::run(tool("ruff")?.args(check).arg("--no-cache").arg(&package))?;
    }
    process::run(tool("mypy")?.current_dir(&package).arg("--cache-dir").arg(outside.join("mypy")))?;

    let mut maturin = tool("maturin")?;
    maturin.args([
        "build",
        "--quiet",
        "--no-default-features",
        "--profile",
        "dev",
        "--out",
        "wheels",
    ]);
    process::run(maturin.args([QUICK_BUILD, "--manifest-path"]).arg(package.join("Cargo.toml")))?;
    let mut pip = tool("pip")?;
    process::run(pip.args([
        "install",
        "--quiet",
        "--no-index",
        "--find-links",
        "wheels",
        "isokern",
    ]))?;

    let mut kernels = cargo::command("build")?;
    kernels.args(["--quiet", QUICK_BUILD, "--package", "isokern-capi-test-kernels"]);
    let backends = if cargo::links_opencl() { "cpu,opencl" } else { "cpu" };
    process::run(kernels.args(cargo::links_opencl().then_some("--features=isokern/opencl")))?;
    let fixtures = cargo::workspace().join("detectors/pipelines/tests/fixtures/reference");
    let cases = options.reference.iter().map(std::path::absolute).collect::<Result<Vec<_>, _>>()?;
    let mut pytest = tool("pytest")?;
    pytest
        .args(["--quiet", "-p", "no:cacheprovider", "--import-mode=importlib"])
        .arg(package.join("tests"));
    pytest.env("ISOKERN_CASES", env::join_paths(cases.iter().chain([&fixtures]))?);
    pytest.env("ISOKERN_KERNELS", target.join("debug/libisokern_capi_test_kernels.so"));
    process::run(pytest.env("ISOKERN_BACKENDS", backends))?;
    process::run(tool("python")?.arg(package.join("examples/plots.py")).arg("plots.png"))
}
