use super::Handle;
use super::context::Context;
use super::memory::Allocation;
use super::module::Kernel;
use crate::{Dispatch, Failure, Memory, Module};
use std::any::Any;
use std::sync::Arc;

pub(super) struct Stream {
    pub handle: Handle,
    pub context: Arc<Context>,
}

impl crate::Stream for Stream {
    unsafe fn launch(&self, module: &dyn Module, dispatch: &Dispatch<'_>) -> Result<(), Failure> {
        let kernel: &Kernel =
            (module as &dyn Any).downcast_ref().expect("a module of this backend");
        // SAFETY: the device is entered, and the caller keeps the arguments until it has waited.
        self.context.enter(|driver| unsafe { kernel.enqueue(driver, dispatch, self.handle) })
    }

    fn wait(&self) -> Result<(), Failure> {
        // SAFETY: the device is entered, and the stream is alive.
        self.context.enter(|driver| unsafe { driver.synchronize(self.handle) })
    }

    fn is_idle(&self) -> bool {
        // SAFETY: the device is entered, and the stream is alive.
        self.context.enter(|driver| Ok(unsafe { driver.is_busy(self.handle) })) != Ok(true)
    }

    unsafe fn word(&self, whole: &dyn Memory, offset: usize) -> Result<Box<dyn Memory>, Failure> {
        Ok(Box::new(Allocation::borrowed(&self.context, Allocation::address_of(whole) + offset)))
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.context.give_back(self.handle);
    }
}
