use super::{Profile, ProfileRow};
use std::cmp::Reverse;
use std::fmt;
use std::time::Duration;

const HEADINGS: [&str; 7] =
    ["calls", "host ms", "device ms", "bytes", "GB/s", "registers", "spilled"];

/// The slowest work comes first. A dash stands for what the backend does not tell.
impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rows: Vec<_> = self.rows.iter().collect();
        rows.sort_by_key(|row| Reverse(row.host_time));
        let mut lines = vec![(HEADINGS.map(String::from), format!("work on {}", self.device))];
        lines.extend(rows.into_iter().map(|row| (row.figures(), row.title())));
        let width = |column: usize| lines.iter().map(|(it, _)| it[column].len()).max().unwrap_or(0);
        let widths: [_; HEADINGS.len()] = std::array::from_fn(width);
        for (figures, title) in &lines {
            for (figure, width) in figures.iter().zip(widths) {
                write!(f, "{figure:>width$}  ")?;
            }
            writeln!(f, "{title}")?;
        }
        Ok(())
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
