//! Each device-wide algorithm against a plain sequential model.

mod bundling;
mod cases;
mod combining;
mod errors;
mod large;
mod selecting;
mod sorting;
mod types;

use isokern::{Device, Schedule};
use isokern_emulator::{Machine, Order, WarpWidth};
use isokern_test_support::{self as support, TestDevice};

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
    let cuda = Machine { order: Order::Descending, ..Machine::CUDA };
    let hip = Machine { warp_width: WarpWidth::Narrow, order: Order::Ascending, ..Machine::HIP };
    for (machine, threads) in [(cuda, 1), (hip, 33)] {
        let options = support::options().block_size(threads).max_threads(512);
        TestDevice::Emulated(machine).open(&options).inspect(every_algorithm);
    }
}
