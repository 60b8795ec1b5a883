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

    unsafe fn clear(&self, memory: &dyn Memory, bytes: usize) -> Result<(), Failure> {
        let address = Allocation::address_of(memory);
        // SAFETY: the device is entered, and the caller keeps the range until it has waited.
        self.context.enter(|driver| unsafe { driver.clear(address, bytes, self.handle) })
    }

    unsafe fn write(&self, to: &dyn Memory, offset: usize, from: &[u8]) -> Result<(), Failure> {
        let to = Allocation::address_of(to) + offset;
        // SAFETY: the device is entered, and the caller keeps both sides until it has waited.
        self.context.enter(|driver| unsafe { driver.write(to, from, self.handle) })
    }

    unsafe fn read(&self, from: &dyn Memory, offset: usize, to: *mut [u8]) -> Result<(), Failure> {
        let from = Allocation::address_of(from) + offset;
        // SAFETY: the device is entered, and the caller keeps both sides until it has waited.
        self.context.enter(|driver| unsafe { driver.read(to, from, self.handle) })
    }

    fn wait(&self) -> Result<(), Failure> {
        // SAFETY: the device is entered, and the stream is alive.
        self.context.enter(|driver| unsafe { driver.synchronize(self.handle) })
    }

    fn is_idle(&self) -> bool {
        // SAFETY: the device is entered, and the stream is alive.
        self.context.enter(|driver| Ok(unsafe { driver.is_busy(self.handle) })) != Ok(true)
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.context.give_back(self.handle);
    }
}
