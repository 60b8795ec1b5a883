//! Regenerates the coefficients of `isokern_core::math`, and measures its errors.

use std::fs;
use std::path::Path;

use anyhow::{Context, ensure};
use clap::Parser;
use clap::builder::PossibleValuesParser;
use isokern_math_tools::measure::{FUNCTIONS, Function, Tally, Width, sample, sweep};
use isokern_math_tools::{Mpfr, derive};
use rayon::prelude::*;

const WIDTHS: [Width; 2] = [Width::F32, Width::F64];
const HEADING: &str = "\
| Function | `f32` inputs | Not nearest | Worst (ULP) | `f64` inputs | Not nearest | Worst (ULP) | Worst `f64` input |
|---|--:|--:|--:|--:|--:|--:|---|";

#[derive(Parser)]
enum Command {
    /// Rewrites kernels-core/src/math/coefficients.rs
    Derive,
    /// Prints the worst errors against MPFR, and fails if one is beyond what the documentation
    /// promises
    Errors(Selection),
}

#[derive(clap::Args)]
struct Selection {
    /// Measures only these functions
    #[arg(long, value_delimiter = ',', value_parser = PossibleValuesParser::new(FUNCTIONS.iter().map(|f| f.name)))]
    only: Vec<String>,
    /// Random inputs for each function that cannot be tried on all of them
    #[arg(long, default_value_t = 10_000_000)]
    samples: usize,
    /// Samples the `f32` functions too, and does not try all their inputs
    #[arg(long)]
    no_sweep: bool,
}

fn main() -> anyhow::Result<()> {
    let command = Command::parse();
    let mpfr = Mpfr::load()?;
    match command {
        Command::Derive => {
            let path = Path::new(env!("CARGO_MANIFEST_DIR"))
                .join("../../kernels-core/src/math/coefficients.rs");
            fs::write(&path, derive::coefficients(mpfr))
                .with_context(|| format!("cannot write {}", path.display()))
        }
        Command::Errors(selection) => errors(mpfr, &selection),
    }
}

fn errors(mpfr: &'static Mpfr, selection: &Selection) -> anyhow::Result<()> {
    let Selection { only, .. } = selection;
    let measured: Vec<(&Function, [Tally; 2])> = FUNCTIONS
        .par_iter()
        .with_max_len(1)
        .filter(|function| only.is_empty() || only.iter().any(|name| name == function.name))
        .map(|function| (function, measure(mpfr, function, selection)))
        .collect();

    println!("{HEADING}");
    let mut shortfalls = Vec::new();
    for (function, tallies @ [single, double]) in &measured {
        let worst_input = if double.worst_error > 0.0 {
            Width::F64.arguments(function, double.worst_input)
        } else {
            String::new()
        };
        println!("| `{}` | {} | {} | {worst_input} |", function.name, cells(single), cells(double));
        shortfalls.extend(
            tallies
                .iter()
                .zip(WIDTHS)
                .filter_map(|(tally, width)| tally.shortfall(function, width)),
        );
    }
    ensure!(shortfalls.is_empty(), "less accurate than promised:\n{}", shortfalls.join("\n"));
    Ok(())
}

fn measure(
    mpfr: &'static Mpfr,
    function: &Function,
    &Selection { samples, no_sweep, .. }: &Selection,
) -> [Tally; 2] {
    // MPFR takes many times as long over these.
    let samples =
        if ["erfc", "ln_gamma"].contains(&function.name) { samples / 20 } else { samples };
    WIDTHS.map(|width| {
        let swept = if width == Width::F32 && !no_sweep { sweep(mpfr, function, 1) } else { None };
        let tally = swept.unwrap_or_else(|| sample(mpfr, function, width, samples));
        eprintln!(
            "{} ({width}): {} inputs, {} decided by MPFR",
            function.name, tally.inputs, tally.decided_by_mpfr
        );
        tally
    })
}

/// The error is rounded up, so that the table never understates it.
fn cells(tally: &Tally) -> String {
    let inputs =
        if tally.inputs == 1 << 32 { "all 2³²".to_owned() } else { tally.inputs.to_string() };
    format!("{inputs} | {} | {:.3}", tally.misrounded, (tally.worst_error * 1000.0).ceil() / 1000.0)
}
