//! Devices. The unsafe functions ask what `isokern.h` asks.

use crate::abi::*;
use crate::handle::{Kind, Object};
use crate::library::Library;
use crate::pointer;
use crate::queue::{Order, Queue};
use crate::refusal::Refusal;
use crate::request::Launch;
use crate::thread_pool::HostPool;
use isokern::{Bundle, Device, DeviceOptions, Target};
use std::ffi::{CString, c_void};

/// A device, with the kernels that C can launch on it.
pub struct OpenDevice {
    pub device: Device,
    pub(crate) name: CString,
    library: &'static Library,
    is_on_pool: bool,
}

// SAFETY: the kind is this type's alone.
unsafe impl Object for OpenDevice {
    const KIND: Kind = Kind::Device;
    type Opaque = isokern_device;
}

impl OpenDevice {
    fn new(library: &'static Library, device: Device) -> Self {
        let name = CString::new(device.info().to_string()).unwrap_or_default();
        Self { device, name, library, is_on_pool: false }
    }

    pub(crate) fn count(backend: &str) -> Result<usize, Refusal> {
        let devices = isokern::__private::devices_of(backend);
        Ok(devices.ok_or_else(|| unknown_backend(backend, "cpu, opencl, cuda or hip"))??.len())
    }

    pub(crate) unsafe fn open(
        library: &'static Library,
        name: &str,
        options: *const isokern_device_options,
    ) -> Result<Self, Refusal> {
        // SAFETY: the options are null, or as isokern.h describes.
        Ok(Self::new(library, Device::open_with(name, &unsafe { settings(options) }?)?))
    }

    pub(crate) unsafe fn on_thread_pool(
        library: &'static Library,
        pool: isokern_thread_pool,
        options: *const isokern_device_options,
    ) -> Result<Self, Refusal> {
        // SAFETY: the pool and the options are as isokern.h describes.
        let (pool, options) = unsafe { (HostPool::new(pool)?, settings(options)?) };
        Ok(Self { is_on_pool: true, ..Self::new(library, Device::on_thread_pool(pool, &options)?) })
    }

    pub(crate) unsafe fn on_stream(
        library: &'static Library,
        backend: &str,
        stream: *mut c_void,
        options: *const isokern_device_options,
    ) -> Result<Self, Refusal> {
        let target = match backend {
            "opencl" => Target::OpenCl,
            "cuda" => Target::Cuda,
            "hip" => Target::Hip,
            _ => return Err(unknown_backend(backend, "opencl, cuda or hip")),
        };
        // SAFETY: the stream outlives the result and all that it makes.
        Ok(Self::new(library, unsafe { Device::on_stream(target, stream, &settings(options)?) }?))
    }

    pub(crate) unsafe fn with_stream(&self, stream: *mut c_void) -> Result<Self, Refusal> {
        // SAFETY: the stream outlives the result and all that it makes.
        Ok(Self::new(self.library, unsafe { self.device.with_stream(stream) }?))
    }

    pub(crate) fn preload(&self) -> Result<(), Refusal> {
        Ok(self.device.preload(&(self.library.kernels)())?)
    }

    pub(crate) unsafe fn launch(&self, launch: Launch) -> Result<(), Refusal> {
        // SAFETY: the launch's name and arguments are alive for this call.
        unsafe { self.library.launch((&self.device).into(), launch) }
    }

    pub(crate) fn queue(&self) -> Result<Queue, Refusal> {
        let order = if self.is_on_pool {
            Order::AtOnce(self.device.clone())
        } else {
            Order::Queued(self.device.queue()?.into())
        };
        Ok(Queue { order, library: self.library })
    }
}

fn unknown_backend(name: &str, choices: &str) -> Refusal {
    Refusal::argument(format_args!("`backend` is {name:?}, but must be {choices}"))
}

unsafe fn settings(options: *const isokern_device_options) -> Result<DeviceOptions, Refusal> {
    // SAFETY: the options are null, or as isokern.h describes.
    let (given, cache_folder, bundle) = unsafe {
        let given = pointer::options(options)?;
        (given, pointer::path(given.cache_folder), pointer::path(given.bundle))
    };
    let mut settings = DeviceOptions::new().threads(given.threads);
    if given.memory_limit > 0 {
        settings = settings.memory_limit(given.memory_limit);
    }
    if let Some(folder) = cache_folder {
        settings = settings.cache_folder((!folder.as_os_str().is_empty()).then(|| folder.into()));
    }
    if let Some(path) = bundle {
        settings = settings.bundle(Bundle::open(path)?);
    }
    Ok(settings)
}
