//! An emulated device would take hours over this. The other tests split its launches in the same
//! way, at a smaller size.

use isokern::prelude::*;
use isokern_test_support::{TestDevice, cpu, options};

#[kernel]
fn flag_last(item: Item, flag: Atomics<u32>) {
    if item.index() >= 1 << 32 {
        flag.add(0, 1);
    }
}

fn only_the_last_item_passes_32_bits(device: &Device) {
    let flag = device.collect(1, |flag| device.launch::<flag_last>((1 << 32) + 1, (flag,)));
    assert_eq!(flag.unwrap(), [1]);
}

#[test]
fn on_the_cpu() {
    only_the_last_item_passes_32_bits(&cpu(&options()));
}

#[test]
fn on_opencl() {
    TestDevice::OpenCl.run(only_the_last_item_passes_32_bits);
}
