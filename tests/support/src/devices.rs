//! The one list of the devices on which tests run.

use crate::{OpenCl, or_skip};
use isokern::{Device, DeviceOptions, InstructionSet, Schedule};
use isokern_emulator::Machine;
use isokern_runtime::Backend;
use std::env;

/// While this variable is set, tests leave every other device out.
pub const CPU_ONLY: &str = "ISOKERN_TEST_CPU_ONLY";

/// Names a GPU, such as `cuda`. Tests then run on it and the CPU, and leave the other devices out.
const GPU: &str = "ISOKERN_TEST_GPU";

/// A device on which tests run.
#[derive(Clone, Copy, Debug)]
pub enum TestDevice {
    /// Native code.
    Cpu,
    /// Printed CUDA or HIP, built by the host's C++ compiler.
    Emulated(Machine),
    /// What a vendor's compiler makes of it, on the simulated device of this name.
    Simulated(&'static str),
    /// The system's default.
    OpenCl,
    /// The one that `ISOKERN_TEST_GPU` names.
    Gpu,
}

macro_rules! list {
    ($dollar:tt $($(#[$mark:meta])* $test:ident: $device:expr,)*) => {
        impl TestDevice {
            /// The CPU first.
            pub const ALL: &[Self] = &[$($device),*];
        }

        /// Makes a module of tests, one for each device, from the function of the same name.
        #[macro_export]
        macro_rules! on_every_device {
            ($dollar check:ident) => {
                mod $dollar check {
                    use isokern_emulator::Machine;
                    use isokern_test_support::TestDevice;
                    $(
                        #[test]
                        $(#[$mark])*
                        fn $test() {
                            $device.run(super::$dollar check);
                        }
                    )*
                }
            };
        }
    };
}

list! { $
    executed_on_the_cpu: TestDevice::Cpu,
    emulated_for_cuda: TestDevice::Emulated(Machine::CUDA),
    emulated_for_hip: TestDevice::Emulated(Machine::HIP),
    simulated_for_cuda: TestDevice::Simulated("cuda-simulated"),
    simulated_for_hip: TestDevice::Simulated("hip-simulated"),
    executed_on_opencl: TestDevice::OpenCl,
    #[ignore = "it needs a GPU, named in ISOKERN_TEST_GPU"]
    executed_on_a_gpu: TestDevice::Gpu,
}

impl TestDevice {
    /// The device, or `None` after a skip.
    pub fn open(self, options: &DeviceOptions) -> Option<Device> {
        match self {
            Self::Cpu => Some(cpu(options)),
            _ if env::var_os(CPU_ONLY).is_some() => None,
            Self::Gpu => Some(Device::open_with(&env::var(GPU).ok()?, options).unwrap()),
            _ if env::var_os(GPU).is_some() => None,
            Self::Emulated(it) => Some(Device::from_backend(emulator(it)?, options).unwrap()),
            Self::Simulated(name) => or_skip(name, Device::open_with(name, options)),
            Self::OpenCl => or_skip("OpenCL", Device::open_with("opencl", options)),
        }
    }

    /// Runs a check. The CPU runs it with each instruction set, and with its blocks out of order.
    pub fn run(self, check: fn(&Device)) {
        assert!(!matches!(self, Self::Gpu) || env::var_os(GPU).is_some(), "{GPU} is not set");
        // Without optimisation, all instruction sets run the same code.
        let differ = matches!(self, Self::Cpu) && !cfg!(debug_assertions);
        let sets = InstructionSet::available().iter().rev();
        for &set in sets.take(if differ { usize::MAX } else { 1 }) {
            let options = options().instruction_set(set).schedule(Schedule::Shuffled(1));
            self.open(&options).inspect(check);
        }
    }
}

/// Keeps tests out of the user's own cache. The self-test has tests of its own.
pub fn options() -> DeviceOptions {
    DeviceOptions::new().cache_folder(None).self_test(false)
}

/// The CPU, which is never skipped.
pub fn cpu(options: &DeviceOptions) -> Device {
    Device::open_with("cpu", options).unwrap()
}

/// The backend of an emulated device, or `None` after a skip.
pub fn emulator(machine: Machine) -> Option<Box<dyn Backend>> {
    or_skip(&format!("emulated {}", machine.target), isokern_emulator::open(machine))
}

/// The CPU with three threads, and then [`source_devices`].
pub fn all_devices(options: &DeviceOptions) -> Vec<Device> {
    [cpu(&options.clone().threads(3))].into_iter().chain(source_devices(options)).collect()
}

/// The devices that compile printed source.
pub fn source_devices(options: &DeviceOptions) -> Vec<Device> {
    TestDevice::ALL[1..].iter().filter_map(|device| device.open(options)).collect()
}

/// Runs the checks in an interpreter that reports races and bad accesses, and fails if it does.
pub fn under_oclgrind(block_size: u32, checks: &[fn(&Device)]) {
    let log = OpenCl::Oclgrind.run(|| {
        let Some(device) = TestDevice::OpenCl.open(&options().block_size(block_size)) else {
            return;
        };
        assert!(device.info().architecture.contains("Oclgrind"), "{:?}", device.info());
        checks.iter().for_each(|check| check(&device));
    });
    // Each of its reports names the work-item that it concerns.
    let is_clean = |log: &String| !log.contains("Global(") && !log.contains("FATAL ERROR");
    assert!(log.as_ref().is_none_or(is_clean), "{log:?}");
}
