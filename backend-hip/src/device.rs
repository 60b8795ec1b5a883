use crate::context::Context;
use crate::discovery::Found;
use crate::memory::Allocation;
use crate::module::Kernel;
use crate::pinned::Pinned;
use crate::{architecture, compile, compiler, compiler_version};
use isokern_runtime::{Backend, Code, DeviceInfo, Failure, Memory, Module, Source, Target};
use std::ptr::NonNull;
use std::sync::Arc;

pub(crate) struct Device {
    found: Found,
    context: Arc<Context>,
}

impl Device {
    pub fn open(found: Found) -> Result<Self, Failure> {
        let compiler = compiler_version()?;
        if !architecture::is_known(&found.target_id)? {
            let reason = format!("{compiler} does not compile for {}", found.target_id);
            return Err(Failure::unavailable(reason, "install a ROCm that supports this GPU"));
        }
        Ok(Self { context: Arc::new(Context::new(found.info.index)?), found })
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
}
