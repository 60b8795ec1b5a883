use super::{Profile, ProfileRow};
use std::cmp::Reverse;
use std::fmt;
use std::io::Write;
use std::time::Duration;
use tabwriter::{Alignment, TabWriter};

const HEADINGS: [&str; 7] =
    ["calls", "host ms", "device ms", "bytes", "GB/s", "registers", "spilled"];

/// The slowest work comes first. A dash stands for what the backend does not tell.
impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rows: Vec<_> = self.rows.iter().collect();
        rows.sort_by_key(|row| Reverse(row.host_time));
        let mut text = format!("{}\twork on {}\n", HEADINGS.join("\t"), self.device);
        text.extend(
            rows.iter().map(|row| format!("{}\t{}\n", row.figures().join("\t"), row.title())),
        );
        let mut table = TabWriter::new(Vec::new()).alignment(Alignment::Right);
        table.write_all(text.as_bytes()).map_err(|_| fmt::Error)?;
        f.write_str(&String::from_utf8_lossy(&table.into_inner().map_err(|_| fmt::Error)?))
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
