use crate::context::{Context, lock};
use crate::handle::Handle;
use crate::memory::Allocation;
use crate::program::Program;
use crate::query;
use crate::queue::{Command, Queue};
use crate::status::{CallError, check};
use isokern_runtime::{Dispatch, Failure, Module};
use ocl::ffi::{self, cl_mem};
use std::ffi::CString;
use std::ptr::null;
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub(crate) struct Kernel {
    /// The lock guards its arguments, from setting them to enqueueing it.
    kernel: Mutex<Handle>,
    program: Program,
    context: Arc<Context>,
    max_block_size: u32,
}

impl Kernel {
    pub fn new(context: &Arc<Context>, program: Program, entry: &str) -> Result<Self, Failure> {
        let (device, entry) = (context.device, CString::new(entry)?);
        // SAFETY: the program is built, and the name ends in NUL.
        let kernel = unsafe {
            Handle::create("clCreateKernel", ffi::clReleaseKernel, |status| {
                ffi::clCreateKernel(program.raw(), entry.as_ptr(), status)
            })?
        };

        const CALL: &str = "clGetKernelWorkGroupInfo";
        let (raw, id) = (kernel.raw(), device.id);
        let property = |name| {
            // SAFETY: the kernel was built for this device, and the buffer has the stated size.
            move |size, buffer, needed| unsafe {
                ffi::clGetKernelWorkGroupInfo(raw, id, name, size, buffer, needed)
            }
        };
        // PoCL accepts such a kernel, and ends the process when it is launched.
        let shared: u64 = query::number(CALL, property(ffi::CL_KERNEL_LOCAL_MEM_SIZE))?;
        let limit = device.info.max_shared_memory;
        if shared > limit as u64 {
            return Err(Failure::compile(format!(
                "the kernel uses {shared} bytes of shared memory, and the device has {limit}"
            )));
        }
        let threads: usize = query::number(CALL, property(ffi::CL_KERNEL_WORK_GROUP_SIZE))?;
        let max_block_size = u32::try_from(threads.min(device.max_block_size)).unwrap_or(u32::MAX);
        Ok(Self {
            kernel: Mutex::new(kernel),
            program,
            context: Arc::clone(context),
            max_block_size,
        })
    }

    /// # Safety
    /// As for [`Module::run`], until the command is over. The queue is of the kernel's context.
    pub unsafe fn start(
        &self,
        queue: &Queue,
        dispatch: &Dispatch<'_>,
    ) -> Result<Command, CallError> {
        let guard = lock(&self.kernel);
        let kernel = guard.raw();
        let parameters = dispatch.parameters;
        // SAFETY: the call copies the stated number of bytes.
        check("clSetKernelArg", unsafe {
            ffi::clSetKernelArg(kernel, 0, parameters.len(), parameters.as_ptr().cast())
        })?;
        for (index, &memory) in (1..).zip(dispatch.buffers) {
            let buffer = Allocation::argument(memory);
            // SAFETY: the value is a buffer of this context, or null.
            check("clSetKernelArg", unsafe {
                ffi::clSetKernelArg(kernel, index, size_of::<cl_mem>(), (&raw const buffer).cast())
            })?;
        }

        let local = dispatch.block_size as usize;
        let global = dispatch.blocks as usize * local;
        // SAFETY: the caller vouches for the arguments.
        queue.start("clEnqueueNDRangeKernel", |queue, event| unsafe {
            ffi::clEnqueueNDRangeKernel(queue, kernel, 1, null(), &global, &local, 0, null(), event)
        })
    }
}

impl Module for Kernel {
    fn max_block_size(&self) -> u32 {
        self.max_block_size
    }

    fn binary(&self) -> Option<Vec<u8>> {
        self.program.binary(self.context.device)
    }

    unsafe fn run(&self, dispatch: &Dispatch<'_>) -> Result<(), Failure> {
        let queue = &self.context.launches().plain;
        // SAFETY: the dispatch matches the kernel, and nothing else uses what it writes.
        queue.complete(unsafe { self.start(queue, dispatch)? })?;
        Ok(())
    }

    unsafe fn run_timed(&self, dispatch: &Dispatch<'_>) -> Result<Option<Duration>, Failure> {
        let queues = self.context.launches();
        // Streams may have left launches there.
        queues.plain.finish("clFinish")?;
        // SAFETY: the dispatch matches the kernel, and nothing else uses what it writes.
        let completed = queues.timed.complete(unsafe { self.start(&queues.timed, dispatch)? })?;
        Ok(Some(completed.duration()?))
    }
}
