use super::{Counts, Profile, ProfileRow};
use std::cmp::Reverse;
use std::fmt;
use std::io::Write;
use std::time::Duration;
use tabwriter::{Alignment, TabWriter};

const HEADINGS: [&str; 7] =
    ["calls", "host ms", "device ms", "bytes", "GB/s", "registers", "spilled"];

const COUNT_HEADINGS: [&str; 8] =
    ["threads", "instructions", "lanes", "sectors", "distinct", "conflicts", "barriers", "stack"];

/// The slowest work comes first. A dash stands for what the backend does not tell. A simulated
/// device adds a table of counts, in which `lanes` is the mean number of active ones.
impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rows: Vec<_> = self.rows.iter().collect();
        rows.sort_by_key(|row| Reverse(row.host_time));
        let mut text = format!("{}\twork on {}\n", HEADINGS.join("\t"), self.device);
        text.extend(
            rows.iter().map(|row| format!("{}\t{}\n", row.figures().join("\t"), row.title())),
        );
        let mut counted = Vec::from_iter(rows.iter().filter_map(|it| it.counts.zip(it.kernel)));
        counted.sort_by_key(|(counts, _)| Reverse(counts.instructions));
        if !counted.is_empty() {
            text += &format!("\n{}\tsimulated kernel\n", COUNT_HEADINGS.join("\t"));
        }
        for (counts, kernel) in counted {
            text += &format!("{}\t{kernel}\n", counts.figures().join("\t"));
        }
        let mut table = TabWriter::new(Vec::new()).alignment(Alignment::Right);
        table.write_all(text.as_bytes()).map_err(|_| fmt::Error)?;
        f.write_str(&String::from_utf8_lossy(&table.into_inner().map_err(|_| fmt::Error)?))
    }
}

impl Counts {
    fn figures(&self) -> [String; COUNT_HEADINGS.len()] {
        [
            self.threads.to_string(),
            self.instructions.to_string(),
            format!("{:.1}", self.active_lanes as f64 / self.instructions.max(1) as f64),
            self.sectors.to_string(),
            self.distinct_sectors.to_string(),
            self.bank_conflicts.to_string(),
            self.barriers.to_string(),
            self.stack_bytes.to_string(),
        ]
    }
}

impl ProfileRow {
    pub(super) fn title(&self) -> String {
        let activity = self.activity.name();
        self.kernel.map_or_else(|| activity.to_owned(), |kernel| format!("{activity} {kernel}"))
    }

    fn figures(&self) -> [String; HEADINGS.len()] {
        let milliseconds = |time: Duration| format!("{:.3}", time.as_secs_f64() * 1e3);
        let nanoseconds = self.device_time.unwrap_or(self.host_time).as_nanos();
        let bytes = Some(self.bytes).filter(|&bytes| bytes > 0);
        let rate = bytes.filter(|_| nanoseconds > 0).map(|bytes| bytes as f64 / nanoseconds as f64);
        let figures = [
            Some(self.calls.to_string()),
            Some(milliseconds(self.host_time)),
            self.device_time.map(milliseconds),
            bytes.map(|bytes| bytes.to_string()),
            rate.map(|rate| format!("{rate:.2}")),
            self.registers.map(|count| count.to_string()),
            self.spilled_bytes.map(|bytes| bytes.to_string()),
        ];
        figures.map(|figure| figure.unwrap_or_else(|| "-".to_owned()))
    }
}
