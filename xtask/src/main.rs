//! The project's own commands. Each subcommand has a file of its name.

mod bench;
mod cargo;
mod conformance;
mod crates;
mod examples;
mod fuzz;
mod fuzz_pages;
mod gpu_bundle;
mod install;
mod install_package;
mod math_errors;
mod packaging;
mod process;
mod python;
mod rebuild_time;
mod test;
mod tools;

use clap::Parser;
use std::process::ExitCode;

/// Tests, checks and measures isokern.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Checks that every backend gives the same bits
    Conformance(cargo::Forwarded),
    /// Runs every test, conformance and the examples, and lists what was skipped
    Test(test::Options),
    /// Makes a folder that checks conformance and speed on a GPU machine with no Rust and no network
    GpuBundle(gpu_bundle::Options),
    /// Installs the vendors' compilers and the OpenCL implementations that the tests use
    Install,
    /// Installs the C library, its CMake and pkg-config files, the program and the crates
    InstallPackage(install_package::Options),
    /// Builds and runs the examples against such an installation, with AddressSanitizer
    Examples(examples::Options),
    /// Checks the Python code, builds the wheel, and tests it in a fresh environment
    Python(python::Options),
    /// Builds each packaged crate and its documentation, and tries `cargo install` of the program
    Packaging,
    /// Prints the shell commands that make those tools visible to plain `cargo test`
    Env,
    /// Times kernels beside hand-written peers
    Bench(cargo::Forwarded),
    /// Compares rustc with the device backends on random programs
    Fuzz(cargo::Forwarded),
    /// Fuzzes the page decoder, guided by coverage; takes libFuzzer's options, such as -runs=N
    FuzzPages(cargo::Forwarded),
    /// Measures the worst errors of `math::` against MPFR
    MathErrors(cargo::Forwarded),
    /// Times the rebuild of 100 device functions, with the attributes and without
    RebuildTime,
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Conformance(arguments) => conformance::run(&arguments),
        Task::Test(options) => test::run(&options),
        Task::GpuBundle(options) => gpu_bundle::run(&options),
        Task::Install => install::run(),
        Task::InstallPackage(options) => install_package::run(&options),
        Task::Examples(options) => examples::run(&options),
        Task::Python(options) => python::run(&options),
        Task::Packaging => packaging::run(),
        Task::Env => tools::print_environment(),
        Task::Bench(arguments) => bench::run(&arguments),
        Task::Fuzz(arguments) => fuzz::run(&arguments),
        Task::FuzzPages(arguments) => fuzz_pages::run(&arguments),
        Task::MathErrors(arguments) => math_errors::run(&arguments),
        Task::RebuildTime => rebuild_time::run(),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
