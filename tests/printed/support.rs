use isokern::{Device, DeviceOptions, Kernel, KernelHandle, Target};
use isokern_codegen::{PrintOptions, Program};
use isokern_test_support::{TestDevice, all_devices, options, source_devices};

/// The devices that compile printed source, with blocks of the given size.
pub fn devices(block_size: u32) -> Vec<Device> {
    source_devices(&options().block_size(block_size).keep_failed_outputs())
}

/// Every device, and OpenCL once more as printed for a GPU.
pub fn every_kind(options: DeviceOptions) -> Vec<Device> {
    let options = options.cache_folder(None).self_test(false);
    let mut devices = all_devices(&options);
    devices.extend(TestDevice::OpenCl.open(&options.block_size(32)));
    devices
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
        is_for_gpu: !serial,
        has_warps: target != Target::OpenCl,
    };
    KernelHandle::of::<K>()
        .generate(|it| it.compile(target, &options, None, &mut |_, _| {}))
        .unwrap()
}
