use crate::context::Context;
use crate::discovery::Found;
use crate::memory::Allocation;
use crate::module::Kernel;
use crate::program::{self, Program};
use isokern_runtime::{Backend, Code, DeviceInfo, Failure, Memory, Module, Source, Target};
use std::sync::{Arc, PoisonError};

pub(crate) struct Device {
    context: Arc<Context>,
}

impl Device {
    pub fn open(found: &'static Found) -> Result<Self, Failure> {
        let mut shared = found.context.lock().unwrap_or_else(PoisonError::into_inner);
        let context = match &*shared {
            Some(context) => Arc::clone(context),
            None => Arc::clone(shared.insert(Arc::new(Context::new(found)?))),
        };
        Ok(Self { context })
    }
}

impl Backend for Device {
    fn info(&self) -> &DeviceInfo {
        &self.context.device.info
    }

    fn target(&self) -> Option<Target> {
        Some(Target::OpenCl)
    }

    fn allocate(&self, bytes: usize) -> Result<Box<dyn Memory>, Failure> {
        let allocation = Allocation::zeroed(&self.context, bytes);
        Ok(Box::new(allocation.map_err(|error| error.while_allocating(bytes))?))
    }

    fn load(&self, code: Code<'_>) -> Result<Box<dyn Module>, Failure> {
        let Code::Source(source) = code else {
            return Err(Failure::compile("the OpenCL backend loads only source"));
        };
        let program = Program::from_source(&self.context, source)?;
        Ok(Box::new(Kernel::new(&self.context, program, source.entry)?))
    }

    fn fingerprint(&self, fast_math: bool) -> Option<String> {
        Some(program::fingerprint(self.context.device, fast_math))
    }

    fn load_binary(&self, source: Source<'_>, binary: &[u8]) -> Result<Box<dyn Module>, Failure> {
        let program = Program::from_binary(&self.context, binary, source.fast_math)?;
        Ok(Box::new(Kernel::new(&self.context, program, source.entry)?))
    }
}
