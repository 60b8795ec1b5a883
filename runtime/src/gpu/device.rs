use super::context::Context;
use super::memory::{Allocation, PinnedPages};
use super::module::Kernel;
use super::stream::Stream;
use super::{Driver, Handle};
use crate::{Backend, Code, DeviceInfo, Failure, Loan, Memory, Module, Resources, Source, Target};
use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::Arc;

/// Both vendors' handle for a stream that is another on each thread.
const PER_THREAD_STREAM: Handle = 2;

/// Larger blocks of arguments need CUDA 12.1 and a recent device. HIP documents the same limit.
const MAX_ARGUMENT_SIZE: usize = 4096;

/// A vendor's compiler, for one device.
pub trait Compiler: Send + Sync {
    /// The language.
    fn target(&self) -> Target;
    /// See [`Backend::require_compiler`].
    fn require(&self) -> Result<(), Failure>;
    /// See [`Backend::fingerprint`].
    fn fingerprint(&self, fast_math: bool) -> Option<String>;
    /// See [`Backend::rank_of`].
    fn rank_of(&self, architecture: &str) -> Option<u32>;
    /// A binary, as the kernel cache and bundles store it.
    fn compile(&self, source: Source<'_>) -> Result<Vec<u8>, Failure>;
    /// The part of a binary that the driver loads, and what it takes. It needs no compiler.
    fn unpack<'a>(&self, binary: &'a [u8]) -> (&'a [u8], Resources);
}

struct Device {
    info: DeviceInfo,
    context: Arc<Context>,
    compiler: Arc<dyn Compiler>,
}

/// Opens a device, which does all its work on the host program's stream if it is given one.
///
/// # Safety
/// That stream outlives the result and all that it makes.
pub unsafe fn open(
    info: DeviceInfo,
    driver: Arc<dyn Driver>,
    compiler: Arc<dyn Compiler>,
    host_stream: Option<Handle>,
) -> Result<Box<dyn Backend>, Failure> {
    if host_stream == Some(PER_THREAD_STREAM) {
        let name = compiler.target();
        let reason =
            format!("{name}StreamPerThread is another stream on each thread, so it keeps no order");
        return Err(Failure::input(reason));
    }
    // SAFETY: the stream is alive.
    let host_stream = host_stream.map(|it| unsafe { driver.adopt_stream(it) }).transpose()?;
    Ok(Box::new(Device { info, context: Context::new(driver, host_stream), compiler }))
}

/// Fails unless a backend with `count` devices has the one at `index`.
pub fn require_index(backend: &str, index: usize, count: usize) -> Result<(), Failure> {
    if index < count {
        return Ok(());
    }
    let reason = format!("there is no {backend} device {index}");
    Err(Failure::unavailable(reason, format!("choose an index below {count}")))
}

impl DeviceInfo {
    /// A device of CUDA's or HIP's, for the backend to fill in.
    #[doc(hidden)]
    pub fn of_gpu(backend: &'static str, index: usize, name: String) -> Self {
        let general = Self::new(backend, index, name, crate::DeviceClass::Gpu);
        Self { max_argument_size: MAX_ARGUMENT_SIZE, keeps_progress: true, ..general }
    }
}

impl Backend for Device {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn target(&self) -> Option<Target> {
        Some(self.compiler.target())
    }

    fn allocate(&self, bytes: usize) -> Result<Box<dyn Memory>, Failure> {
        Ok(Box::new(Allocation::new(&self.context, bytes)?))
    }

    fn load(&self, code: Code<'_>) -> Result<Box<dyn Module>, Failure> {
        let Code::Source(source) = code else {
            return Err(Failure::compile("a GPU loads only source"));
        };
        self.load_binary(source, &self.compiler.compile(source)?)
    }

    fn fingerprint(&self, fast_math: bool) -> Option<String> {
        self.compiler.fingerprint(fast_math)
    }

    fn load_binary(&self, source: Source<'_>, binary: &[u8]) -> Result<Box<dyn Module>, Failure> {
        Ok(Box::new(Kernel::load(&self.context, &*self.compiler, binary.to_vec(), source.entry)?))
    }

    unsafe fn pin(
        &self,
        start: NonNull<u8>,
        bytes: usize,
    ) -> Result<Option<Box<dyn Send + Sync>>, Failure> {
        // SAFETY: the pages outlive the result.
        Ok(Some(Box::new(unsafe { PinnedPages::new(&self.context, start, bytes)? })))
    }

    fn require_compiler(&self) -> Result<(), Failure> {
        self.compiler.require()
    }

    fn rank_of(&self, architecture: &str) -> Option<u32> {
        self.compiler.rank_of(architecture)
    }

    fn new_stream(&self) -> Result<Box<dyn crate::Stream>, Failure> {
        let (handle, context) = (self.context.take_stream()?, Arc::clone(&self.context));
        Ok(Box::new(Stream { handle, context }))
    }

    fn host_stream(&self) -> Option<Box<dyn crate::Stream>> {
        let (handle, context) = (self.context.host_stream?, Arc::clone(&self.context));
        Some(Box::new(Stream { handle, context }))
    }

    unsafe fn beside(&self, stream: *mut c_void) -> Result<Box<dyn Backend>, Failure> {
        let (driver, compiler) = (Arc::clone(&self.context.driver), Arc::clone(&self.compiler));
        // SAFETY: the stream outlives the result and all that it makes.
        unsafe { open(self.info.clone(), driver, compiler, Some(stream as Handle)) }
    }

    unsafe fn borrow(&self, memory: NonNull<c_void>) -> Result<Loan, Failure> {
        let address = memory.as_ptr() as Handle;
        // SAFETY: the device is entered, and any address may be asked about.
        let whole = self.context.enter(|driver| unsafe { driver.allocation_around(address) })?;
        let memory = Box::new(Allocation::borrowed(&self.context, address));
        Ok(Loan { memory, address, room: whole.end.saturating_sub(address) })
    }
}
