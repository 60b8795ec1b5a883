//! The table of kernels and backends.

use super::{Report, Verdict};
use crate::evidence::{BACKENDS, Grade};
use std::fmt;

type Row = [String; 1 + BACKENDS.len()];

pub(super) fn write(report: &Report, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let mut rows = vec![row("kernel".to_owned(), str::to_owned)];
    for group in report.kernels.chunk_by(|a, b| a.group == b.group) {
        rows.push(row(group[0].group.to_owned(), |_| String::new()));
        rows.extend(group.iter().map(|kernel| {
            let name = format!("  {}", without_paths(kernel.name));
            row(name, |backend| cell(&report.verdicts(kernel.name, backend)))
        }));
    }
    let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
    let widths: Vec<_> = (0..=BACKENDS.len()).map(width).collect();
    for row in &rows {
        let cells = row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}"));
        writeln!(f, "{}", cells.collect::<Vec<_>>().join("  ").trim_end())?;
    }
    Ok(())
}

fn row(title: String, cell: impl Fn(&'static str) -> String) -> Row {
    let [cpu, opencl, cuda, hip] = BACKENDS.map(cell);
    [title, cpu, opencl, cuda, hip]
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

/// `a::sort<b::Key>` becomes `sort<Key>`.
pub(super) fn without_paths(type_name: &str) -> String {
    let words = type_name.split_inclusive(|it: char| !it.is_alphanumeric() && !"_:".contains(it));
    words.filter_map(|word| word.rsplit("::").next()).collect()
}

#[test]
fn paths_are_dropped_at_any_depth() {
    assert_eq!(without_paths("a::b::sort<c::Pair<u32, [d::Key; 2]>>"), "sort<Pair<u32, [Key; 2]>>");
}
