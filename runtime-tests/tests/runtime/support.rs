use isokern::{Device, DeviceOptions, Error, Target};
use isokern_emulator::{Machine, Order, WarpWidth};
use isokern_runtime::Backend;
use isokern_test_support::or_skip;
use std::env;
use std::fmt::Debug;

/// Keeps tests out of the user's own cache. The self-test has tests of its own.
pub fn options() -> DeviceOptions {
    DeviceOptions::new().cache_folder(None).self_test(false)
}

pub fn cpu(options: &DeviceOptions) -> Device {
    Device::open_with("cpu", options).unwrap()
}

/// While this variable is set, tests leave every other device out.
pub const CPU_ONLY: &str = "ISOKERN_TEST_CPU_ONLY";

pub fn emulator(target: Target) -> Option<Box<dyn Backend>> {
    if env::var_os(CPU_ONLY).is_some() {
        return None;
    }
    let warp_width = if target == Target::Hip { WarpWidth::Wide } else { WarpWidth::Narrow };
    isokern_test_support::emulator(Machine { target, warp_width, order: Order::Descending })
}

pub fn emulated(target: Target, options: &DeviceOptions) -> Option<Device> {
    Some(Device::from_backend(emulator(target)?, options).unwrap())
}

pub fn opencl(options: &DeviceOptions) -> Option<Device> {
    if env::var_os(CPU_ONLY).is_some() {
        return None;
    }
    or_skip("the runtime on OpenCL", Device::open_with("opencl", options))
}

/// The devices that compile printed source.
pub fn source_devices(options: &DeviceOptions) -> impl Iterator<Item = Device> {
    let devices =
        [emulated(Target::Cuda, options), emulated(Target::Hip, options), opencl(options)];
    devices.into_iter().flatten().inspect(|device| println!("on {device:?}"))
}

pub fn all_devices(options: &DeviceOptions) -> impl Iterator<Item = Device> {
    std::iter::once(cpu(&options.clone().threads(3))).chain(source_devices(options))
}

/// The text of the failure, without the device and kernel before it.
#[track_caller]
pub fn failure<T: Debug>(result: Result<T, Error>) -> String {
    result.unwrap_err().failure().to_string()
}

/// A buffer, a launch and a copy all work.
#[track_caller]
pub fn assert_works(device: &Device) {
    let mut values = device.upload(&[1, 2, 3]).unwrap();
    device.launch::<crate::kernels::add>(3, (values.view_mut(), 10)).unwrap();
    assert_eq!(values.to_vec().unwrap(), [11, 12, 13]);
}
