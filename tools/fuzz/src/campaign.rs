use crate::batch::Batch;
use crate::program::{Genre, Program};
use crate::verdict::Verdict;
use crate::{Bench, generate, shrink};
use anyhow::{Result, bail};
use clap::value_parser;
use rayon::prelude::*;
use std::fmt;
use std::ops::Range;
use std::sync::Mutex;

/// How many simpler programs are tried at once.
const CANDIDATES: usize = 32;

/// Vendors' compilers take as long over one block's program as over so many functions.
const COST_OF_A_BLOCK: u64 = 20;

/// Compares rustc with the device backends on random programs.
#[derive(Debug, clap::Parser)]
#[command(bin_name = "cargo xtask fuzz")]
pub struct Campaign {
    /// How many programs to try
    #[arg(long, default_value_t = 10_000, value_parser = value_parser!(u64).range(1..=u32::MAX.into()))]
    pub programs: u64,
    /// What they are. Of all five, 76% are functions, 2% blocks, 8% unmarked, 4% doubtful and 10% idioms
    #[arg(long, value_delimiter = ',', default_value = "function,block,unmarked,doubtful,idiom")]
    pub genres: Vec<Genre>,
    /// The index of the first program of each genre, to go back to one that was reported
    #[arg(long, default_value_t = 0)]
    pub first: u32,
    /// Builds all programs with or without overflow checks [default: every other batch with]
    #[arg(long)]
    pub overflow_checks: Option<bool>,
    /// Reports every program that fails, and shrinks none
    #[arg(long)]
    pub keep_going: bool,
    /// How many programs share one run of the compilers; a twentieth as many for blocks
    #[arg(long, default_value_t = 100, value_parser = value_parser!(u64).range(1..=1000))]
    pub batch: u64,
    /// How many batches run at once [default: one for each core]
    #[arg(long)]
    pub jobs: Option<usize>,
    /// The devices and the seed.
    #[command(flatten)]
    pub bench: Bench,
}

/// What became of the programs of one genre that showed no fault.
#[derive(Clone, Copy, Debug)]
pub struct Tally {
    /// What they are.
    pub genre: Genre,
    /// How many gave rustc's results.
    pub agreed: usize,
    /// How many rustc refused, as it may.
    pub refused_by_rustc: usize,
    /// How many the generator refused, as it may.
    pub refused_by_generator: usize,
}

/// A program on which a device differs from rustc, or that is wrongly refused.
#[derive(Debug)]
pub struct Finding {
    /// Which program it was, as options, and what became of it.
    pub title: String,
    /// Its items and statements.
    pub program: String,
    /// What went wrong, and on which input.
    pub report: String,
}

/// A program that failed, with all that is needed to try simpler ones.
struct Fault<'a> {
    batch: Batch<'a>,
    index: u64,
    program: Program,
    verdict: Verdict,
}

