//! The radix sort, against the stable and unstable sorts of rayon and oneTBB.

use super::{LEN, Outcome, Setting};
use crate::measure::{Effort, seconds};
use anyhow::{Result, ensure};
use isokern::algorithms::{sort, sort_pairs};
use rayon::slice::ParallelSliceMut;

type Sort<'a, T> = &'a dyn Fn(&mut [T]);

/// Each call of either side first copies the unsorted input. Also gives the peer's output.
fn against_the_fastest<T: Copy + Ord + Send>(
    setting: &Setting,
    input: &[T],
    mut ours: impl FnMut() -> Result<()>,
) -> Result<(Outcome, Vec<T>)> {
    // One sort takes longer than a whole turn of the other workloads.
    let effort = Effort { rounds: setting.effort.rounds / 2, ..setting.effort };
    let tbb = |name: &str| {
        let name = format!("{name}_{}", 8 * size_of::<T>());
        // SAFETY: that is its signature, for the unsigned integers that `T` is one of.
        let sort = unsafe { setting.tbb.symbol::<unsafe extern "C" fn(*mut T, usize)>(&name) };
        // SAFETY: it keeps to the slice.
        sort.map(|sort| move |keys: &mut [T]| unsafe { sort(keys.as_mut_ptr(), keys.len()) })
    };
    let peers: [(_, Sort<'_, T>); 4] = [
        ("rayon, stable", &<[T]>::par_sort),
        ("rayon, unstable", &<[T]>::par_sort_unstable),
        ("oneTBB, stable", &tbb("stable_sort")?),
        ("oneTBB, unstable", &tbb("sort")?),
    ];
    let mut sorted = input.to_vec();
    let mut run = |sort: Sort<'_, T>| {
        sorted.copy_from_slice(input);
        sort(&mut sorted);
        Ok(())
    };
    // A whole comparison with each would take a minute.
    let mut trials = Vec::new();
    for (peer, sort) in peers {
        let first = seconds(&mut || run(sort))?;
        trials.push((first.min(seconds(&mut || run(sort))?), peer, sort));
    }
    trials.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (_, peer, sort) = trials[0];
    let timing = effort.compare(&mut ours, &mut || run(sort))?;
    let slower = trials[1..].iter().map(|&(seconds, peer, _)| (peer, seconds / timing.our_seconds));
    Ok((Outcome { slower: slower.collect(), peer, timing }, sorted))
}

pub fn keys_alone(setting: &Setting) -> Result<Outcome> {
    let Setting { device, input, .. } = setting;
    let mut keys = device.zeroed(LEN)?;
    let (outcome, sorted) = against_the_fastest(setting, input, || {
        keys.write_from(0, input)?;
        Ok(sort(device, &mut keys)?)
    })?;
    ensure!(keys.to_vec()? == sorted, "the sorted keys differ from the peer's");
    Ok(outcome)
}

/// The values are indices, so a peer can sort pairs as single words, stably either way.
pub fn pairs(setting: &Setting) -> Result<Outcome> {
    let Setting { device, input, .. } = setting;
    let indices: Vec<_> = (0..LEN as u32).collect();
    let pack = |keys: &[u32], values: &[u32]| -> Vec<_> {
        keys.iter()
            .zip(values)
            .map(|(&key, &value)| u64::from(key) << 32 | u64::from(value))
            .collect()
    };
    let (mut keys, mut values) = (device.zeroed(LEN)?, device.zeroed(LEN)?);
    let (outcome, sorted) = against_the_fastest(setting, &pack(input, &indices), || {
        keys.write_from(0, input)?;
        values.write_from(0, &indices)?;
        Ok(sort_pairs(device, &mut keys, values.view_mut())?)
    })?;
    ensure!(
        pack(&keys.to_vec()?, &values.to_vec()?) == sorted,
        "the sorted pairs differ from the peer's"
    );
    Ok(outcome)
}
