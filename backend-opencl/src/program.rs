use crate::context::Context;
use crate::discovery::Found;
use crate::handle::Handle;
use crate::query;
use crate::status::check;
use isokern_runtime::{Failure, Source};
use ocl::ffi::{self, cl_program};
use std::ffi::{CStr, CString};
use std::ptr::{null, null_mut};

/// OpenCL C contracts by default, and has no option to stop it.
const NO_CONTRACTION: &str = "#pragma OPENCL FP_CONTRACT OFF\n#line 1\n";
/// The standard pragma fuses only within a statement. Compilers ignore pragmas they do not know.
const CONTRACTION: &str = "#pragma clang fp contract(fast)\n#line 1\n";

/// A program that is built for its context's device.
pub(crate) struct Program(Handle);

impl Program {
    pub fn from_source(context: &Context, source: Source<'_>) -> Result<Self, Failure> {
        let text = CString::new([prologue(source.fast_math), source.text].concat())?;
        // SAFETY: there is one string, and it ends in NUL.
        let program = unsafe {
            Handle::create("clCreateProgramWithSource", ffi::clReleaseProgram, |status| {
                ffi::clCreateProgramWithSource(context.raw(), 1, &text.as_ptr(), null(), status)
            })?
        };
        Self::build(program, context.device, source.fast_math)
    }

    pub fn from_binary(context: &Context, binary: &[u8], fast_math: bool) -> Result<Self, Failure> {
        let (raw, id) = (context.raw(), &context.device.id);
        // SAFETY: there is one device, and one binary of the stated length.
        let program = unsafe {
            Handle::create("clCreateProgramWithBinary", ffi::clReleaseProgram, |status| {
                let (length, bytes) = (binary.len(), binary.as_ptr());
                ffi::clCreateProgramWithBinary(raw, 1, id, &length, &bytes, null_mut(), status)
            })?
        };
        Self::build(program, context.device, fast_math)
    }

    fn build(program: Handle, device: &Found, fast_math: bool) -> Result<Self, Failure> {
        let (raw, options) = (program.raw(), options(device, fast_math).as_ptr());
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
        Ok(Self(program))
    }

    pub fn raw(&self) -> cl_program {
        self.0.raw()
    }

    /// A host program's context may have other devices, each with a place in the program's lists.
    pub fn binary(&self, device: &Found) -> Option<Vec<u8>> {
        let list = |name| {
            // SAFETY: the program is alive, and the buffer has the stated size.
            query::array::<usize>("clGetProgramInfo", |size, buffer, needed| unsafe {
                ffi::clGetProgramInfo(self.raw(), name, size, buffer, needed)
            })
        };
        let own =
            list(ffi::CL_PROGRAM_DEVICES).ok()?.iter().position(|&id| id == device.id.addr())?;
        let lengths = list(ffi::CL_PROGRAM_BINARY_SIZES).ok()?;
        let mut binaries: Vec<_> = lengths.iter().map(|&length| vec![0_u8; length]).collect();
        let mut buffers: Vec<_> = binaries.iter_mut().map(Vec::as_mut_ptr).collect();
        let (size, list) = (size_of_val(&*buffers), buffers.as_mut_ptr().cast());
        // SAFETY: each device's buffer has the length just reported.
        let status = unsafe {
            ffi::clGetProgramInfo(self.raw(), ffi::CL_PROGRAM_BINARIES, size, list, null_mut())
        };
        binaries.into_iter().nth(own).filter(|it| status == ffi::CL_SUCCESS && !it.is_empty())
    }
}

/// All that decides what a source compiles to, other than the source.
pub(crate) fn fingerprint(device: &Found, fast_math: bool) -> String {
    let (platform, info) = (&device.platform_version, &device.info);
    let (options, prologue) = (options(device, fast_math), prologue(fast_math));
    format!("{platform}, {}, {}, {options:?}, {prologue:?}", info.architecture, info.name)
}

fn prologue(fast_math: bool) -> &'static str {
    if fast_math { CONTRACTION } else { NO_CONTRACTION }
}

fn options(device: &Found, fast_math: bool) -> &'static CStr {
    // `-w`, because PoCL counts warnings on the host program's standard error.
    if fast_math {
        // Not `-cl-fast-relaxed-math`: it reassociates, as CUDA's and HIP's fast modes do not, and
        // that makes nonsense of the argument reductions in `math`.
        c"-cl-std=CL1.2 -w -cl-mad-enable -cl-denorms-are-zero"
    } else if device.rounds_divide_and_sqrt {
        c"-cl-std=CL1.2 -w -cl-fp32-correctly-rounded-divide-sqrt"
    } else {
        // The option is an error where it is not advertised.
        c"-cl-std=CL1.2 -w"
    }
}
