//! The sort, against vqsort. Each call of either side first copies the unsorted input.

use super::{Row, Setting};
use crate::measure::{Effort, Timing};
use anyhow::{Result, ensure};
use fastrand::Rng;
use isokern::algorithms::{RadixKey, sort, sort_pairs};

const LEN: usize = 16 << 20;

pub const ROWS: &[Row] = &[
    ("sort of 16 M u32", "vqsort", Some(0.75), |it| keys(it, LEN, LEN, |random, _| random.u32(..))),
    ("sort of 16 M f32", "vqsort", Some(0.75), |it| {
        keys(it, LEN, LEN, |random, _| random.f32() - 0.5)
    }),
    ("sort of 16 M pairs", "vqsort", Some(1.0), pairs),
    ("sort of 16 M skewed", "vqsort", None, |it| {
        keys(it, LEN, LEN, |random, _| random.u32(..) >> random.u32(..32))
    }),
    ("sort of 16 M sorted", "vqsort", None, |it| keys(it, LEN, LEN, |_, index| 7 * index as u32)),
    ("sort of 16 M equal", "vqsort", None, |it| keys(it, LEN, LEN, |_, _| 7u32)),
    // Different keys each time, or a processor would learn the branches.
    ("sort of 1,000 u32", "vqsort", Some(0.25), |it| {
        keys(it, 64_000, 1000, |random, _| random.u32(..))
    }),
];

/// Sorts each `chunk` of the input in turn, and gives the peer's last output.
fn compare<T: Copy>(
    setting: &Setting,
    input: &[T],
    chunk: usize,
    mut ours: impl FnMut(usize) -> Result<()>,
) -> Result<(Timing, Vec<T>)> {
    let name = format!("sort_{}", std::any::type_name::<T>());
    // SAFETY: that is its signature.
    let peer = unsafe { setting.peers.symbol::<unsafe extern "C" fn(*mut T, usize)>(&name) }?;
    let (mut sorted, effort) =
        (input[..chunk].to_vec(), Effort { rounds: setting.effort.rounds / 2, ..setting.effort });
    let timing = effort.compare(
        &mut || (0..input.len()).step_by(chunk).try_for_each(&mut ours),
        &mut || {
            for keys in input.chunks(chunk) {
                sorted.copy_from_slice(keys);
                // SAFETY: it keeps to the slice.
                unsafe { peer(sorted.as_mut_ptr(), chunk) };
            }
            Ok(())
        },
    )?;
    Ok((timing, sorted))
}

fn keys<K: RadixKey + PartialEq>(
    setting: &Setting,
    len: usize,
    chunk: usize,
    key: fn(&mut Rng, usize) -> K,
) -> Result<Timing> {
    let mut random = Rng::with_seed(1);
    let input = Vec::from_iter((0..len).map(|index| key(&mut random, index)));
    let mut keys = setting.device.zeroed(chunk)?;
    let (timing, sorted) = compare(setting, &input, chunk, |first| {
        keys.write_from(0, &input[first..first + chunk])?;
        Ok(sort(&setting.device, &mut keys)?)
    })?;
    ensure!(keys.to_vec()? == sorted, "the sorted keys differ from vqsort's");
    Ok(timing)
}

/// The values are indices, so the peer can sort pairs stably as single words.
fn pairs(setting: &Setting) -> Result<Timing> {
    let (device, mut random) = (&setting.device, Rng::with_seed(1));
    let (input, indices): (Vec<_>, Vec<_>) =
        (0..LEN as u32).map(|index| (random.u32(..), index)).unzip();
    let pack = |keys: &[u32], values: &[u32]| {
        Vec::from_iter(
            keys.iter().zip(values).map(|(&key, &value)| u64::from(key) << 32 | u64::from(value)),
        )
    };
    let (mut keys, mut values) = (device.zeroed(LEN)?, device.zeroed(LEN)?);
    let (timing, sorted) = compare(setting, &pack(&input, &indices), LEN, |_| {
        keys.write_from(0, &input)?;
        values.write_from(0, &indices)?;
        Ok(sort_pairs(device, &mut keys, values.view_mut())?)
    })?;
    ensure!(
        pack(&keys.to_vec()?, &values.to_vec()?) == sorted,
        "the sorted pairs differ from vqsort's"
    );
    Ok(timing)
}
