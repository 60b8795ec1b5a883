use super::context::Context;
use super::memory::Allocation;
use super::{Compiler, Driver, Handle, KernelLaunch};
use crate::{Counts, Dispatch, Failure, Module, Resources};
use std::ffi::CString;
use std::sync::Arc;
use std::time::Duration;

pub(super) struct Kernel {
    module: Handle,
    function: Handle,
    max_block_size: u32,
    resources: Resources,
    /// HIP may read the code again after it has loaded it.
    binary: Vec<u8>,
    context: Arc<Context>,
}

impl Kernel {
    pub fn load(
        context: &Arc<Context>,
        compiler: &dyn Compiler,
        binary: Vec<u8>,
        entry: &str,
    ) -> Result<Self, Failure> {
        let (entry, (code, resources)) = (CString::new(entry)?, compiler.unpack(&binary));
        if code.is_empty() {
            return Err(Failure::compile("the binary is cut short"));
        }
        // SAFETY: the device is entered, and the result keeps the code.
        let module = context.enter(|driver| unsafe { driver.load(code) })?;
        let mut kernel = Self {
            module,
            function: 0,
            max_block_size: 0,
            resources,
            binary,
            context: Arc::clone(context),
        };
        // SAFETY: the device is entered, and the module is loaded.
        let found = context.enter(|driver| unsafe { driver.function(module, &entry) })?;
        (kernel.function, kernel.max_block_size) = found;
        Ok(kernel)
    }

    /// # Safety
    /// As for [`Module::run`], until the stream has been waited for. The device is entered.
    pub unsafe fn enqueue(
        &self,
        driver: &dyn Driver,
        dispatch: &Dispatch<'_>,
        stream: Handle,
    ) -> Result<(), Failure> {
        let pointers = dispatch.pointers();
        let pointers = pointers.map(|(it, offset)| it.map_or(0, Allocation::address_of) + offset);
        let launch = KernelLaunch {
            function: self.function,
            // A count past the driver's limit stays past it, and is refused.
            blocks: u32::try_from(dispatch.blocks).unwrap_or(u32::MAX),
            threads: dispatch.block_size,
            parameters: dispatch.parameters,
            pointers: &Vec::from_iter(pointers),
        };
        // SAFETY: the arguments match the kernel's signature, and their memory outlives the run.
        unsafe { driver.launch(&launch, stream) }
    }
}

impl Module for Kernel {
    fn max_block_size(&self) -> u32 {
        self.max_block_size
    }

    fn binary(&self) -> Option<Vec<u8>> {
        Some(self.binary.clone())
    }

    fn resources(&self) -> Resources {
        self.resources
    }

    unsafe fn run(&self, dispatch: &Dispatch<'_>) -> Result<(), Failure> {
        // SAFETY: `run` enters the device, and waits while the arguments are borrowed.
        self.context.run(|driver, stream| unsafe { self.enqueue(driver, dispatch, stream) })
    }

    unsafe fn run_timed(&self, dispatch: &Dispatch<'_>) -> Result<Option<Duration>, Failure> {
        let (start, end) = (Event::new(&self.context)?, Event::new(&self.context)?);
        // SAFETY: as in `run`, and the events outlive the wait.
        let milliseconds = unsafe {
            self.context.run(|driver, stream| {
                driver.record(start.handle, stream)?;
                self.enqueue(driver, dispatch, stream)?;
                driver.record(end.handle, stream)
            })?;
            self.context.enter(|driver| driver.milliseconds(start.handle, end.handle))?
        };
        Ok(Duration::try_from_secs_f32(milliseconds / 1e3).ok())
    }

    fn take_counts(&self) -> Option<Counts> {
        self.context.driver.take_counts(self.function)
    }
}

impl Drop for Kernel {
    fn drop(&mut self) {
        // SAFETY: this value owns the module, and every launch was waited for.
        drop(self.context.enter(|driver| unsafe { driver.unload(self.module) }));
    }
}

struct Event<'a> {
    handle: Handle,
    context: &'a Context,
}

impl<'a> Event<'a> {
    fn new(context: &'a Context) -> Result<Self, Failure> {
        // SAFETY: the device is entered.
        Ok(Self { handle: context.enter(|driver| unsafe { driver.create_event() })?, context })
    }
}

impl Drop for Event<'_> {
    fn drop(&mut self) {
        // SAFETY: this value owns the event, and its stream was waited for.
        drop(self.context.enter(|driver| unsafe { driver.destroy_event(self.handle) }));
    }
}
