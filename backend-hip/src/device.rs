use crate::context::Context;
use crate::discovery::Found;
use crate::memory::Allocation;
use crate::module::Kernel;
use crate::pinned::Pinned;
use crate::stream::Stream;
use crate::{architecture, bundling, compile, compiler, discovery};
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
        Ok(Self { context: Arc::new(Context::new(found.info.index)?), found })
    }

    /// # Safety
    /// As for [`crate::open_on`].
    pub unsafe fn on_stream(stream: *mut c_void) -> Result<Self, Failure> {
        discovery::count()?;
        // SAFETY: the caller's promise.
        let context = Arc::new(unsafe { Context::of_stream(stream)? });
        Ok(Self { found: discovery::describe(context.device as usize)?, context })
    }
}

impl Backend for Device {
    fn info(&self) -> &DeviceInfo {
        &self.found.info
    }

    fn target(&self) -> Option<Target> {
        Some(Target::Hip)
    }

    fn allocate(&self, bytes: usize) -> Result<Box<dyn Memory>, Failure> {
        Ok(Box::new(Allocation::zeroed(&self.context, bytes)?))
    }

    fn load(&self, code: Code<'_>) -> Result<Box<dyn Module>, Failure> {
        let Code::Source(source) = code else {
            return Err(Failure::compile("the HIP backend loads only source"));
        };
        let compiled = compile(source, &self.found.target_id)?;
        Ok(Box::new(Kernel::load(&self.context, compiled.binary, source.entry)?))
    }

    fn fingerprint(&self, fast_math: bool) -> Option<String> {
        // hiprtc gives the same version in every ROCm, so the runtime's stands for it.
        let (hip, mut version) = (self.context.hip, 0);
        // SAFETY: the pointer is to a local.
        let status = unsafe { (hip.hipRuntimeGetVersion)(&mut version) };
        hip.check("hipRuntimeGetVersion", status).ok()?;
        let options = compiler::options(&self.found.target_id, fast_math).join(" ");
        Some(format!("HIP {version} {options}"))
    }

    fn load_binary(&self, source: Source<'_>, binary: &[u8]) -> Result<Box<dyn Module>, Failure> {
        if binary.is_empty() {
            return Err(Failure::compile("the binary is cut short"));
        }
        Ok(Box::new(Kernel::load(&self.context, binary.to_vec(), source.entry)?))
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
        architecture::require(&self.found.target_id)
    }

    fn rank_of(&self, architecture: &str) -> Option<u32> {
        bundling::rank(architecture, &self.found.target_id)
    }

    fn new_stream(&self) -> Result<Option<Box<dyn isokern_runtime::Stream>>, Failure> {
        Ok(Some(Box::new(Stream::new(&self.context)?)))
    }

    fn host_stream(&self) -> Option<Box<dyn isokern_runtime::Stream>> {
        Some(Box::new(Stream::of_host(&self.context)?))
    }

    unsafe fn beside(&self, stream: *mut c_void) -> Result<Box<dyn Backend>, Failure> {
        // SAFETY: the caller's promise.
        let context = Arc::new(unsafe { Context::of_stream(stream)? });
        if context.device != self.context.device {
            return Err(Failure::input("the stream belongs to another device".to_owned()));
        }
        Ok(Box::new(Self { found: self.found.clone(), context }))
    }

    unsafe fn borrow(&self, memory: NonNull<c_void>) -> Result<Loan, Failure> {
        Allocation::borrow(&self.context, memory.as_ptr())
    }
}
