//! The report as a program reads it. `docs/conformance.md` describes the fields.

use super::{KernelRow, Report, Testimony};
use crate::evidence::BACKENDS;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::io::{self, Write};

/// It goes up when a field is removed or changes its meaning.
const VERSION: u32 = 1;

impl Report {
    pub fn write_json(&self, mut file: impl Write) -> io::Result<()> {
        let report = json!({
            "version": VERSION,
            "isokern": env!("CARGO_PKG_VERSION"),
            "passed": self.passed(),
            "objections": self.objections,
            "kernels": Vec::from_iter(self.kernels.iter().map(|row| self.kernel_json(row))),
            "cases": self.cases,
            "reference_cases": self.reference_cases,
            "skipped_folders": self.unknown_folders,
            "witnesses": Vec::from_iter(self.testimonies.iter().map(testimony_json)),
        });
        writeln!(file, "{report:#}")
    }

    fn kernel_json(&self, &KernelRow { name, group }: &KernelRow) -> Value {
        let verdicts = BACKENDS.map(|it| (it, BTreeMap::from_iter(self.verdicts(name, it))));
        json!({ "name": name, "group": group, "backends": BTreeMap::from(verdicts) })
    }
}

fn testimony_json(Testimony { evidence, description, outcome }: &Testimony) -> Value {
    json!({
        "backend": evidence.backend,
        "grade": evidence.grade,
        "device": evidence.device,
        "description": outcome.as_ref().map(|_| description),
        "skipped": outcome.is_none().then_some(description),
        "outcome": outcome,
    })
}
