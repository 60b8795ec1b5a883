//! Streaming kernels against the device's own copy, and algorithms against CUB.

use super::library::{Algorithm, Library};
use crate::Session;
use crate::measure::{Effort, Timing};
use crate::report::Rival;
use crate::workload::{self, GpuSizes, Workload};
use anyhow::{Result, ensure};
use isokern::algorithms::{self, Sum};
use isokern::prelude::*;
use rayon::slice::ParallelSliceMut;

type Row = fn(Effort, &Device, &Library, &[u32]) -> Result<Timing>;

pub fn measure(
    session: &mut Session,
    device: &Device,
    library: &Library,
    sizes: GpuSizes,
    len: usize,
) -> Result<()> {
    let backend = device.info().backend;
    for workload in workload::for_gpu(sizes) {
        let arrays_moved = match workload.function {
            "copy" | "mul" | "dot" => 2.0,
            "add" | "triad" => 3.0,
            _ => continue,
        };
        if session.wants(backend, &workload.name) {
            let timing = against_copy(session.effort, device, library, &workload)?;
            let rival = Rival { peer: "copy bandwidth", target: Some(0.9) };
            session.add(
                backend,
                &workload.name,
                rival,
                &timing.with_peer_scaled(arrays_moved / 2.0),
            );
        }
    }

    let mut random = fastrand::Rng::with_seed(1);
    let words: Vec<_> = (0..len).map(|_| random.u32(..)).collect();
    let rows: [(_, Row, _); 4] = [
        ("scan", scan, Some(0.8)),
        ("float sum", sum::<false>, Some(0.8)),
        ("exact sum", sum::<true>, None),
        ("sort keys", sort, Some(0.8)),
    ];
    for (name, row, target) in rows {
        if session.wants(backend, name) {
            device.trim();
            let timing = row(session.effort, device, library, &words)?;
            session.add(backend, name, Rival { peer: "CUB", target }, &timing);
        }
    }
    Ok(())
}

fn against_copy(
    effort: Effort,
    device: &Device,
    library: &Library,
    workload: &Workload,
) -> Result<Timing> {
    device.trim();
    let inputs = workload.inputs();
    let theirs = library.arrays(&inputs[0])?;
    let mut output = device.zeroed(workload.output_len)?;
    let (a, b) = (device.upload(&inputs[0])?, device.upload(&inputs[1])?);
    let mut ours =
        || Ok((workload.launch)(device, workload.size, output.view_mut(), a.view(), b.view())?);
    let timing = effort.compare(&mut ours, &mut || theirs.copy_input())?;
    workload.check("isokern", &inputs, &output.to_vec()?)?;
    Ok(timing)
}

/// Each side scans its array in place, again and again.
fn scan(effort: Effort, device: &Device, library: &Library, words: &[u32]) -> Result<Timing> {
    let (mut ours, theirs) = (device.upload(words)?, library.arrays(words)?);
    algorithms::exclusive_scan(device, &mut ours, Sum)?;
    theirs.run(Algorithm::Scan)?;
    let next = |sum: &mut u32, word: &u32| Some(std::mem::replace(sum, sum.wrapping_add(*word)));
    let sums: Vec<_> = words.iter().scan(0, next).collect();
    ensure!(ours.to_vec()? == sums && theirs.output::<u32>()? == sums, "a scan is wrong");
    let mut run = || Ok(algorithms::exclusive_scan(device, &mut ours, Sum)?);
    effort.compare(&mut run, &mut || theirs.run(Algorithm::Scan))
}

/// CUB's sum is not exact either way.
fn sum<const EXACT: bool>(
    effort: Effort,
    device: &Device,
    library: &Library,
    words: &[u32],
) -> Result<Timing> {
    let values: Vec<_> = words.iter().map(|&word| word as f32 / u32::MAX as f32).collect();
    let (ours, theirs) = (device.upload(&values)?, library.arrays(&values)?);
    let total = || match EXACT {
        true => algorithms::exact_sum(device, ours.view()),
        false => algorithms::reduce(device, ours.view(), Sum),
    };
    let timing =
        effort.compare(&mut || Ok(total().map(drop)?), &mut || theirs.run(Algorithm::Sum))?;
    let exact: f64 = values.iter().copied().map(f64::from).sum();
    for found in [total()?.to_vec()?[0], theirs.output::<f32>()?[0]] {
        ensure!((f64::from(found) / exact - 1.0).abs() < 1e-4, "{found} is not near {exact}");
    }
    Ok(timing)
}

#[kernel]
fn restore(_: Item, key: &mut u32, unsorted: &u32) {
    *key = *unsorted;
}

fn sort(effort: Effort, device: &Device, library: &Library, words: &[u32]) -> Result<Timing> {
    let (unsorted, theirs) = (device.upload(words)?, library.arrays(words)?);
    let mut ours = device.zeroed(words.len())?;
    let mut run = || {
        device.launch::<restore>(words.len(), (ours.view_mut(), unsorted.view()))?;
        Ok(algorithms::sort(device, &mut ours)?)
    };
    let timing = effort.compare(&mut run, &mut || theirs.run(Algorithm::Sort))?;
    let mut sorted = words.to_vec();
    sorted.par_sort_unstable();
    ensure!(ours.to_vec()? == sorted && theirs.output::<u32>()? == sorted, "a sort is wrong");
    Ok(timing)
}
