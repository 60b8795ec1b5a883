use crate::context::Context;
use crate::discovery::Found;
use crate::memory::Allocation;
use crate::module::Kernel;
use isokern_runtime::{Backend, Code, DeviceInfo, Failure, Memory, Module, Target};
use std::sync::{Arc, PoisonError};

pub(crate) struct Device {
    found: &'static Found,
    context: Arc<Context>,
}

impl Device {
    pub fn open(found: &'static Found) -> Result<Self, Failure> {
        let mut shared = found.context.lock().unwrap_or_else(PoisonError::into_inner);
        let context = match &*shared {
            Some(context) => Arc::clone(context),
            None => Arc::clone(shared.insert(Arc::new(Context::new(found)?))),
        };
        Ok(Self { found, context })
    }
}

impl Backend for Device {
    fn info(&self) -> &DeviceInfo {
        &self.found.info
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
        Ok(Box::new(Kernel::build(self.found, &self.context, source)?))
    }
}
