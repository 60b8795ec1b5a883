//! The report as a person reads it. The verdict comes last, where a terminal leaves it in view.

use super::table;
use super::{Fault, Outcome, Report, Testimony};
use crate::evidence::{BACKENDS, Grade};
use std::fmt::{self, Formatter};

/// One wrong instruction can spoil every case, and the first few say as much as all.
const MOST_FAULTS: usize = 4;
const MOST_DETAILS: usize = 6;
const LABEL_WIDTH: usize = "cuda-simulated:0  ".len();

impl fmt::Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&table::text(self).map_err(|_| fmt::Error)?)?;
        writeln!(f)?;
        self.testimonies.iter().try_for_each(|testimony| write_testimony(testimony, f))?;
        for folder in &self.unknown_folders {
            writeln!(
                f,
                "{:LABEL_WIDTH$}skipped: {folder} is named after no pipeline",
                "reference"
            )?;
        }
        for (testimony, outcome) in self.outcomes() {
            write_faults(testimony, outcome, f)?;
        }
        self.objections.iter().try_for_each(|objection| writeln!(f, "\nFAILED {objection}"))?;
        writeln!(f)?;
        self.write_verdict(f)
    }
}

impl Report {
    fn write_verdict(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if !self.passed() {
            return writeln!(f, "Conformance FAILED, with {}.", count(self.fault_count(), "fault"));
        }
        let kernels = count(self.kernels.len(), "kernel");
        if self.outcomes().all(|(it, _)| it.evidence.grade == Grade::Compiled) {
            writeln!(f, "Conformance passed: {kernels} compiled. No output was compared.")?;
        } else {
            let cases = count(self.cases.len(), "case");
            write!(f, "Conformance passed: the same bits from {kernels} in {cases}")?;
            match self.reference_cases {
                0 => writeln!(f, ".")?,
                some => writeln!(f, ", {some} of them from reference files.")?,
            }
        }
        let sentences = Grade::ALL.map(|grade| (grade.name(), self.backends_with(Some(grade))));
        let sentences = sentences.into_iter().chain([("skipped", self.backends_with(None))]);
        let sentences = sentences.filter(|(_, backends)| !backends.is_empty());
        let sentences =
            sentences.map(|(word, backends)| format!("{word}: {}", backends.join(", ")));
        writeln!(f, "Backends {}.", sentences.collect::<Vec<_>>().join("; "))
    }

    /// The backends that have evidence of this grade, or of none.
    fn backends_with(&self, grade: Option<Grade>) -> Vec<&'static str> {
        let has_it = |backend: &&str| {
            let mut all =
                self.outcomes().map(|(it, _)| it.evidence).filter(|it| it.backend == *backend);
            if grade.is_some() {
                all.any(|it| Some(it.grade) == grade)
            } else {
                all.next().is_none()
            }
        };
        BACKENDS.into_iter().filter(has_it).collect()
    }
}

fn write_testimony(testimony: &Testimony, f: &mut Formatter<'_>) -> fmt::Result {
    let Testimony { evidence, description, outcome } = testimony;
    let Some(Outcome { variants, checks, values, skipped_cases, .. }) = outcome else {
        return writeln!(f, "{evidence:LABEL_WIDTH$}skipped: {description}");
    };
    let work = match evidence.grade {
        Grade::Compiled => count(*checks, "compilation"),
        _ => format!("{}, {} compared", count(*checks, "run"), count(*values, "value")),
    };
    writeln!(f, "{evidence:LABEL_WIDTH$}{description}: {work}")?;
    writeln!(f, "{:LABEL_WIDTH$}{}", "", variants.join(" | "))?;
    for case in skipped_cases {
        writeln!(f, "{:LABEL_WIDTH$}skipped: {case} needs f64, which this device lacks", "")?;
    }
    Ok(())
}

fn write_faults(testimony: &Testimony, outcome: &Outcome, f: &mut Formatter<'_>) -> fmt::Result {
    for fault in outcome.faults.iter().take(MOST_FAULTS) {
        let Fault { case, kernels, summary, variants, details, .. } = fault;
        let kernels = kernels
            .iter()
            .map(|name| disqualified::ShortName(name).to_string())
            .collect::<Vec<_>>()
            .join(", ");
        let subject = match case {
            Some(case) => case.clone(),
            None if kernels.is_empty() => testimony.description.clone(),
            None => format!("kernel {kernels}"),
        };
        writeln!(f, "\nFAILED {}: {subject} {summary}", testimony.evidence)?;
        details.iter().take(MOST_DETAILS).try_for_each(|line| writeln!(f, "  {line}"))?;
        write_rest(details.len().saturating_sub(MOST_DETAILS), "more line", f)?;
        // Which variants agree tells an order dependence from a wrong instruction.
        match variants.len() {
            all if all == outcome.variants.len() && all > 1 => writeln!(f, "  in every variant")?,
            _ => writeln!(f, "  in: {}", variants.join(" | "))?,
        }
        if case.is_some() && !kernels.is_empty() {
            writeln!(f, "  launched: {kernels}")?;
        }
    }
    write_rest(outcome.faults.len().saturating_sub(MOST_FAULTS), "more fault", f)
}

fn write_rest(rest: usize, noun: &str, f: &mut Formatter<'_>) -> fmt::Result {
    if rest == 0 {
        return Ok(());
    }
    writeln!(f, "  ... and {}, which --json shows", count(rest, noun))
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
