//! Each device-wide algorithm against a plain sequential model.

#[cfg(feature = "opencl")]
mod bundling;
mod cases;
mod combining;
mod errors;
mod large;
mod selecting;
mod sorting;
#[path = "../support/mod.rs"]
mod support;
mod types;

use isokern::{Device, Schedule, Target};
use isokern_emulator::{Machine, Order, WarpWidth};

fn every_algorithm(device: &Device) {
    combining::check(device);
    selecting::check(device);
    sorting::check(device);
}

#[test]
fn the_order_of_blocks_changes_nothing() {
    let options = support::options().threads(1).schedule(Schedule::Reversed);
    every_algorithm(&Device::open_with("cpu", &options).unwrap());
}

/// With the warp width and the order of threads that the other tests do not give each target.
#[test]
fn the_block_size_changes_nothing() {
    let machines = [
        (Target::Cuda, WarpWidth::Narrow, Order::Descending, 1),
        (Target::Hip, WarpWidth::Narrow, Order::Ascending, 33),
    ];
    for (target, warp_width, order, threads) in machines {
        let machine = Machine { target, warp_width, order };
        let Some(backend) = isokern_test_support::emulator(machine) else { return };
        let options = support::options().block_size(threads).max_threads(512);
        every_algorithm(&Device::from_backend(backend, &options).unwrap());
    }
}
