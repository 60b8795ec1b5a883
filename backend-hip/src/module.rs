use crate::compiler;
use crate::context::Context;
use crate::hiprtc::c_string;
use crate::memory::Allocation;
use crate::runtime::{FUNCTION_MAX_THREADS_PER_BLOCK, Handle, Status};
use isokern_runtime::{Dispatch, Failure, Module, Resources};
use std::ffi::c_void;
use std::ptr::{self, null_mut};
use std::sync::Arc;
use std::time::Duration;

pub(crate) const LAUNCH: &str = "hipModuleLaunchKernel";

pub(crate) struct Kernel {
    module: Handle,
    function: Handle,
    max_block_size: u32,
    /// The runtime may read the code object again after it has loaded it.
    image: Vec<u8>,
    context: Arc<Context>,
}

// SAFETY: modules and functions belong to a device, not to a thread, and the runtime locks a launch.
unsafe impl Send for Kernel {}
// SAFETY: as above.
unsafe impl Sync for Kernel {}

impl Kernel {
    pub fn load(context: &Arc<Context>, image: Vec<u8>, entry: &str) -> Result<Self, Failure> {
        let (hip, entry) = (context.hip, c_string(entry)?);
        let _current = context.enter()?;
        let mut module = null_mut();
        // SAFETY: the image is a code object, and outlives the module.
        let status = unsafe { (hip.hipModuleLoadData)(&mut module, image.as_ptr().cast()) };
        hip.check("hipModuleLoadData", status)?;
        let (function, context) = (null_mut(), Arc::clone(context));
        let mut kernel = Self { module, function, max_block_size: 0, image, context };

        let (mut threads, attribute) = (0, FUNCTION_MAX_THREADS_PER_BLOCK);
        // SAFETY: the module is loaded, the name ends in NUL, and the results go to locals.
        unsafe {
            let status = (hip.hipModuleGetFunction)(&mut kernel.function, module, entry.as_ptr());
            hip.check("hipModuleGetFunction", status)?;
            let status = (hip.hipFuncGetAttribute)(&mut threads, attribute, kernel.function);
            hip.check("hipFuncGetAttribute", status)?;
        }
        kernel.max_block_size = threads as u32;
        Ok(kernel)
    }

    /// # Safety
    /// As for [`Module::run`]. The device is current, and the stream is waited for.
    pub unsafe fn launch(&self, dispatch: &Dispatch<'_>, stream: Handle) -> Status {
        let addresses: Vec<_> = dispatch
            .pointers()
            .map(|(it, offset)| Allocation::argument(it).wrapping_byte_add(offset))
            .collect();
        let mut arguments: Vec<*mut c_void> = vec![dispatch.parameters.as_ptr().cast_mut().cast()];
        arguments.extend(addresses.iter().map(|address| ptr::from_ref(address) as *mut c_void));
        // A count past the runtime's limit stays past it, and is refused.
        let blocks = u32::try_from(dispatch.blocks).unwrap_or(u32::MAX);
        let (function, threads, list) =
            (self.function, dispatch.block_size, arguments.as_mut_ptr());
        // SAFETY: the caller vouches for the arguments, which the runtime copies and never writes.
        unsafe {
            let launch = self.context.hip.hipModuleLaunchKernel;
            launch(function, blocks, 1, 1, threads, 1, 1, 0, stream, list, null_mut())
        }
    }
}

impl Module for Kernel {
    fn max_block_size(&self) -> u32 {
        self.max_block_size
    }

    fn binary(&self) -> Option<Vec<u8>> {
        Some(self.image.clone())
    }

    fn resources(&self) -> Resources {
        compiler::resources(&self.image)
    }

    unsafe fn run(&self, dispatch: &Dispatch<'_>) -> Result<(), Failure> {
        // SAFETY: the caller's promise.
        self.context.enter()?.run(LAUNCH, |_, stream| unsafe { self.launch(dispatch, stream) })
    }

    unsafe fn run_timed(&self, dispatch: &Dispatch<'_>) -> Result<Option<Duration>, Failure> {
        // SAFETY: the caller's promise.
        let launch = |stream| unsafe { self.launch(dispatch, stream) };
        self.context.enter()?.run_timed(LAUNCH, launch).map(Some)
    }
}

impl Drop for Kernel {
    fn drop(&mut self) {
        if let Ok(_current) = self.context.enter() {
            // SAFETY: this value owns the module, and every launch was waited for.
            unsafe { (self.context.hip.hipModuleUnload)(self.module) };
        }
    }
}
