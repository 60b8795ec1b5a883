use crate::context::Context;
use crate::discovery::Found;
use crate::memory::Allocation;
use crate::module::Kernel;
use crate::{architecture, compile, compiler_version};
use isokern_runtime::{Backend, Code, DeviceInfo, Failure, Memory, Module, Target};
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
}
