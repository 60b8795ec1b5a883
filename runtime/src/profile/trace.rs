use super::Profile;
use json_writer::JSONObjectWriter;
use std::io::{self, Write};
use std::time::Duration;

impl Profile {
    /// Writes the first 262,144 calls in Chrome's trace format, which Perfetto opens. Each host
    /// thread and queue is one track, and times are the host's.
    pub fn write_trace(&self, mut to: impl Write) -> io::Result<()> {
        let mut text = String::new();
        let mut trace = JSONObjectWriter::new(&mut text);
        let mut events = trace.array("traceEvents");
        let threads = self.threads.iter().map(|name| ("thread_name", name));
        let names = [("process_name", &self.device)].into_iter().chain(threads);
        for (track, (kind, name)) in names.enumerate() {
            let mut event = begin(events.object(), "M", kind, track);
            event.object("args").value("name", name);
        }
        for span in &self.spans {
            let row = &self.rows[span.row];
            let mut event = begin(events.object(), "X", &row.title(), span.thread + 1);
            event.value("cat", row.activity.name());
            event.value("ts", microseconds(span.start));
            event.value("dur", microseconds(span.length));
            event.object("args").value("bytes", span.bytes as u64);
        }
        events.end();
        trace.end();
        writeln!(to, "{text}")?;
        to.flush()
    }
}

type Event<'a> = JSONObjectWriter<'a, String>;

fn begin<'a>(mut event: Event<'a>, phase: &str, name: &str, track: usize) -> Event<'a> {
    event.value("ph", phase);
    event.value("name", name);
    event.value("pid", 1);
    event.value("tid", track as u64);
    event
}

fn microseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e3
}
