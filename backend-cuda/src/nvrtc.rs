use crate::discovery::OLDEST_VERSION;
use cudarc::nvrtc::sys::{self, nvrtcProgram, nvrtcResult};
use isokern_runtime::Failure;
use std::ffi::{CStr, CString, c_char};
use std::ptr;
use std::sync::OnceLock;

const REMEDY: &str = "install the CUDA toolkit or the Python package nvidia-cuda-nvrtc, \
                      and put its lib folder on LD_LIBRARY_PATH";

/// Loads NVRTC once, and tells its version.
pub(crate) fn version() -> Result<(i32, i32), Failure> {
    static VERSION: OnceLock<Result<(i32, i32), Failure>> = OnceLock::new();
    VERSION.get_or_init(load).clone()
}

fn load() -> Result<(i32, i32), Failure> {
    // SAFETY: loading NVRTC has no preconditions.
    if !unsafe { sys::is_culib_present() } {
        return Err(Failure::unavailable("NVRTC (libnvrtc) was not found", REMEDY));
    }
    let (mut major, mut minor) = (0, 0);
    // SAFETY: the library is present, and the pointers are to locals.
    check("nvrtcVersion", unsafe { sys::nvrtcVersion(&mut major, &mut minor) })?;
    if (major, minor) < OLDEST_VERSION {
        return Err(Failure::unavailable(format!("NVRTC {major}.{minor} is too old"), REMEDY));
    }
    Ok((major, minor))
}

/// The architectures that NVRTC knows, as the 90 of `sm_90`.
pub(crate) fn capabilities() -> Result<Vec<i32>, Failure> {
    version()?;
    let mut count = 0;
    // SAFETY: the pointer is to a local.
    check("nvrtcGetNumSupportedArchs", unsafe { sys::nvrtcGetNumSupportedArchs(&mut count) })?;
    let mut all = vec![0; count as usize];
    // SAFETY: the buffer has the length just reported.
    check("nvrtcGetSupportedArchs", unsafe { sys::nvrtcGetSupportedArchs(all.as_mut_ptr()) })?;
    Ok(all)
}

fn check(call: &'static str, status: nvrtcResult) -> Result<(), Failure> {
    if status == nvrtcResult::NVRTC_SUCCESS {
        return Ok(());
    }
    // SAFETY: NVRTC returns a static string for every status.
    let name = unsafe { CStr::from_ptr(sys::nvrtcGetErrorString(status)) };
    Err(Failure::vendor(call, name.to_string_lossy()))
}

pub(crate) fn c_string(text: &str) -> Result<CString, Failure> {
    CString::new(text).map_err(|error| Failure::compile(error.to_string()))
}

/// A translation unit that NVRTC has compiled.
pub(crate) struct Program(nvrtcProgram);

impl Program {
    pub fn compile(text: &str, options: &[String]) -> Result<Self, Failure> {
        version()?;
        let text = c_string(text)?;
        let options =
            options.iter().map(|option| c_string(option)).collect::<Result<Vec<_>, _>>()?;
        let options: Vec<_> = options.iter().map(|option| option.as_ptr()).collect();

        let (mut raw, name, none) = (ptr::null_mut(), c"kernel.cu".as_ptr(), ptr::null());
        // SAFETY: the strings end in NUL, and there are no headers.
        check("nvrtcCreateProgram", unsafe {
            sys::nvrtcCreateProgram(&mut raw, text.as_ptr(), name, 0, none, none)
        })?;
        let program = Self(raw);
        // SAFETY: the list has the stated length, and its strings outlive the call.
        match unsafe { sys::nvrtcCompileProgram(raw, options.len() as i32, options.as_ptr()) } {
            nvrtcResult::NVRTC_ERROR_COMPILATION | nvrtcResult::NVRTC_ERROR_INVALID_OPTION => {
                Err(Failure::compile(program.log()?))
            }
            nvrtcResult::NVRTC_ERROR_BUILTIN_OPERATION_FAILURE => {
                Err(Failure::unavailable("NVRTC cannot load its libnvrtc-builtins", REMEDY))
            }
            status => check("nvrtcCompileProgram", status).map(|()| program),
        }
    }

    pub fn log(&self) -> Result<String, Failure> {
        self.output("nvrtcGetProgramLog", sys::nvrtcGetProgramLogSize, sys::nvrtcGetProgramLog)
            .map(into_text)
    }

    pub fn ptx(&self) -> Result<String, Failure> {
        self.output("nvrtcGetPTX", sys::nvrtcGetPTXSize, sys::nvrtcGetPTX).map(into_text)
    }

    /// Empty for a virtual architecture.
    pub fn cubin(&self) -> Result<Vec<u8>, Failure> {
        self.output("nvrtcGetCUBIN", sys::nvrtcGetCUBINSize, sys::nvrtcGetCUBIN)
    }

    fn output(
        &self,
        call: &'static str,
        get_size: unsafe fn(nvrtcProgram, *mut usize) -> nvrtcResult,
        get: unsafe fn(nvrtcProgram, *mut c_char) -> nvrtcResult,
    ) -> Result<Vec<u8>, Failure> {
        let mut size = 0;
        // SAFETY: the program is alive, and the pointer is to a local.
        check(call, unsafe { get_size(self.0, &mut size) })?;
        let mut bytes = vec![0_u8; size];
        if size > 0 {
            // SAFETY: the buffer has the size just reported.
            check(call, unsafe { get(self.0, bytes.as_mut_ptr().cast()) })?;
        }
        Ok(bytes)
    }
}

fn into_text(bytes: Vec<u8>) -> String {
    String::from_utf8_lossy(&bytes).replace('\0', "")
}

impl Drop for Program {
    fn drop(&mut self) {
        // SAFETY: this value owns the program.
        unsafe { sys::nvrtcDestroyProgram(&mut self.0) };
    }
}
