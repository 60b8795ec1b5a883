use crate::support::{offsets, run, values};
use isokern_hep::tpc::clusters::{GROUPS, LAST_TIME_BIN};
use isokern_hep::tpc::occupancy::Slicing;
use isokern_pipelines::arrays::Arrays;
use std::num::NonZeroU16;

#[test]
fn the_reciprocal_divides_exactly_at_the_last_edge_of_every_width() {
    for width in 1..=u16::MAX {
        let slicing = Slicing::new(NonZeroU16::new(width).unwrap());
        let width = u32::from(width);
        let edge = LAST_TIME_BIN / width * width;
        for bin in [edge - 1, edge, LAST_TIME_BIN] {
            assert_eq!(slicing.slice(0xFF00_003F | bin << 6), bin / width, "{bin} / {width}");
        }
    }
}

#[test]
fn more_slices_than_one_pass_counts() {
    let (slices, reach) = (2049, 700);
    let mut random = fastrand::Rng::with_seed(1);
    let sizes: Vec<_> = (0..GROUPS).map(|_| random.usize(..5)).collect();
    let (mut times, mut counts) = (Vec::new(), vec![0u16; slices * GROUPS]);
    let mut totals = vec![0; slices];
    for (group, &size) in sizes.iter().enumerate() {
        for _ in 0..size {
            let slice = random.usize(..slices);
            times.push(slice as u32 * 128 + random.u32(..128));
            counts[slice * GROUPS + group] += 1;
            totals[slice] += 1;
        }
    }
    let input = Arrays::new()
        .with("continuous", true)
        .with("max_time_bin", 2 * (slices as u32 - 1))
        .with("time_bins_per_bin", 2u16)
        .with("average_bins", reach as u16)
        .with("cluster_offsets", offsets(sizes))
        .with("cluster_time_flags", times);
    let output = run("tpc-occupancy", &input);
    assert!(values::<u16>(&output, "counts") == counts);
    for (slice, &found) in values::<u32>(&output, "occupancy").iter().enumerate() {
        let window = &totals[slice.saturating_sub(reach)..slices.min(slice + reach + 1)];
        assert_eq!(found, window.iter().sum::<u32>() / window.len() as u32);
    }
}
