use crate::context::Context;
use crate::memory::Allocation;
use crate::module::{Kernel, LAUNCH};
use crate::status::check;
use cudarc::driver::sys::{self, CUresult, CUstream, CUstream_flags};
use isokern_runtime::{Dispatch, Failure, Memory, Module};
use std::any::Any;
use std::ptr;
use std::sync::Arc;

pub(crate) struct Stream {
    raw: CUstream,
    context: Arc<Context>,
}

// SAFETY: a stream belongs to a context, not to a thread, and the driver is thread-safe.
unsafe impl Send for Stream {}
// SAFETY: as above.
unsafe impl Sync for Stream {}

impl Stream {
    /// One that does not wait for the host program's default stream.
    pub fn new(context: &Arc<Context>) -> Result<Self, Failure> {
        let (_current, mut raw) = (context.enter()?, ptr::null_mut());
        let flags = CUstream_flags::CU_STREAM_NON_BLOCKING as u32;
        // SAFETY: a context is current, and the pointer is to a local.
        check("cuStreamCreate", unsafe { sys::cuStreamCreate(&mut raw, flags) })?;
        Ok(Self { raw, context: Arc::clone(context) })
    }

    pub fn of_host(context: &Arc<Context>) -> Option<Self> {
        Some(Self { raw: context.host_stream()?, context: Arc::clone(context) })
    }
}

impl isokern_runtime::Stream for Stream {
    unsafe fn launch(&self, module: &dyn Module, dispatch: &Dispatch<'_>) -> Result<(), Failure> {
        let kernel: &Kernel =
            (module as &dyn Any).downcast_ref().expect("a module of this backend");
        let _current = self.context.enter()?;
        // SAFETY: the caller's promise.
        check(LAUNCH, unsafe { kernel.launch(dispatch, self.raw) })
    }

    fn wait(&self) -> Result<(), Failure> {
        let _current = self.context.enter()?;
        // SAFETY: the stream is alive, and its context is current.
        check("cuStreamSynchronize", unsafe { sys::cuStreamSynchronize(self.raw) })
    }

    fn is_idle(&self) -> bool {
        // SAFETY: the stream is alive, and its context is current.
        let status = self.context.enter().map(|_current| unsafe { sys::cuStreamQuery(self.raw) });
        status != Ok(CUresult::CUDA_ERROR_NOT_READY)
    }

    unsafe fn word(&self, whole: &dyn Memory, offset: usize) -> Result<Box<dyn Memory>, Failure> {
        let address = Allocation::argument(Some(whole)) + offset as u64;
        Ok(Box::new(Allocation::at(&self.context, address)))
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        if self.context.host_stream() != Some(self.raw)
            && let Ok(_current) = self.context.enter()
        {
            // SAFETY: this value owns the stream.
            unsafe { sys::cuStreamDestroy_v2(self.raw) };
        }
    }
}
