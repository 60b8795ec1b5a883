use crate::context::Context;
use crate::discovery::{self, Found};
use crate::image::Image;
use crate::memory::Allocation;
use crate::module::Kernel;
use crate::pinned::Pinned;
use crate::{compile, compiler, compiler_version, nvrtc};
use isokern_runtime::{Backend, Code, DeviceInfo, Failure, Memory, Module, Source, Target};
use std::ptr::NonNull;
use std::sync::Arc;

pub(crate) struct Device {
    info: DeviceInfo,
    /// What NVRTC is asked for, which is not the device's architecture if NVRTC predates that.
    compile_for: String,
    context: Arc<Context>,
}

impl Device {
    pub fn open(found: Found) -> Result<Self, Failure> {
        let compile_for = choose_architecture(found.capability)?;
        Ok(Self { info: found.info, compile_for, context: Arc::new(Context::retain(found.id)?) })
    }
}

fn choose_architecture(capability: i32) -> Result<String, Failure> {
    let (driver, _) = discovery::driver_version()?;
    let (compiler, _) = nvrtc::version()?;
    // A driver loads the machine code of any NVRTC up to its own major version.
    if compiler > driver {
        return Err(Failure::unavailable(
            format!("NVRTC {compiler} is too new for this driver, which supports CUDA {driver}"),
            format!("put NVRTC {driver} on LD_LIBRARY_PATH instead, or update the driver"),
        ));
    }
    match nvrtc::capabilities()?.into_iter().filter(|&known| known <= capability).max() {
        Some(known) if known == capability => Ok(format!("sm_{known}")),
        // The driver translates PTX for any newer device.
        Some(known) => Ok(format!("compute_{known}")),
        None => Err(Failure::unavailable(
            format!("NVRTC {compiler} no longer compiles for sm_{capability}"),
            "put an older NVRTC on LD_LIBRARY_PATH instead",
        )),
    }
}

impl Backend for Device {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn target(&self) -> Option<Target> {
        Some(Target::Cuda)
    }

    fn allocate(&self, bytes: usize) -> Result<Box<dyn Memory>, Failure> {
        Ok(Box::new(Allocation::zeroed(&self.context, bytes)?))
    }

    fn load(&self, code: Code<'_>) -> Result<Box<dyn Module>, Failure> {
        let Code::Source(source) = code else {
            return Err(Failure::compile("the CUDA backend loads only source"));
        };
        let compiled = compile(source, &self.compile_for)?;
        Ok(Box::new(Kernel::load(&self.context, Image::of(compiled), source.entry)?))
    }

    fn fingerprint(&self, fast_math: bool) -> Option<String> {
        let options = compiler::options(&self.compile_for, fast_math).join(" ");
        Some(format!("{} {options}, image {}", compiler_version().ok()?, Image::VERSION))
    }

    fn load_binary(&self, source: Source<'_>, binary: &[u8]) -> Result<Box<dyn Module>, Failure> {
        let image = Image::from_bytes(binary).ok_or(Failure::compile("the binary is cut short"))?;
        Ok(Box::new(Kernel::load(&self.context, image, source.entry)?))
    }

    unsafe fn pin(
        &self,
        start: NonNull<u8>,
        bytes: usize,
    ) -> Result<Option<Box<dyn Send + Sync>>, Failure> {
        // SAFETY: the caller's promise.
        Ok(Some(Box::new(unsafe { Pinned::new(&self.context, start, bytes)? })))
    }
}
