//! Shared memory whose length the launch gives.

use isokern::prelude::*;
use isokern_test_support::{failure, on_every_device};

#[kernel]
fn fullest<T: Plain + Into<u32>>(
    block: Block,
    values: &[T],
    #[shared] counts: &mut [u32],
    #[shared] extra: &mut [u32; 2],
    result: &mut [u32; 2],
) {
    let bins = counts.len();
    let cells = block.atomics(&mut *counts);
    block.for_each(values.len(), |i| cells.add(values[i].into() as usize % bins, 1));
    extra[1] += block.index() as u32;
    *result = [block.max(bins, |bin| counts[bin]), counts[bins - 1] + extra[1]];
}

on_every_device!(each_launch_has_its_own_length);

fn each_launch_has_its_own_length(device: &Device) {
    let values = device.upload(&Vec::from_iter(0..14_000u16)).unwrap();
    let run = |bins| {
        device.collect(2, |result| device.launch::<fullest<u16>>(2, (values.view(), bins, result)))
    };
    for bins in [1, 3, 7000] {
        let (most, last) = (14_000u32.div_ceil(bins), 14_000 / bins);
        assert_eq!(run(bins as usize).unwrap(), [[most, last], [most, last + 1]]);
    }
    assert!(failure(run(0)).contains("divisor of zero"));
    assert_eq!(
        failure(run(1 << 20)),
        "the argument `counts` does not fit: it takes 4194304 bytes of shared memory, and no device has over 262144"
    );
}
