use crate::context::Context;
use crate::discovery::Found;
use crate::memory::Allocation;
use crate::module::Kernel;
use crate::program::{self, Program};
use crate::stream::Stream;
use isokern_runtime::{Backend, Code, Destination, DeviceInfo, Failure, Loan, Memory, Module};
use isokern_runtime::{Source, Target};
use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::{Arc, PoisonError};

pub(crate) struct Device {
    context: Arc<Context>,
}

impl Device {
    pub fn open(found: &'static Found) -> Result<Self, Failure> {
        found.require_sound_compiler()?;
        let mut shared = found.context.lock().unwrap_or_else(PoisonError::into_inner);
        let context = match &*shared {
            Some(context) => Arc::clone(context),
            None => Arc::clone(shared.insert(Arc::new(Context::new(found)?))),
        };
        Ok(Self { context })
    }

    /// # Safety
    /// As for [`crate::open_on`].
    pub unsafe fn on_queue(queue: *mut c_void) -> Result<Self, Failure> {
        // SAFETY: the stream outlives the result and all that it makes.
        Ok(Self { context: Arc::new(unsafe { Context::of_queue(queue)? }) })
    }

    /// OpenCL promises that a binary loads only on the device and driver that made it.
    fn binary_architecture(&self) -> String {
        format!("{}, {}", self.info().name, self.info().architecture)
    }

    pub fn into_destination(self) -> Destination {
        let info = self.info();
        let no_binary = || Failure::vendor("clGetProgramInfo", "the platform gives no binary");
        Destination {
            target: Target::OpenCl,
            architecture: self.binary_architecture(),
            printed_for: info.architecture.clone(),
            class: info.class,
            blocks: info.blocks,
            has_f64: info.has_f64,
            compiler: info.architecture.clone(),
            compile: Box::new(move |it| {
                self.load(Code::Source(it))?.binary().ok_or_else(no_binary)
            }),
        }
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
        let allocation = Allocation::new(&self.context, bytes);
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

    fn rank_of(&self, architecture: &str) -> Option<u32> {
        (architecture == self.binary_architecture()).then_some(0)
    }

    fn new_stream(&self) -> Result<Box<dyn isokern_runtime::Stream>, Failure> {
        Ok(Box::new(Stream::new(&self.context)))
    }

    fn host_stream(&self) -> Option<Box<dyn isokern_runtime::Stream>> {
        self.context.host_queue.as_ref()?;
        Some(Box::new(Stream::new(&self.context)))
    }

    unsafe fn beside(&self, stream: *mut c_void) -> Result<Box<dyn Backend>, Failure> {
        // SAFETY: the stream outlives the result and all that it makes.
        let other = unsafe { Self::on_queue(stream)? };
        if other.context.raw() != self.context.raw() || other.info() != self.info() {
            let reason = "the command queue belongs to another context or device";
            return Err(Failure::input(reason.to_owned()));
        }
        Ok(Box::new(other))
    }

    unsafe fn borrow(&self, memory: NonNull<c_void>) -> Result<Loan, Failure> {
        // SAFETY: the memory object is alive.
        unsafe { Allocation::borrow(&self.context, memory.as_ptr()) }
    }
}
