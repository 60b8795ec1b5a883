use crate::context::Context;
use crate::memory::Allocation;
use crate::module::{Kernel, LAUNCH};
use crate::runtime::{Handle, NOT_READY};
use isokern_runtime::{Dispatch, Failure, Memory, Module};
use std::any::Any;
use std::sync::Arc;

pub(crate) struct Stream {
    raw: Handle,
    context: Arc<Context>,
}

// SAFETY: a stream belongs to a device, not to a thread, and the runtime is thread-safe.
unsafe impl Send for Stream {}
// SAFETY: as above.
unsafe impl Sync for Stream {}

impl Stream {
    pub fn new(context: &Arc<Context>) -> Result<Self, Failure> {
        Ok(Self { raw: context.enter()?.take_stream()?, context: Arc::clone(context) })
    }

    pub fn of_host(context: &Arc<Context>) -> Option<Self> {
        Some(Self { raw: context.host_stream?, context: Arc::clone(context) })
    }
}

impl isokern_runtime::Stream for Stream {
    unsafe fn launch(&self, module: &dyn Module, dispatch: &Dispatch<'_>) -> Result<(), Failure> {
        let kernel: &Kernel =
            (module as &dyn Any).downcast_ref().expect("a module of this backend");
        let _current = self.context.enter()?;
        // SAFETY: the caller's promise.
        self.context.hip.check(LAUNCH, unsafe { kernel.launch(dispatch, self.raw) })
    }

    fn wait(&self) -> Result<(), Failure> {
        let (hip, _current) = (self.context.hip, self.context.enter()?);
        // SAFETY: the stream is alive, and its device is current.
        hip.check("hipStreamSynchronize", unsafe { (hip.hipStreamSynchronize)(self.raw) })
    }

    fn is_idle(&self) -> bool {
        let hip = self.context.hip;
        let Ok(_current) = self.context.enter() else { return true };
        // SAFETY: the stream is alive, and its device is current.
        let status = unsafe { (hip.hipStreamQuery)(self.raw) };
        // Checking it keeps it from the host program's next look at the thread's last error.
        hip.check("hipStreamQuery", status).is_ok() || status != NOT_READY
    }

    unsafe fn word(&self, whole: &dyn Memory, offset: usize) -> Result<Box<dyn Memory>, Failure> {
        let address = Allocation::argument(Some(whole)).wrapping_byte_add(offset);
        Ok(Box::new(Allocation::at(&self.context, address)))
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.context.give_back(self.raw);
    }
}
