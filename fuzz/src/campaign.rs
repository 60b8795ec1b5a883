use crate::batch::first_fault;
use crate::generate::{Programs, draw};
use crate::program::Node;
use crate::{Bench, shrink};
use anyhow::{Result, bail};
use clap::value_parser;
use rayon::prelude::*;
use std::fmt;

/// How many simpler programs are tried at once.
const CANDIDATES: usize = 32;

/// Compares rustc with the device backends on random programs.
#[derive(Debug, clap::Parser)]
#[command(bin_name = "cargo xtask fuzz")]
pub struct Campaign {
    /// How many programs to try
    #[arg(long, default_value_t = 10_000, value_parser = value_parser!(u64).range(1..=u32::MAX.into()))]
    pub programs: u64,
    /// How many programs share one run of the compilers
    #[arg(long, default_value_t = 100, value_parser = value_parser!(u64).range(1..=1000))]
    pub batch: u64,
    /// How many batches run at once [default: one for each core]
    #[arg(long)]
    pub jobs: Option<usize>,
    /// The devices and the seed.
    #[command(flatten)]
    pub bench: Bench,
}

/// A program on which a device differs from rustc, shrunk as far as it goes.
#[derive(Debug)]
pub struct Finding {
    /// Its statements.
    pub program: String,
    /// What went wrong, and on which input.
    pub report: String,
}

impl Campaign {
    /// Stops at the first difference. Tells `agreed` the size of each batch that has none.
    pub fn run(&self, agreed: impl Fn(u64) + Sync) -> Result<Option<Finding>> {
        for &subject in &self.bench.devices {
            self.bench.open(subject)?;
        }
        let check = |batch: u64| {
            let indices = batch * self.batch..self.programs.min((batch + 1) * self.batch);
            let programs = Vec::from_iter(indices.map(|it| draw(&Programs, self.bench.seed, it)));
            let fault = first_fault(&self.bench, &programs)?;
            if fault.is_none() {
                agreed(programs.len() as u64);
            }
            anyhow::Ok(fault.map(|fault| (programs[fault.index].clone(), fault.report)))
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.jobs.unwrap_or(0)).build()?;
        let batches = (0..self.programs.div_ceil(self.batch)).into_par_iter();
        let first = pool.install(|| batches.find_map_first(|batch| check(batch).transpose()));
        first.transpose()?.map(|(program, report)| self.shrink(program, report)).transpose()
    }

    fn shrink(&self, mut program: Node, mut report: String) -> Result<Finding> {
        'simpler: loop {
            for candidates in shrink::candidates(&program).chunks(CANDIDATES) {
                if let Some(fault) = first_fault(&self.bench, candidates)? {
                    (program, report) = (candidates[fault.index].clone(), fault.report);
                    continue 'simpler;
                }
            }
            break;
        }
        let program = program.to_string();
        if program.trim().is_empty() {
            bail!("even an empty program fails: {report}");
        }
        // The batch lists every variable.
        let matters = |line: &&str| {
            let name = line.strip_prefix("let mut ").and_then(|rest| rest.split(' ').next());
            name.is_none_or(|name| program.contains(name))
        };
        let report = report.lines().filter(matters).collect::<Vec<_>>().join("\n");
        Ok(Finding { program, report })
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "this program differs from rustc:\n\n{}\n\n{}", self.program, self.report)
    }
}
