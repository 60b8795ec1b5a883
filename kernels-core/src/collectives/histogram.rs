use crate::{Block, gpu_d, prefetch};

/// A processor works out the bins of so many values at a time, with vectors.
const RUN: usize = 512;
/// Neighbours often share a bin, and a processor would wait for one increment to start the next. So
/// it counts this many in turn that lie far apart.
const STREAMS: usize = 4;

#[gpu_d]
impl Block {
    /// A phase that adds one to `counts[bin(value)]` for each of `values`. It leaves out those whose
    /// bin is past the end, and gives their number. The counts wrap, and lie in shared memory or in
    /// the block's own output.
    pub fn histogram<T: Sync>(
        self,
        counts: &mut [u32],
        values: &[T],
        bin: impl Fn(&T) -> u32 + Sync,
    ) -> u32 {
        let bins = counts.len().min(u32::MAX as usize) as u32;
        // SAFETY: both ways count the same.
        if unsafe { self.is_single_thread() } && bins > 0 {
            let (counts, mut left_out, mut own) = (&mut counts[..bins as usize], 0u32, [0; RUN]);
            for run in values.chunks(RUN) {
                left_out = left_out.wrapping_add(count_run(counts, run, &mut own, &bin));
            }
            return left_out;
        }
        let cells = self.atomics(counts);
        self.sum(values.len(), |i| {
            let bin = bin(&values[i]);
            if bin < bins {
                cells.add(bin as usize, 1);
            }
            u32::from(bin >= bins)
        })
    }
}

/// So that nothing branches, the last count first takes those that are left out.
#[gpu_d]
fn count_run<T>(
    counts: &mut [u32],
    run: &[T],
    bins: &mut [u32; RUN],
    bin: impl Fn(&T) -> u32,
) -> u32 {
    let (last, mut left_out) = (counts.len() as u32 - 1, 0);
    for (own, value) in bins.iter_mut().zip(run) {
        let bin = bin(value);
        (*own, left_out) = (bin.min(last), u32::from(bin > last).wrapping_add(left_out));
    }
    let mut add = |bin: u32, amount: u32| {
        // SAFETY: no bin is past the last.
        let count = unsafe { counts.get_unchecked_mut(bin as usize) };
        *count = count.wrapping_add(amount);
    };
    let apart = run.len().min(RUN) / STREAMS;
    for step in 0..apart {
        prefetch(run, 2 * RUN + step * STREAMS);
        for stream in 0..STREAMS {
            add(bins[stream * apart + step], 1);
        }
    }
    bins[STREAMS * apart..run.len()].iter().for_each(|&bin| add(bin, 1));
    add(last, left_out.wrapping_neg());
    left_out
}
