use isokern::{Device, DeviceOptions, Error, Kernel, KernelHandle, Target};
use isokern_codegen::{PrintOptions, Program};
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

/// The CPU, emulated CUDA and HIP, and OpenCL as printed for a processor and for a GPU.
pub fn every_kind(options: DeviceOptions) -> Vec<Device> {
    let options = options.cache_folder(None).self_test(false);
    let machines = [
        Machine { target: Target::Cuda, warp_width: WarpWidth::Narrow, order: Order::Descending },
        Machine { target: Target::Hip, warp_width: WarpWidth::Wide, order: Order::Ascending },
    ];
    let emulated = machines.map(|it| Some(Device::from_backend(emulator(it)?, &options).unwrap()));
    let opencl = [options.clone(), options.clone().block_size(32)]
        .map(|options| or_skip("printed kernels on OpenCL", Device::open_with("opencl", &options)));
    let cpu = Device::open_with("cpu", &options).unwrap();
    [Some(cpu)].into_iter().chain(emulated).chain(opencl).flatten().collect()
}

pub fn source<K: Kernel>(target: Target) -> String {
    KernelHandle::of::<K>().source(target).unwrap()
}

/// The source that OpenCL on a processor is given.
pub fn serial_source<K: Kernel>() -> String {
    program::<K>(Target::OpenCl, true).text
}

/// With indices of 64 bits.
pub fn wide_program<K: Kernel>(target: Target) -> Program {
    program::<K>(target, false)
}

fn program<K: Kernel>(target: Target, serial: bool) -> Program {
    let options = PrintOptions {
        max_block_size: if serial { 1 } else { 256 },
        exact_block_size: serial,
        min_resident_blocks: 0,
        fast_math: false,
        narrow_indices: false,
        serial,
    };
    isokern_codegen::compile(&KernelDescription::of::<K>(), target, &options, None).unwrap()
}

/// The text of the failure, without the device and kernel before it.
#[track_caller]
pub fn failure<T: Debug>(result: Result<T, Error>) -> String {
    result.unwrap_err().failure().to_string()
}
