use crate::context::Context;
use crate::discovery::Found;
use crate::handle::Handle;
use crate::memory::Allocation;
use crate::query;
use crate::status::check;
use isokern_runtime::{Dispatch, Failure, Module, Source};
use ocl::ffi::{self, cl_mem};
use std::ffi::{CStr, CString};
use std::ptr::{null, null_mut};
use std::sync::Arc;

/// OpenCL C contracts by default, and has no option to stop it.
const NO_CONTRACTION: &str = "#pragma OPENCL FP_CONTRACT OFF\n#line 1\n";
/// The standard pragma fuses only within a statement. Compilers ignore pragmas they do not know.
const CONTRACTION: &str = "#pragma clang fp contract(fast)\n#line 1\n";

pub(crate) struct Kernel {
    kernel: Handle,
    _program: Handle,
    context: Arc<Context>,
    max_block_size: u32,
}

impl Kernel {
    pub fn build(
        device: &Found,
        context: &Arc<Context>,
        source: Source<'_>,
    ) -> Result<Self, Failure> {
        let program = compile(device, context, source)?;
        let entry = c_string(source.entry)?;
        // SAFETY: the program is built, and the name ends in NUL.
        let kernel = unsafe {
            Handle::create("clCreateKernel", ffi::clReleaseKernel, |status| {
                ffi::clCreateKernel(program.raw(), entry.as_ptr(), status)
            })?
        };

        const CALL: &str = "clGetKernelWorkGroupInfo";
        let (raw, id) = (kernel.raw(), device.id);
        // SAFETY: the kernel was built for this device, and the buffer has the stated size.
        let property = |name| {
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
        Ok(Self { kernel, _program: program, context: Arc::clone(context), max_block_size })
    }
}

fn options(device: &Found, source: Source<'_>) -> &'static CStr {
    // `-w`, because PoCL counts warnings on the host program's standard error.
    if source.fast_math {
        c"-cl-std=CL1.2 -w -cl-fast-relaxed-math"
    } else if device.rounds_divide_and_sqrt {
        c"-cl-std=CL1.2 -w -cl-fp32-correctly-rounded-divide-sqrt"
    } else {
        // The option is an error where it is not advertised.
        c"-cl-std=CL1.2 -w"
    }
}

fn compile(device: &Found, context: &Context, source: Source<'_>) -> Result<Handle, Failure> {
    let prologue = if source.fast_math { CONTRACTION } else { NO_CONTRACTION };
    let text = c_string(&[prologue, source.text].concat())?;
    // SAFETY: there is one string, and it ends in NUL.
    let program = unsafe {
        Handle::create("clCreateProgramWithSource", ffi::clReleaseProgram, |status| {
            ffi::clCreateProgramWithSource(context.raw(), 1, &text.as_ptr(), null(), status)
        })?
    };
    let (raw, options) = (program.raw(), options(device, source).as_ptr());
    // SAFETY: the program's context has this device. Without a callback, the call blocks.
    let status = unsafe { ffi::clBuildProgram(raw, 1, &device.id, options, None, null_mut()) };
    if status == ffi::CL_BUILD_PROGRAM_FAILURE {
        // SAFETY: as above, and the buffer has the stated size.
        let log = query::text("clGetProgramBuildInfo", |size, buffer, needed| unsafe {
            let name = ffi::CL_PROGRAM_BUILD_LOG;
            ffi::clGetProgramBuildInfo(raw, device.id, name, size, buffer, needed)
        })?;
        return Err(Failure::compile(log));
    }
    check("clBuildProgram", status)?;
    Ok(program)
}

fn c_string(text: &str) -> Result<CString, Failure> {
    CString::new(text).map_err(|error| Failure::compile(error.to_string()))
}

impl Module for Kernel {
    fn max_block_size(&self) -> u32 {
        self.max_block_size
    }

    unsafe fn run(&self, dispatch: &Dispatch<'_>) -> Result<(), Failure> {
        let kernel = self.kernel.raw();
        // A kernel's arguments are shared state, so they are set while the queue is held.
        let queue = self.context.queue();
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
        // SAFETY: the caller vouches for the arguments, and `run` waits for the kernel.
        Ok(queue.run("clEnqueueNDRangeKernel", |queue, event| unsafe {
            ffi::clEnqueueNDRangeKernel(queue, kernel, 1, null(), &global, &local, 0, null(), event)
        })?)
    }
}
