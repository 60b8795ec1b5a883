//! The `isokern` program.

mod allocator;
mod bundle;
mod describe;
mod devices;
mod diff;
mod emit;
mod ending;
mod generate;
mod header;
mod progress;
mod run;

use anyhow::Result;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Parser, Subcommand};
use isokern_pipelines::Pipeline;
use std::io::{self, Write};
use std::process::ExitCode;
use tracing_subscriber::filter::LevelFilter;

/// The status after an error, as after a wrong command line. 1 means that a difference was found.
const TROUBLE: u8 = 2;

/// Runs kernels that were written once in Rust, with the same bits on every backend.
#[derive(Parser)]
#[command(name = "isokern", version)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
    /// Log to standard error: warn, debug (opening and compiling) or trace (each launch)
    #[arg(long, global = true, value_name = "LEVEL")]
    log: Option<LevelFilter>,
}

#[derive(Subcommand)]
enum Command {
    /// List each backend's devices, or why it has none
    Devices(devices::Arguments),
    /// Run a detector pipeline on one time frame, or on many
    Run(run::Arguments),
    /// List a pipeline's settings, inputs and outputs
    Describe(describe::Arguments),
    /// Write simulated input for a pipeline
    Generate(generate::Arguments),
    /// Compile the pipelines' kernels ahead of time, for machines with no compiler
    Bundle(bundle::Arguments),
    /// Print a kernel as CUDA, HIP or OpenCL source
    Emit(emit::Arguments),
    /// Print detector code as a header for C++, CUDA and HIP
    Header(header::Arguments),
    /// Tell where two .npz files differ
    Diff(diff::Arguments),
    /// Check that every backend gives the same bits
    Conformance(isokern_conformance::Arguments),
}

fn main() -> ExitCode {
    ending::sweep_on_signals();
    let succeed = |()| ExitCode::SUCCESS;
    let CommandLine { command, log } = CommandLine::parse();
    if let Some(level) = log {
        tracing_subscriber::fmt().with_max_level(level).with_writer(io::stderr).init();
    }
    let outcome = match command {
        Command::Devices(arguments) => devices::run(&arguments).map(succeed),
        Command::Run(arguments) => run::run(&arguments).map(succeed),
        Command::Describe(arguments) => describe::run(&arguments).map(succeed),
        Command::Generate(arguments) => generate::run(&arguments).map(succeed),
        Command::Bundle(arguments) => bundle::run(&arguments).map(succeed),
        Command::Emit(arguments) => emit::run(&arguments).map(succeed),
        Command::Header(arguments) => header::run(&arguments).map(succeed),
        Command::Diff(arguments) => diff::run(&arguments),
        Command::Conformance(arguments) => isokern_conformance::run(&arguments),
    };
    outcome.unwrap_or_else(|error| {
        note(&format!("error: {error:#}"));
        ExitCode::from(TROUBLE)
    })
}

/// Writes to standard output. A reader such as `head` may leave early.
fn print(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Writes a line to standard error. If that fails, there is nowhere to say so.
fn note(line: &str) {
    // In one piece, since other ranks may write there too.
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

fn pipeline_parser() -> impl TypedValueParser<Value = &'static Pipeline> {
    let value = |pipeline: &Pipeline| PossibleValue::new(pipeline.name()).help(pipeline.summary());
    PossibleValuesParser::new(Pipeline::all().iter().map(value))
        .try_map(|name| Pipeline::named(&name).ok_or("no such pipeline"))
}
