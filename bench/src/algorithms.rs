//! Device-wide algorithms on the CPU.

use crate::Session;
use crate::cpp::Peers;
use crate::measure::{Effort, Timing};
use crate::report::Rival;
use anyhow::{Result, ensure};
use isokern::Device;
use isokern::algorithms::{Sum, exclusive_scan, sort_pairs};
use rayon::slice::ParallelSliceMut;

const LEN: usize = 16 << 20;

pub fn measure(session: &mut Session, device: &Device, peers: &Peers) -> Result<()> {
    let mut random = fastrand::Rng::with_seed(1);
    let keys: Vec<_> = (0..LEN).map(|_| random.u32(..)).collect();
    // One sort takes longer than a whole turn of the other workloads.
    let effort = Effort { rounds: session.effort.rounds / 3, ..session.effort };
    let rayon = Rival { peer: "rayon", target: Some(1.5) };
    if session.wants("cpu", "sort keys") {
        session.add("cpu", "sort keys", rayon, &keys_alone(effort, device, &keys)?);
    }
    if session.wants("cpu", "sort pairs") {
        session.add("cpu", "sort pairs", rayon, &pairs(effort, device, &keys)?);
    }
    if session.wants("cpu", "scan") {
        let timing = scan(session.effort, device, peers, &keys)?;
        session.add("cpu", "scan", Rival { peer: "C++, OpenMP", target: Some(1.0) }, &timing);
    }
    Ok(())
}

/// Compares with rayon's stable and unstable sorts, and keeps the faster. Each call of either side
/// first copies the unsorted input.
fn against_rayon<T: Copy + Ord + Send>(
    effort: Effort,
    input: &[T],
    mut ours: impl FnMut() -> Result<()>,
) -> Result<(Timing, Vec<T>)> {
    let mut sorted = input.to_vec();
    let mut against = |sort: fn(&mut [T])| {
        effort.compare(&mut ours, &mut || {
            sorted.copy_from_slice(input);
            sort(&mut sorted);
            Ok(())
        })
    };
    let (stable, unstable) = (against(<[T]>::par_sort)?, against(<[T]>::par_sort_unstable)?);
    Ok((if stable.ratio.median < unstable.ratio.median { stable } else { unstable }, sorted))
}

fn keys_alone(effort: Effort, device: &Device, input: &[u32]) -> Result<Timing> {
    let (mut keys, mut nothing) = (device.zeroed(LEN)?, device.zeroed::<()>(LEN)?);
    let (timing, sorted) = against_rayon(effort, input, || {
        keys.write_from(0, input)?;
        Ok(sort_pairs(device, &mut keys, nothing.view_mut())?)
    })?;
    ensure!(keys.to_vec()? == sorted, "the sorted keys differ from rayon's");
    Ok(timing)
}

/// The values are indices, so the peer can sort pairs as single words, stably either way.
fn pairs(effort: Effort, device: &Device, input: &[u32]) -> Result<Timing> {
    let indices: Vec<_> = (0..LEN as u32).collect();
    let pack = |keys: &[u32], values: &[u32]| -> Vec<_> {
        keys.iter()
            .zip(values)
            .map(|(&key, &value)| u64::from(key) << 32 | u64::from(value))
            .collect()
    };
    let (mut keys, mut values) = (device.zeroed(LEN)?, device.zeroed(LEN)?);
    let (timing, sorted) = against_rayon(effort, &pack(input, &indices), || {
        keys.write_from(0, input)?;
        values.write_from(0, &indices)?;
        Ok(sort_pairs(device, &mut keys, values.view_mut())?)
    })?;
    ensure!(
        pack(&keys.to_vec()?, &values.to_vec()?) == sorted,
        "the sorted pairs differ from rayon's"
    );
    Ok(timing)
}

/// Each side scans its array in place, again and again.
fn scan(effort: Effort, device: &Device, peers: &Peers, input: &[u32]) -> Result<Timing> {
    let (peer, mut theirs, mut ours) = (peers.scan()?, input.to_vec(), input.to_vec());
    let run = |view: isokern::ViewMut<'_, u32>| exclusive_scan(device, view, Sum);
    peer(&mut theirs);
    device.lend_mut(&mut ours, run)?;
    let sums = input
        .iter()
        .scan(0_u32, |sum, &value| Some(std::mem::replace(sum, sum.wrapping_add(value))));
    ensure!(ours == theirs && sums.eq(ours.iter().copied()), "a scan is wrong");
    device.lend_mut(&mut ours, |mut view| {
        effort.compare(&mut || Ok(run(view.reborrow())?), &mut || {
            peer(&mut theirs);
            Ok(())
        })
    })
}
