use crate::source_module::SourceModule;
use crate::{Code, Context, Failure, KernelHandle, Module, NativeCode};

/// A kernel that is ready to launch on one device.
pub(crate) enum Loaded {
    Native(Box<dyn Module>),
    Source(SourceModule),
}

pub(crate) const SHARED_MEMORY: &str = "the shared memory of a block, in bytes,";

impl Loaded {
    pub fn new(
        context: &Context,
        kernel: &KernelHandle,
        native: NativeCode,
        is_large: bool,
    ) -> Result<Self, Failure> {
        Failure::limit(SHARED_MEMORY, kernel.shared_size, context.info().max_shared_memory)?;
        Ok(match context.backend.target() {
            None => Self::Native(context.backend.load(Code::Native(&*native()))?),
            Some(target) => Self::Source(SourceModule::build(context, kernel, target, is_large)?),
        })
    }
}
