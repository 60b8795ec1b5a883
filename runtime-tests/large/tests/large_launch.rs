//! An emulated device would take hours over this. The other tests split its launches in the same
//! way, at a smaller size.

use isokern::DeviceOptions;
use isokern::prelude::*;
use isokern_test_support::or_skip;

#[kernel]
fn flag_last(item: Item, flag: Atomics<u32>) {
    if item.index() >= 1 << 32 {
        flag.add(0, 1);
    }
}

fn assert_only_the_last_item_passes_32_bits(name: &str) {
    let options = DeviceOptions::new().cache_folder(None).self_test(false);
    let opened = Device::open_with(name, &options);
    let Some(device) = or_skip("a launch of 2³² + 1 items", opened) else { return };
    let flag = device.collect(1, |flag| device.launch::<flag_last>((1 << 32) + 1, (flag,)));
    assert_eq!(flag.unwrap(), [1]);
}

#[test]
fn on_the_cpu() {
    assert_only_the_last_item_passes_32_bits("cpu");
}

#[test]
fn on_opencl() {
    assert_only_the_last_item_passes_32_bits("opencl");
}
