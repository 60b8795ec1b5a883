//! Checks that every backend gives the same bits. This is `isokern conformance`.
//!
//! A *suite* holds kernels, and *cases* that launch them. A *witness* is a real or simulated device,
//! an emulator or a vendor's compiler.
//! A witness runs each case in several *variants*, or compiles each kernel, and the
//! *report* gathers what all of them found.
//!
//! This crate is internal. Programs use the `isokern` crate.

mod arguments;
mod check;
mod compilation;
mod evidence;
mod execution;
mod report;
mod suite;
#[cfg(test)]
mod tests;
mod variant;
mod witness;

pub use arguments::Arguments;

use anyhow::{Context, Result};
use std::io::{self, Write};
use std::process::ExitCode;
use suite::Suite;

/// Prints the report, and tells whether it passed. An error means that there is no report.
pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    arguments.validate()?;
    let report = check::check(&Suite::chosen(arguments)?, arguments);
    let printed = write!(io::stdout(), "{report}");
    if let Some(path) = &arguments.json {
        isokern_runtime::write_atomically(path, |file| report.write_json(file))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    // A reader such as `head` may leave early, and the verdict still stands.
    if printed.as_ref().is_err_and(|error| error.kind() != io::ErrorKind::BrokenPipe) {
        printed.context("cannot print the report")?;
    }
    Ok(if report.passed() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
