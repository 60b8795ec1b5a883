//! The one place that knows which backends are compiled in.

use crate::{DeviceInfo, DeviceOptions, Error, Failure, Kernel, ThreadPool};
use isokern_runtime::{Backend, Destination, Process};
use std::any::Any;
use std::ffi::c_void;
use std::sync::OnceLock;

/// One backend, and what it finds on this machine.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BackendStatus {
    /// `cpu`, `opencl`, `cuda` or `hip`; or from [`simulators`], `cuda-simulated` or `hip-simulated`.
    pub name: &'static str,
    /// At least one device, or why there is none and how to get one.
    pub devices: Result<Vec<DeviceInfo>, Error>,
}

/// Every backend, compiled in or not, with its devices or why it has none.
pub fn backends() -> Vec<BackendStatus> {
    REAL.iter().map(Driver::status).collect()
}

/// The same for the simulated GPUs, which need only the vendor's compiler.
pub fn simulators() -> Vec<BackendStatus> {
    SIMULATED.iter().map(Driver::status).collect()
}

/// The devices of one backend, without loading the others' libraries.
pub fn devices_of(backend: &str) -> Option<Result<Vec<DeviceInfo>, Error>> {
    named(backend).map(Driver::devices)
}

pub(crate) struct Driver {
    pub name: &'static str,
    /// The name of the real backend whose libraries it uses.
    feature: &'static str,
    calls: Option<Calls>,
}

struct Calls {
    devices: fn() -> Result<Vec<DeviceInfo>, Failure>,
    open: fn(usize, &DeviceOptions) -> Opened,
    open_on: unsafe fn(*mut c_void) -> Opened,
    /// Takes the name of an architecture, or of an OpenCL device.
    destination: fn(&str) -> Result<Destination, Failure>,
}

type Opened = Result<Box<dyn Backend>, Failure>;

macro_rules! driver {
    ($feature:literal $($suffix:literal)?, $calls:expr) => {
        Driver {
            name: concat!($feature $(, $suffix)?),
            feature: $feature,
            #[cfg(feature = $feature)]
            calls: Some($calls),
            #[cfg(not(feature = $feature))]
            calls: None,
        }
    };
}

macro_rules! simulator {
    ($feature:literal, $simulator:ident) => {
        driver!(
            $feature "-simulated",
            Calls {
                devices: || isokern_simulator::$simulator.devices(),
                open: |index, options| {
                    let (schedule, counts_traffic) = (options.schedule, options.settings.profile);
                    let options = isokern_simulator::Options { schedule, counts_traffic };
                    isokern_simulator::$simulator.open(index, options)
                },
                open_on: |_| Err(Failure::input("a simulated device has no streams".to_owned())),
                destination: |name| Err(Failure::unknown_device(name)),
            }
        )
    };
}

pub(crate) const CPU: Driver = driver!(
    "cpu",
    Calls {
        devices: isokern_backend_cpu::devices,
        open: |index, options| isokern_backend_cpu::open(index, cpu_options(options)),
        open_on: |_| Err(Failure::input("the CPU has no streams".to_owned())),
        destination: |_| Err(Failure::bundle(
            "the CPU's kernels are part of the program".to_owned()
        )),
    }
);
pub(crate) const OPENCL: Driver = driver!(
    "opencl",
    Calls {
        devices: isokern_backend_opencl::devices,
        open: |index, _| isokern_backend_opencl::open(index),
        open_on: isokern_backend_opencl::open_on,
        destination: |name| {
            let (_, index) = parse_name(name)?;
            isokern_backend_opencl::destination(index)
        },
    }
);
pub(crate) const CUDA: Driver = driver!(
    "cuda",
    Calls {
        devices: isokern_backend_cuda::devices,
        open: |index, _| isokern_backend_cuda::open(index),
        open_on: isokern_backend_cuda::open_on,
        destination: isokern_backend_cuda::destination,
    }
);
pub(crate) const HIP: Driver = driver!(
    "hip",
    Calls {
        devices: isokern_backend_hip::devices,
        open: |index, _| isokern_backend_hip::open(index),
        open_on: isokern_backend_hip::open_on,
        destination: isokern_backend_hip::destination,
    }
);

