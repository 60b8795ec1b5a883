//! The one place that knows which backends are compiled in.

use crate::{DeviceInfo, DeviceOptions, Error, Failure, Kernel};
use isokern_runtime::Backend;
use std::any::Any;

/// One backend, and what it finds on this machine.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BackendStatus {
    /// `cpu`, `opencl`, `cuda` or `hip`.
    pub name: &'static str,
    /// At least one device, or why there is none and how to get one.
    pub devices: Result<Vec<DeviceInfo>, Error>,
}

/// Every backend, compiled in or not, with its devices or why it has none.
pub fn backends() -> Vec<BackendStatus> {
    ALL.iter().map(|it| BackendStatus { name: it.name, devices: it.devices() }).collect()
}

pub(crate) struct Driver {
    pub name: &'static str,
    calls: Option<Calls>,
}

struct Calls {
    devices: fn() -> Result<Vec<DeviceInfo>, Failure>,
    open: Open,
}

type Open = fn(usize, &DeviceOptions) -> Result<Box<dyn Backend>, Failure>;

macro_rules! driver {
    ($name:literal, $devices:expr, $open:expr) => {
        Driver {
            name: $name,
            #[cfg(feature = $name)]
            calls: Some(Calls { devices: $devices, open: $open }),
            #[cfg(not(feature = $name))]
            calls: None,
        }
    };
}

pub(crate) const CPU: Driver = driver!("cpu", isokern_backend_cpu::devices, |index, options| {
    let &DeviceOptions { instruction_set, threads, schedule, .. } = options;
    isokern_backend_cpu::open(
        index,
        isokern_backend_cpu::Options { instruction_set, threads, schedule },
    )
});
pub(crate) const OPENCL: Driver = driver!("opencl", isokern_backend_opencl::devices, |index, _| {
    isokern_backend_opencl::open(index)
});
pub(crate) const CUDA: Driver =
    driver!("cuda", isokern_backend_cuda::devices, |index, _| isokern_backend_cuda::open(index));
pub(crate) const HIP: Driver =
    driver!("hip", isokern_backend_hip::devices, |index, _| isokern_backend_hip::open(index));

pub(crate) const ALL: &[Driver] = &[CPU, OPENCL, CUDA, HIP];

impl Driver {
    pub fn devices(&self) -> Result<Vec<DeviceInfo>, Error> {
        self.call(|calls| (calls.devices)())
    }

    pub fn open(&self, index: usize, options: &DeviceOptions) -> Result<Box<dyn Backend>, Error> {
        self.call(|calls| (calls.open)(index, options))
    }

    pub fn is_compiled_in(&self) -> bool {
        self.calls.is_some()
    }

    fn call<R>(&self, call: impl FnOnce(&Calls) -> Result<R, Failure>) -> Result<R, Error> {
        let missing = || {
            let remedy = format!("build it with the feature `{}`", self.name);
            Failure::unavailable("this program was built without that backend", remedy)
        };
        let result = self.calls.as_ref().ok_or_else(missing).and_then(call);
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
