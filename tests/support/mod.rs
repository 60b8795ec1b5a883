//! The devices on which the tests of the libraries run.

use isokern::{Device, DeviceOptions, InstructionSet, Schedule, Target};
use isokern_emulator::{Machine, Order, WarpWidth};
use isokern_test_support::emulator;

/// Makes a module of tests, one for each backend, from the function of the same name.
macro_rules! on_every_backend {
    ($check:ident) => {
        mod $check {
            use crate::support;

            #[test]
            fn executed_on_the_cpu() {
                support::on_the_cpu(super::$check);
            }

            #[test]
            #[cfg(feature = "opencl")]
            fn executed_on_the_default_opencl() {
                support::on_opencl(super::$check);
            }

            #[test]
            fn emulated_for_cuda() {
                support::emulated(isokern::Target::Cuda, super::$check);
            }

            #[test]
            fn emulated_for_hip() {
                support::emulated(isokern::Target::Hip, super::$check);
            }
        }
    };
}

pub(crate) use on_every_backend;

/// With each instruction set, and with the blocks out of order.
pub fn on_the_cpu(check: fn(&Device)) {
    // Without optimisation, all of them run the same code.
    let distinct = if cfg!(debug_assertions) { 1 } else { usize::MAX };
    for &instructions in InstructionSet::available().iter().rev().take(distinct) {
        let options = options().instruction_set(instructions).schedule(Schedule::Shuffled(1));
        check(&Device::open_with("cpu", &options).unwrap());
    }
}

#[cfg(feature = "opencl")]
pub fn on_opencl(check: fn(&Device)) {
    isokern_test_support::or_skip("OpenCL", Device::open_with("opencl", &options())).inspect(check);
}

/// Runs the checks in an interpreter that reports races and bad accesses, and fails if it does.
#[cfg(feature = "opencl")]
#[allow(dead_code, reason = "conformance does this for the kernels of some test programs")]
pub fn under_oclgrind(block_size: u32, checks: &[fn(&Device)]) {
    let log = isokern_test_support::OpenCl::Oclgrind.run(|| {
        let options = options().block_size(block_size).self_test(false);
        let device = Device::open_with("opencl", &options).unwrap();
        assert!(device.info().architecture.contains("Oclgrind"), "{:?}", device.info());
        checks.iter().for_each(|check| check(&device));
    });
    // Each of its reports names the work-item that it concerns.
    let is_clean = |log: &String| !log.contains("Global(") && !log.contains("FATAL ERROR");
    assert!(log.as_ref().is_none_or(is_clean), "{log:?}");
}

pub fn emulated(target: Target, check: fn(&Device)) {
    let (warp_width, order) = match target {
        Target::Cuda => (WarpWidth::Narrow, Order::Ascending),
        _ => (WarpWidth::Wide, Order::Descending),
    };
    if let Some(backend) = emulator(Machine { target, warp_width, order }) {
        check(&Device::from_backend(backend, &options()).unwrap());
    }
}

/// Keeps tests out of the user's own cache.
pub fn options() -> DeviceOptions {
    DeviceOptions::new().cache_folder(None)
}
