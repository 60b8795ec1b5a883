use crate::bound::BoundArguments;
use crate::source_kernel::SourceKernel;
use crate::source_module::{SHARED_MEMORY, SourceModule};
use crate::{Code, Context, Failure, KernelHandle, Module, NativeCode};
use std::sync::Arc;

/// What one device has of one kernel.
#[derive(Clone)]
pub(crate) enum Loaded {
    Native(Arc<dyn Module>),
    Source(Arc<SourceKernel>),
}

/// What one launch runs.
pub(crate) enum Ready {
    Native(Arc<dyn Module>),
    Source(Arc<SourceModule>),
}

impl Loaded {
    pub fn new(
        context: &Context,
        kernel: &KernelHandle,
        native: NativeCode,
        is_unusual: bool,
    ) -> Result<Self, Failure> {
        Failure::limit(SHARED_MEMORY, kernel.shared_size, context.info().max_shared_memory)?;
        Ok(match context.backend.target() {
            None => {
                kernel.check_native()?;
                Self::Native(context.backend.load(Code::Native(&*native()))?.into())
            }
            Some(target) => {
                Self::Source(Arc::new(SourceKernel::new(context, *kernel, target, is_unusual)?))
            }
        })
    }

    pub fn ready_for(
        self,
        context: &Context,
        bound: &dyn BoundArguments,
    ) -> Result<Ready, Failure> {
        Ok(match self {
            Self::Native(module) => Ready::Native(module),
            Self::Source(kernel) => Ready::Source(kernel.module_for(context, bound)?),
        })
    }
}
