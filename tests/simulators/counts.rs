use crate::support::devices;
use isokern::prelude::*;
use isokern::{Counts, Error};
use isokern_test_support::{cpu, options};

/// What `launch` adds to the counts of the device's only kernel.
fn counts_of(
    device: &Device,
    launch: impl FnOnce() -> Result<(), Error>,
    of: fn(Counts) -> u64,
) -> u64 {
    let total = || device.profile().rows().iter().find_map(|row| row.counts).map_or(0, of);
    let before = total();
    launch().unwrap();
    total() - before
}

// SAFETY: the tests stay inside their buffers.
#[kernel(unsafe(unchecked_indexing))]
fn gather(item: Item, out: &mut u32, values: &[u32], stride: usize, period: usize) {
    *out = values[(item.index() & (period - 1)) * stride];
}

#[test]
fn sectors_follow_the_pattern_of_addresses() {
    for device in devices(&options().profile(true).block_size(128)) {
        let (mut out, values) = (device.zeroed(256).unwrap(), device.zeroed(2048).unwrap());
        let mut count = |items, stride, period, of| {
            let out = out.view_mut().get(0..items).unwrap();
            let launch = || device.launch::<gather>(items, (out, values.view(), stride, period));
            counts_of(&device, launch, of)
        };
        // The output takes 32 sectors, and each warp asks whether an earlier launch has failed.
        let warps = 256 / u64::from(device.info().warp_width);
        assert_eq!(count(256, 1, 256, |it| it.sectors), 32 + warps + 32);
        assert_eq!(count(256, 8, 256, |it| it.sectors), 32 + warps + 256);
        assert_eq!(count(256, 1, 8, |it| it.sectors), 32 + warps + warps);
        assert_eq!(count(256, 1, 8, |it| it.distinct_sectors), 32 + 2 + 2);
        assert_eq!(count(200, 1, 256, |it| it.threads), 256);
        assert_eq!(count(256, 1, 256, |it| it.barriers + it.bank_conflicts + it.stack_bytes), 0);

        let instructions = count(256, 1, 256, |it| it.instructions);
        assert!((10 * warps..100 * warps).contains(&instructions), "{instructions}");
        assert_eq!(count(128, 1, 256, |it| it.instructions), instructions / 2);
        let lanes = count(256, 1, 256, |it| it.active_lanes);
        assert!(
            lanes <= instructions * 256 / warps && count(129, 1, 256, |it| it.active_lanes) < lanes
        );
    }
}

#[test]
fn a_column_of_a_tile_conflicts_unless_its_rows_are_padded() {
    #[kernel]
    fn column(block: Block, #[shared] tile: &mut [u32; 4096], out: &mut [u32; 64], row: usize) {
        block.for_each_mut(&mut *tile, |i, own| *own = i as u32);
        block.for_each_mut(out, |i, own| *own = tile[(i * row) & 4095]);
    }

    for device in devices(&options().profile(true).block_size(64)) {
        let count = |row, of| {
            let launch =
                || device.collect(1, |out| device.launch::<column>(1, (out, row))).map(drop);
            counts_of(&device, launch, of)
        };
        let conflicts = |row| count(row, |it| it.bank_conflicts);
        // Each 32 lanes take 32 turns in place of 1.
        assert_eq!(conflicts(32) - conflicts(33), 2 * 31);
        assert_eq!(conflicts(0), conflicts(33));
        assert!((1..=3).contains(&count(1, |it| it.barriers)));
    }
}

#[test]
fn an_array_with_a_varying_index_lives_on_the_stack() {
    #[gpu_hd]
    fn scramble(seed: usize) -> u32 {
        let mut all = [0; 500];
        (0..seed).for_each(|i| all[i * seed % 500] += 1);
        all[seed % 500]
    }

    for device in devices(&options().profile(true)) {
        let launch = || map!(&device, scramble, &[77]).map(|it| assert_eq!(it, [scramble(77)]));
        assert!(counts_of(&device, launch, |it| it.stack_bytes) >= 2000);
        let (profile, table) = (device.profile(), device.profile().to_string());
        assert!(table.contains("barriers  stack") && table.contains("scramble"), "{table}");
        assert!(profile.rows().iter().all(|row| row.device_time.is_none()));
    }
    let device = cpu(&options().profile(true));
    map!(&device, scramble, &[77]).unwrap();
    assert!(!device.profile().to_string().contains("instructions"));
}
