//! Tests of the check itself. `cargo xtask test` also runs the whole suite, in an optimised build.

mod catches_faults;
mod command_line;
#[cfg(feature = "opencl")]
mod oclgrind;
#[cfg_attr(not(feature = "opencl"), expect(dead_code, reason = "some are for Oclgrind"))]
mod planted;

use crate::Arguments;
use crate::check::check;
use crate::report::Report;
use crate::suite::{Case, Group, Suite};
use clap::Parser;
use isokern_test_support::skip;

#[derive(Parser)]
struct CommandLine {
    #[command(flatten)]
    arguments: Arguments,
}

fn try_parse(words: &[&str]) -> Result<Arguments, clap::Error> {
    CommandLine::try_parse_from(["conformance"].iter().chain(words)).map(|it| it.arguments)
}

fn parse(words: &[&str]) -> Arguments {
    try_parse(words).unwrap()
}

fn suite_of(case: Case) -> Suite {
    Suite::new(vec![Group { name: "planted", kernels: Vec::new(), cases: vec![case] }])
}

/// What one witness makes of `suite`, unless this machine lacks it.
fn check_on(witness: &str, suite: &Suite, options: &[&str]) -> Option<Report> {
    let report = check(suite, &parse(&[&["--only", witness], options].concat()));
    if report.outcomes().next().is_none() {
        skip("conformance", &report.objections[0]);
        return None;
    }
    Some(report)
}

#[track_caller]
fn assert_says(report: &Report, parts: &[&str]) {
    let text = report.to_string();
    for part in parts {
        assert!(text.contains(part), "{part:?} is missing from:\n{text}");
    }
}

fn json_of(report: &Report) -> serde_json::Value {
    let mut bytes = Vec::new();
    report.write_json(&mut bytes).unwrap();
    serde_json::from_slice(&bytes).unwrap()
}

#[cfg(not(feature = "opencl"))]
#[test]
fn oclgrind_is_not_built() {
    skip("Oclgrind", "built without the feature `opencl`");
}
