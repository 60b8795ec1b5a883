//! Device-wide algorithms on the CPU.

mod sorts;
mod streams;

use crate::Session;
use crate::cpp::Peers;
use crate::measure::{Effort, Timing};
use crate::report::Rival;
use anyhow::Result;
use isokern::Device;

const LEN: usize = 16 << 20;

type Stream = fn(Effort, &Device, &Peers, &[u32]) -> Result<Timing>;

pub fn measure(session: &mut Session) -> Result<()> {
    let (device, peers) = (&Device::open("cpu")?, &Peers::compile()?);
    let mut random = fastrand::Rng::with_seed(1);
    let keys: Vec<_> = (0..LEN).map(|_| random.u32(..)).collect();
    // One sort takes longer than a whole turn of the other workloads.
    let effort = Effort { rounds: session.effort.rounds / 3, ..session.effort };
    let rayon = Rival { peer: "rayon", target: Some(1.5) };
    if session.wants("cpu", "sort keys") {
        session.add("cpu", "sort keys", rayon, &sorts::keys_alone(effort, device, &keys)?);
    }
    if session.wants("cpu", "sort pairs") {
        session.add("cpu", "sort pairs", rayon, &sorts::pairs(effort, device, &keys)?);
    }

    let rows: [(_, Stream, _); 4] = [
        ("scan", streams::scan, 1.0),
        ("compaction", streams::compaction, 1.0),
        ("histogram", streams::histogram, 1.0),
        ("float sum", streams::sum, 0.95),
    ];
    for (name, stream, target) in rows {
        if session.wants("cpu", name) {
            let timing = stream(session.effort, device, peers, &keys)?;
            session.add("cpu", name, Rival { peer: "C++, OpenMP", target: Some(target) }, &timing);
        }
    }
    Ok(())
}