impl Campaign {
    /// Stops at the first fault and shrinks it, unless it is to keep going.
    ///
    /// Tells `progress` the tallies so far after each batch.
    pub fn run(&self, progress: impl Fn(&[Tally]) + Sync) -> Result<(Vec<Tally>, Vec<Finding>)> {
        for &subject in &self.bench.devices {
            self.bench.open(subject, subject.block_sizes()[0])?;
        }
        let tallies = Mutex::new(Vec::from_iter(self.genres.iter().map(|&it| Tally::new(it))));
        let check = |(number, (genre, indices)): (usize, (Genre, Range<u64>))| {
            let overflow_checks = self.overflow_checks.unwrap_or(number % 2 == 1);
            let batch = Batch { bench: &self.bench, overflow_checks };
            let draw = |index| generate::program(genre, self.bench.seed, index);
            let programs = Vec::from_iter(indices.clone().map(draw));
            let verdicts = batch.judge(&Vec::from_iter(&programs))?;

            let mut tallies = tallies.lock().expect("counting does not panic");
            let tally = tallies.iter_mut().find(|it| it.genre == genre).expect("each has a tally");
            verdicts.iter().for_each(|verdict| tally.count(verdict));
            progress(&tallies);
            let judged = indices.zip(programs).zip(verdicts);
            let faults = judged.filter(|(_, verdict)| verdict.fault(genre).is_some());
            let fault = |((index, program), verdict)| Fault { batch, index, program, verdict };
            anyhow::Ok(Vec::from_iter(faults.map(fault)))
        };

        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.jobs.unwrap_or(0)).build()?;
        let checked = self.batches().into_par_iter().enumerate().with_max_len(1).map(check);
        let faults = if self.keep_going {
            pool.install(|| checked.collect::<Result<Vec<_>>>())?.into_iter().flatten().collect()
        } else {
            let first = |faults: Result<Vec<_>>| faults.map(|it| it.into_iter().next()).transpose();
            let first = pool.install(|| checked.find_map_first(first)).transpose()?;
            Vec::from_iter(first.map(Fault::shrunk).transpose()?)
        };
        let tallies = tallies.into_inner().expect("counting does not panic");
        Ok((tallies, faults.iter().map(Fault::finding).collect()))
    }

    /// Each genre gets its share, rounded up.
    fn batches(&self) -> Vec<(Genre, Range<u64>)> {
        let weight = |genre: &Genre| match genre {
            Genre::Function => 76,
            Genre::Idiom => 10,
            Genre::Block => 2,
            Genre::Unmarked => 8,
            Genre::Doubtful => 4,
        };
        let whole: u64 = self.genres.iter().map(weight).sum();
        let of_genre = |&genre: &Genre| {
            let first = u64::from(self.first);
            let end = first + (self.programs * weight(&genre)).div_ceil(whole);
            let size = self.batch.div_ceil(if genre == Genre::Block { COST_OF_A_BLOCK } else { 1 });
            (first..end).step_by(size as usize).map(move |at| (genre, at..end.min(at + size)))
        };
        self.genres.iter().flat_map(of_genre).collect()
    }
}

impl Fault<'_> {
    fn shrunk(mut self) -> Result<Self> {
        let at_once = if self.program.genre == Genre::Block { CANDIDATES / 4 } else { CANDIDATES };
        'simpler: loop {
            for candidates in shrink::candidates(&self.program).chunks(at_once) {
                let verdicts = self.batch.judge(&Vec::from_iter(candidates))?;
                let mut judged = candidates.iter().zip(verdicts);
                if let Some((simpler, verdict)) = judged.find(|(_, it)| it.is_like(&self.verdict)) {
                    (self.program, self.verdict) = (simpler.clone(), verdict);
                    continue 'simpler;
                }
            }
            break;
        }
        if self.program.to_string().is_empty() {
            bail!("even an empty program fails: {}", self.verdict.parts().1);
        }
        Ok(self)
    }

    fn finding(&self) -> Finding {
        let (program, (what, report)) = (self.program.to_string(), self.verdict.parts());
        // The batch lists every variable.
        let matters = |line: &&str| {
            let name = line.strip_prefix("let mut ").and_then(|rest| rest.split(' ').next());
            name.is_none_or(|name| program.contains(name))
        };
        let report = report.lines().filter(matters).collect::<Vec<_>>().join("\n");
        let title = format!(
            "the program of `--seed {} --genres {} --first {} --overflow-checks {}` {what}",
            self.batch.bench.seed, self.program.genre, self.index, self.batch.overflow_checks,
        );
        Finding { title, program, report }
    }
}

impl Tally {
    fn new(genre: Genre) -> Self {
        Self { genre, agreed: 0, refused_by_rustc: 0, refused_by_generator: 0 }
    }

    fn count(&mut self, verdict: &Verdict) {
        match verdict {
            _ if verdict.fault(self.genre).is_some() => {}
            Verdict::RefusedByRustc(_) => self.refused_by_rustc += 1,
            Verdict::RefusedByGenerator(_) => self.refused_by_generator += 1,
            _ => self.agreed += 1,
        }
    }

    /// How many there were.
    pub fn programs(&self) -> usize {
        self.agreed + self.refused_by_rustc + self.refused_by_generator
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} agree", self.genre, self.agreed)?;
        if self.genre.may_be_refused() {
            let (rustc, generator) = (self.refused_by_rustc, self.refused_by_generator);
            write!(f, ", rustc refuses {rustc} and the generator {generator}")?;
        }
        Ok(())
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:\n\n{}\n\n{}", self.title, self.program, self.report)
    }
}
