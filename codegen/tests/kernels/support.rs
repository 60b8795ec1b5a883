use isokern::{Device, DeviceOptions, Error, Kernel, KernelHandle, Target};
use isokern_codegen::PrintOptions;
use isokern_core::__private::KernelDescription;
use isokern_emulator::{Machine, Order, WarpWidth};
use isokern_test_support::{emulator, or_skip};
use std::fmt::Debug;

/// Emulated CUDA with its threads in both orders, and OpenCL, each with blocks of the given size.
pub fn devices(block_size: u32) -> Vec<Device> {
    let options = DeviceOptions::new().cache_folder(None).self_test(false).block_size(block_size);
    let options = options.keep_failed_outputs();
    let emulated = [Order::Ascending, Order::Descending].map(|order| {
        let machine = Machine { target: Target::Cuda, warp_width: WarpWidth::Narrow, order };
        Some(Device::from_backend(emulator(machine)?, &options).unwrap())
    });
    let opencl = or_skip("printed kernels on OpenCL", Device::open_with("opencl", &options));
    emulated.into_iter().chain([opencl]).flatten().collect()
}

pub fn source<K: Kernel>(target: Target) -> String {
    KernelHandle::of::<K>().source(target).unwrap()
}

/// The source that OpenCL on a processor is given.
pub fn serial_source<K: Kernel>() -> String {
    let options = PrintOptions {
        max_block_size: 1,
        exact_block_size: true,
        min_resident_blocks: 0,
        fast_math: false,
        narrow_indices: false,
        serial: true,
    };
    let kernel = KernelDescription::of::<K>();
    isokern_codegen::compile(&kernel, Target::OpenCl, &options, None).unwrap().text
}

/// The text of the failure, without the device and kernel before it.
#[track_caller]
pub fn failure<T: Debug>(result: Result<T, Error>) -> String {
    result.unwrap_err().failure().to_string()
}
