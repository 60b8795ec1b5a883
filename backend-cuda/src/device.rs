use crate::context::Context;
use crate::discovery::{self, Found};
use crate::image::Image;
use crate::memory::Allocation;
use crate::module::Kernel;
use crate::pinned::Pinned;
use crate::stream::Stream;
use crate::{compile, compiler, compiler_version, nvrtc};
use isokern_runtime::{Backend, Code, DeviceInfo, Failure, Loan, Memory, Module, Source, Target};
use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::Arc;

pub(crate) struct Device {
    found: Found,
    context: Arc<Context>,
}

impl Device {
    pub fn open(found: Found) -> Result<Self, Failure> {
        Ok(Self { context: Arc::new(Context::retain(found.id)?), found })
    }

    /// # Safety
    /// As for [`crate::open_on`].
    pub unsafe fn on_stream(stream: *mut c_void) -> Result<Self, Failure> {
        let count = discovery::count()?;
        // SAFETY: the caller's promise, and counting has started the driver.
        let context = Arc::new(unsafe { Context::of_stream(stream.cast())? });
        let id = context.enter()?.device()?;
        for index in 0..count {
            let found = discovery::describe(index)?;
            if found.id == id {
                return Ok(Self { found, context });
            }
        }
        Err(Failure::input("the driver does not list the stream's device".to_owned()))
    }
}

/// What NVRTC is asked for, which is not the device's architecture if NVRTC predates that.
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
        &self.found.info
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
        let compiled = compile(source, &choose_architecture(self.found.capability)?)?;
        Ok(Box::new(Kernel::load(&self.context, Image::of(compiled), source.entry)?))
    }

    fn fingerprint(&self, fast_math: bool) -> Option<String> {
        let architecture = choose_architecture(self.found.capability).ok()?;
        let options = compiler::options(&architecture, fast_math).join(" ");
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

    fn require_compiler(&self) -> Result<(), Failure> {
        choose_architecture(self.found.capability).map(drop)
    }

    fn rank_of(&self, architecture: &str) -> Option<u32> {
        crate::bundling::rank(architecture, self.found.capability as u32)
    }

    fn new_stream(&self) -> Result<Option<Box<dyn isokern_runtime::Stream>>, Failure> {
        Ok(Some(Box::new(Stream::new(&self.context)?)))
    }

    fn host_stream(&self) -> Option<Box<dyn isokern_runtime::Stream>> {
        Some(Box::new(Stream::of_host(&self.context)?))
    }

    unsafe fn beside(&self, stream: *mut c_void) -> Result<Box<dyn Backend>, Failure> {
        // SAFETY: the caller's promise, and the driver is started.
        let context = Arc::new(unsafe { Context::of_stream(stream.cast())? });
        if context.raw != self.context.raw {
            return Err(Failure::input("the stream belongs to another context".to_owned()));
        }
        Ok(Box::new(Self { found: self.found.clone(), context }))
    }

    unsafe fn borrow(&self, memory: NonNull<c_void>) -> Result<Loan, Failure> {
        Allocation::borrow(&self.context, memory.addr().get())
    }
}
