//! The radix sort, against rayon's sorts.

use super::LEN;
use crate::measure::{Effort, Timing};
use anyhow::{Result, ensure};
use isokern::Device;
use isokern::algorithms::{sort, sort_pairs};
use rayon::slice::ParallelSliceMut;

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

pub fn keys_alone(effort: Effort, device: &Device, input: &[u32]) -> Result<Timing> {
    let mut keys = device.zeroed(LEN)?;
    let (timing, sorted) = against_rayon(effort, input, || {
        keys.write_from(0, input)?;
        Ok(sort(device, &mut keys)?)
    })?;
    ensure!(keys.to_vec()? == sorted, "the sorted keys differ from rayon's");
    Ok(timing)
}

/// The values are indices, so the peer can sort pairs as single words, stably either way.
pub fn pairs(effort: Effort, device: &Device, input: &[u32]) -> Result<Timing> {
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
