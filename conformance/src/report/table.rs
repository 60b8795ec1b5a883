//! The table of kernels and backends.

use super::{Report, Verdict};
use crate::evidence::{BACKENDS, Grade};
use disqualified::ShortName;
use std::io::{self, Write};
use tabwriter::TabWriter;

pub(super) fn text(report: &Report) -> io::Result<String> {
    let mut table = TabWriter::new(Vec::new());
    writeln!(table, "kernel\t{}", BACKENDS.join("\t"))?;
    for group in report.kernels.chunk_by(|a, b| a.group == b.group) {
        writeln!(table, "{}{}", group[0].group, "\t".repeat(BACKENDS.len()))?;
        for kernel in group {
            let cells = BACKENDS.map(|backend| cell(&report.verdicts(kernel.name, backend)));
            writeln!(table, "  {}\t{}", ShortName(kernel.name), cells.join("\t"))?;
        }
    }
    let table = table.into_inner().map_err(|failed| io::Error::other(failed.to_string()))?;
    Ok(String::from_utf8_lossy(&table)
        .lines()
        .map(|line| line.trim_end().to_owned() + "\n")
        .collect())
}

/// The grades that a kernel has earned on a backend, unless it has failed there.
fn cell(verdicts: &[(Grade, Verdict)]) -> String {
    let grades = |wanted| {
        let matching = verdicts.iter().filter(|(_, verdict)| *verdict == wanted);
        matching.map(|(grade, _)| grade.name()).collect::<Vec<_>>().join(", ")
    };
    match verdicts.iter().map(|&(_, verdict)| verdict).max().unwrap_or(Verdict::Skipped) {
        Verdict::Failed => format!("FAILED ({})", grades(Verdict::Failed)),
        Verdict::Passed => grades(Verdict::Passed),
        Verdict::NotRun => "not run".to_owned(),
        Verdict::Skipped => "skipped".to_owned(),
    }
}
