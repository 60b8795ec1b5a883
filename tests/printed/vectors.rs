//! Item kernels whose threads take several items.

use crate::support::source;
use isokern::prelude::*;
use isokern::{Failure, Target};
use isokern_test_support::{TestDevice, options, source_devices};

#[kernel]
fn mix(item: Item, total: &mut u32, flag: &u8, values: &[u32], index: &mut u16) {
    *index = item.index() as u16;
    *total ^= values[item.index()] | u32::from(*flag) << 24;
    if *flag == 0 {
        return;
    }
    assert!(*flag != 13, "unlucky");
    *total = !*total;
}

#[kernel]
fn shift(item: Item, to: &mut u32, from: &[u32]) {
    *to = from[item.index() + 1];
}

#[kernel]
fn sometimes(item: Item, to: &mut u32, from: &[u32]) {
    *to = if *to == 0 { from[item.index()] } else { 0 };
}

#[test]
fn only_elements_that_are_certainly_the_items_own_become_vectors() {
    for &target in Target::ALL.iter().filter(|it| **it != Target::OpenCl) {
        assert!(source::<mix>(target).contains("are_aligned"));
        assert!(!source::<shift>(target).contains("are_aligned"));
        assert!(!source::<sometimes>(target).contains("are_aligned"));
    }
}

#[test]
fn whole_partial_and_misaligned_blocks_agree_with_a_loop() {
    const LEN: usize = 2 * 1024 + 7;
    let mut devices = source_devices(&options());
    devices.extend(
        TestDevice::Simulated("cuda-simulated").open(&options().block_size(33).max_threads(100)),
    );
    let values = Vec::from_iter((0..LEN as u32 + 3).map(|it| it * 7));
    let mut flags = Vec::from_iter((0..LEN).map(|it| (it % 3) as u8));
    let mixed = |item: usize, skipped: usize| {
        let total = 5 ^ (values[skipped + item] | (item as u32 % 3) << 24);
        if item.is_multiple_of(3) { total } else { !total }
    };
    for device in devices {
        let on_device = device.upload(&values).unwrap();
        let run = |flags: &[u8], values: std::ops::Range<usize>| {
            let (flags, values) = (device.upload(flags)?, on_device.view().get(values).unwrap());
            let (mut totals, mut indices) = (device.upload(&[5; LEN])?, device.zeroed(LEN)?);
            device.launch::<mix>(
                LEN,
                (totals.view_mut(), flags.view(), values, indices.view_mut()),
            )?;
            assert!(indices.to_vec()?.into_iter().eq(0..LEN as u16));
            totals.to_vec()
        };
        for skipped in [0, 1] {
            let expected = Vec::from_iter((0..LEN).map(|item| mixed(item, skipped)));
            assert_eq!(run(&flags, skipped..skipped + LEN).unwrap(), expected, "{device:?}");
        }

        let failing_item = |outcome: Result<_, isokern::Error>| match outcome.unwrap_err().failure()
        {
            Failure::Check { item, .. } => *item,
            other => panic!("{other}"),
        };
        assert_eq!(failing_item(run(&flags, 0..1030)), 1030);
        let kept = [1027, 1280, 2050].map(|item| (item, std::mem::replace(&mut flags[item], 13)));
        assert_eq!(failing_item(run(&flags, 0..LEN)), 1027);
        kept.into_iter().for_each(|(item, flag)| flags[item] = flag);
    }
}
