//! What the witnesses found.

mod fault;
mod json;
mod table;
mod text;

pub(crate) use fault::Fault;

use crate::evidence::{Evidence, Grade};
use serde::Serialize;
use std::collections::BTreeSet;

pub(crate) struct Report {
    pub kernels: Vec<KernelRow>,
    pub cases: Vec<String>,
    pub reference_cases: usize,
    pub unknown_folders: Vec<String>,
    pub testimonies: Vec<Testimony>,
    /// Reasons to fail that are the fault of no witness, such as an unmet requirement.
    pub objections: Vec<String>,
}

#[derive(Clone, Copy)]
pub(crate) struct KernelRow {
    /// With its path.
    pub name: &'static str,
    /// The first group that has it.
    pub group: &'static str,
}

pub(crate) struct Testimony {
    pub evidence: Evidence,
    /// What the witness is, or why it was skipped.
    pub description: String,
    /// `None` if it was skipped.
    pub outcome: Option<Outcome>,
}

#[derive(Default, Serialize)]
pub(crate) struct Outcome {
    /// The variants that were run, or the architectures that were compiled for.
    pub variants: Vec<String>,
    /// Runs of a case whose output was compared, or compilations of a kernel.
    pub checks: usize,
    /// Elements compared, over all those runs.
    pub values: usize,
    /// Those that need `f64`, on a device without it.
    pub skipped_cases: BTreeSet<String>,
    pub faults: Vec<Fault>,
    /// The kernels that were launched or compiled.
    #[serde(skip)]
    pub reached: BTreeSet<&'static str>,
}

/// What one grade of evidence says of one kernel on one backend, from the least to the most urgent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Verdict {
    Skipped,
    /// The witness was there, but no case launched the kernel on it.
    NotRun,
    Passed,
    Failed,
}

impl Testimony {
    pub fn has_substance(&self) -> bool {
        self.outcome.as_ref().is_some_and(|outcome| match self.evidence.grade {
            Grade::Compiled => outcome.checks > 0,
            Grade::Executed | Grade::Simulated | Grade::Emulated => outcome.values > 0,
        })
    }
}

impl Outcome {
    /// A fault that several variants show is kept once, with the details of the first.
    pub fn record(&mut self, fault: Fault, variant: &str) -> &mut Fault {
        let earlier = self.faults.iter().position(|it| it.is_like(&fault));
        let index = earlier.unwrap_or_else(|| {
            self.faults.push(fault);
            self.faults.len() - 1
        });
        self.faults[index].variants.push(variant.to_owned());
        &mut self.faults[index]
    }

    fn verdict(&self, kernel: &str) -> Verdict {
        if self.faults.iter().any(|fault| fault.concerns(kernel)) {
            Verdict::Failed
        } else if self.reached.contains(kernel) {
            Verdict::Passed
        } else {
            Verdict::NotRun
        }
    }
}

impl Report {
    pub fn passed(&self) -> bool {
        self.fault_count() == 0
    }

    fn fault_count(&self) -> usize {
        self.objections.len() + self.outcomes().map(|(_, it)| it.faults.len()).sum::<usize>()
    }

    pub fn outcomes(&self) -> impl Iterator<Item = (&Testimony, &Outcome)> {
        self.testimonies.iter().filter_map(|it| Some((it, it.outcome.as_ref()?)))
    }

    /// One for each grade that the backend can have. A failure on any of its devices counts.
    pub fn verdicts(&self, kernel: &str, backend: &'static str) -> Vec<(Grade, Verdict)> {
        let of_grade = |grade| {
            let wanted = Evidence::new(backend, grade);
            let testimonies = self.testimonies.iter().filter(|it| it.evidence.overlaps(wanted));
            let verdict = |it: &Testimony| it.outcome.as_ref().map(|it| it.verdict(kernel));
            Some((grade, testimonies.map(|it| verdict(it).unwrap_or(Verdict::Skipped)).max()?))
        };
        Grade::ALL.into_iter().filter_map(of_grade).collect()
    }
}
