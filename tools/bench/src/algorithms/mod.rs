//! Device-wide algorithms on the CPU.

mod exact;
mod sorts;
mod streams;

use crate::Session;
use crate::cpp::Peers;
use crate::measure::{Effort, Timing};
use crate::report::Rival;
use anyhow::Result;
use isokern::Device;

const LEN: usize = 16 << 20;

/// What every row is measured with.
struct Setting {
    effort: Effort,
    device: Device,
    openmp: Peers,
    tbb: Peers,
    /// [`LEN`] random numbers.
    input: Vec<u32>,
}

/// The comparison with the fastest peer, and the ratios against the others.
struct Outcome {
    peer: &'static str,
    timing: Timing,
    slower: Vec<(&'static str, f64)>,
}

type Comparison = fn(&Setting) -> Result<Outcome>;
type Stream = fn(&Setting, &Peers) -> Result<Timing>;

const ROWS: [(&str, Comparison, f64); 8] = [
    ("sort keys", sorts::keys_alone, 1.5),
    ("sort pairs", sorts::pairs, 1.5),
    ("scan", |setting| setting.against_both(streams::scan), 1.0),
    ("compaction", |setting| setting.against_both(streams::compaction), 1.0),
    ("histogram", |setting| setting.against_both(streams::histogram), 1.0),
    ("float sum", |setting| setting.against_openmp(streams::sum), 0.95),
    ("exact sum", exact::sum, 0.3),
    ("weighted histogram", exact::histogram, 0.33),
];

impl Setting {
    fn against_openmp(&self, compare: Stream) -> Result<Outcome> {
        let timing = compare(self, &self.openmp)?;
        Ok(Outcome { peer: "C++, OpenMP", timing, slower: Vec::new() })
    }

    fn against_both(&self, compare: Stream) -> Result<Outcome> {
        let tbb = Outcome { peer: "oneTBB", timing: compare(self, &self.tbb)?, slower: Vec::new() };
        let mut both = [self.against_openmp(compare)?, tbb];
        both.sort_by(|a, b| a.timing.ratio.median.total_cmp(&b.timing.ratio.median));
        let [faster, other] = both;
        Ok(Outcome { slower: vec![(other.peer, other.timing.ratio.median)], ..faster })
    }
}

pub fn measure(session: &mut Session) -> Result<()> {
    let rows = Vec::from_iter(ROWS.into_iter().filter(|row| session.wants("cpu", row.0)));
    if rows.is_empty() {
        return Ok(());
    }
    let mut random = fastrand::Rng::with_seed(1);
    let mut setting = Setting {
        effort: session.effort,
        device: Device::open("cpu")?,
        openmp: Peers::compile()?,
        tbb: Peers::compile_with_tbb()?,
        input: (0..LEN).map(|_| random.u32(..)).collect(),
    };
    for (name, compare, target) in rows {
        // A device's peak memory cannot be reset.
        setting.device = Device::open("cpu")?;
        let Outcome { peer, timing, slower } = compare(&setting)?;
        session.add("cpu", name, Rival { peer, target: Some(target) }, &timing);
        let peak = setting.device.memory_use().peak as f64 / f64::from(1 << 20);
        let mut note = vec![format!("{name}: buffers took at most {peak:.1} MiB")];
        note.extend(slower.iter().map(|(peer, ratio)| format!("{ratio:.2} against {peer}")));
        session.notes.push(note.join("; "));
    }
    Ok(())
}
