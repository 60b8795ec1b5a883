use crate::context::Context;
use crate::image::Image;
use crate::memory::Allocation;
use crate::nvrtc::c_string;
use crate::status::check;
use cudarc::driver::sys::{self, CUfunction, CUfunction_attribute, CUmodule, CUresult, CUstream};
use isokern_runtime::{Dispatch, Failure, Module, Resources};
use std::ffi::c_void;
use std::ptr::{self, null_mut};
use std::sync::Arc;
use std::time::Duration;

pub(crate) const LAUNCH: &str = "cuLaunchKernel";

pub(crate) struct Kernel {
    module: CUmodule,
    function: CUfunction,
    max_block_size: u32,
    image: Image,
    context: Arc<Context>,
}

// SAFETY: modules and functions belong to a context, not to a thread, and a launch changes neither.
unsafe impl Send for Kernel {}
// SAFETY: as above.
unsafe impl Sync for Kernel {}

impl Kernel {
    pub fn load(context: &Arc<Context>, image: Image, entry: &str) -> Result<Self, Failure> {
        let entry = c_string(entry)?;
        let _current = context.enter()?;
        let mut module = null_mut();
        // SAFETY: a context is current, and the image is a cubin, or PTX that ends in NUL.
        let status = unsafe { sys::cuModuleLoadData(&mut module, image.code.as_ptr().cast()) };
        check("cuModuleLoadData", status)?;
        let context = Arc::clone(context);
        let mut kernel = Self { module, function: null_mut(), max_block_size: 0, image, context };

        let mut threads = 0;
        let attribute = CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
        // SAFETY: the module is loaded, the name ends in NUL, and the results go to locals.
        unsafe {
            let status = sys::cuModuleGetFunction(&mut kernel.function, module, entry.as_ptr());
            check("cuModuleGetFunction", status)?;
            let status = sys::cuFuncGetAttribute(&mut threads, attribute, kernel.function);
            check("cuFuncGetAttribute", status)?;
        }
        kernel.max_block_size = threads as u32;
        Ok(kernel)
    }

    /// # Safety
    /// As for [`Module::run`]. The context is current, and the stream is waited for.
    pub unsafe fn launch(&self, dispatch: &Dispatch<'_>, stream: CUstream) -> CUresult {
        let addresses: Vec<_> = dispatch
            .pointers()
            .map(|(it, offset)| Allocation::argument(it) + offset as u64)
            .collect();
        let mut arguments: Vec<*mut c_void> = vec![dispatch.parameters.as_ptr().cast_mut().cast()];
        arguments.extend(addresses.iter().map(|address| ptr::from_ref(address) as *mut c_void));
        // A count past the driver's limit stays past it, and is refused.
        let blocks = u32::try_from(dispatch.blocks).unwrap_or(u32::MAX);
        let (function, threads, list) =
            (self.function, dispatch.block_size, arguments.as_mut_ptr());
        // SAFETY: the caller vouches for the arguments, which the driver copies and never writes.
        unsafe {
            sys::cuLaunchKernel(function, blocks, 1, 1, threads, 1, 1, 0, stream, list, null_mut())
        }
    }
}

impl Module for Kernel {
    fn max_block_size(&self) -> u32 {
        self.max_block_size
    }

    fn binary(&self) -> Option<Vec<u8>> {
        Some(self.image.to_bytes())
    }

    fn resources(&self) -> Resources {
        self.image.resources
    }

    unsafe fn run(&self, dispatch: &Dispatch<'_>) -> Result<(), Failure> {
        // SAFETY: the caller's promise.
        self.context.enter()?.run(LAUNCH, |stream| unsafe { self.launch(dispatch, stream) })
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
            unsafe { sys::cuModuleUnload(self.module) };
        }
    }
}