pub(crate) const REAL: &[Driver] = &[CPU, OPENCL, CUDA, HIP];
pub(crate) const SIMULATED: &[Driver] = &[simulator!("cuda", CUDA), simulator!("hip", HIP)];

fn named(backend: &str) -> Option<&'static Driver> {
    REAL.iter().chain(SIMULATED).find(|driver| driver.name == backend)
}

/// The driver and the index of a name such as `cuda` or `cuda:1`.
pub(crate) fn parse_name(name: &str) -> Result<(&'static Driver, usize), Failure> {
    let (backend, index) = name.split_once(':').unwrap_or((name, "0"));
    named(backend).zip(index.parse().ok()).ok_or_else(|| Failure::unknown_device(name))
}

#[cfg(feature = "cpu")]
fn cpu_options(options: &DeviceOptions) -> isokern_backend_cpu::Options {
    let &DeviceOptions { instruction_set, threads, schedule, .. } = options;
    isokern_backend_cpu::Options { instruction_set, threads, schedule }
}

#[cfg_attr(not(feature = "cpu"), allow(unused_variables, reason = "no backend takes them"))]
pub(crate) fn open_on_pool(
    pool: impl ThreadPool + 'static,
    options: &DeviceOptions,
) -> Result<Box<dyn Backend>, Error> {
    #[cfg(feature = "cpu")]
    let open = |_: &Calls| isokern_backend_cpu::open_on(Box::new(pool), cpu_options(options));
    #[cfg(not(feature = "cpu"))]
    let open = |calls: &Calls| (calls.open)(0, options);
    CPU.call(open)
}

impl Driver {
    fn status(&self) -> BackendStatus {
        BackendStatus { name: self.name, devices: self.devices() }
    }

    pub fn devices(&self) -> Result<Vec<DeviceInfo>, Error> {
        self.call(|calls| (calls.devices)())
    }

    pub fn open(&self, index: usize, options: &DeviceOptions) -> Result<Box<dyn Backend>, Error> {
        self.call(|calls| (calls.open)(index, options))
    }

    /// # Safety
    /// As for [`Device::on_stream`](crate::Device::on_stream).
    pub unsafe fn open_on(&self, stream: *mut c_void) -> Result<Box<dyn Backend>, Error> {
        // SAFETY: the stream outlives the result and all that it makes.
        self.call(|calls| unsafe { (calls.open_on)(stream) })
    }

    pub fn destination(&self, name: &str) -> Result<Destination, Error> {
        self.call(|calls| (calls.destination)(name))
    }

    pub fn is_compiled_in(&self) -> bool {
        self.calls.is_some()
    }

    /// A vendor's library that has been used does not work in a forked child.
    fn require_process(&self) -> Result<(), Failure> {
        static FIRST_USERS: [OnceLock<Process>; REAL.len()] =
            [const { OnceLock::new() }; REAL.len()];
        let own =
            REAL.iter().position(|it| it.name == self.feature).filter(|_| self.name != CPU.name);
        own.map_or(Ok(()), |own| FIRST_USERS[own].get_or_init(Process::current).require())
    }

    fn call<R>(&self, call: impl FnOnce(&Calls) -> Result<R, Failure>) -> Result<R, Error> {
        let missing = || {
            let remedy = format!("build it with the feature `{}`", self.feature);
            Failure::unavailable("this program was built without that backend", remedy)
        };
        let calls = self.calls.as_ref().ok_or_else(missing);
        let result = calls.and_then(|calls| self.require_process().and_then(|()| call(calls)));
        result.map_err(|failure| Error::of_backend(self.name, failure))
    }
}

/// The entry points that the CPU backend loads.
#[cfg(feature = "cpu")]
pub(crate) fn native_code<K: Kernel>() -> Box<dyn Any> {
    Box::new(isokern_backend_cpu::Entry::of::<K>())
}

/// Without the CPU backend, no kernel is compiled to native code.
#[cfg(not(feature = "cpu"))]
#[allow(clippy::extra_unused_type_parameters, reason = "it has one signature in every build")]
pub(crate) fn native_code<K: Kernel>() -> Box<dyn Any> {
    Box::new(())
}
