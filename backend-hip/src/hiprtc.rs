use crate::library::functions;
use crate::runtime::Handle;
use isokern_runtime::Failure;
use std::ffi::{CStr, CString, c_char, c_int};
use std::ptr;

/// `hiprtcResult`.
type Status = c_int;
type Strings = *const *const c_char;

const SUCCESS: Status = 0;
const COMPILATION_FAILED: Status = 6;

functions! {
    struct Hiprtc in "libhiprtc" [7, 6] {
        fn hiprtcVersion(major: *mut c_int, minor: *mut c_int) -> Status;
        fn hiprtcGetErrorString(status: Status) -> *const c_char;
        fn hiprtcCreateProgram(
            program: *mut Handle,
            text: *const c_char,
            name: *const c_char,
            header_count: c_int,
            headers: Strings,
            header_names: Strings
        ) -> Status;
        fn hiprtcDestroyProgram(program: *mut Handle) -> Status;
        fn hiprtcCompileProgram(program: Handle, count: c_int, options: Strings) -> Status;
        fn hiprtcGetProgramLogSize(program: Handle, size: *mut usize) -> Status;
        fn hiprtcGetProgramLog(program: Handle, log: *mut c_char) -> Status;
        fn hiprtcGetCodeSize(program: Handle, size: *mut usize) -> Status;
        fn hiprtcGetCode(program: Handle, code: *mut c_char) -> Status;
    }
}

impl Hiprtc {
    pub fn version(&self) -> Result<(c_int, c_int), Failure> {
        let (mut major, mut minor) = (0, 0);
        // SAFETY: the pointers are to locals.
        self.check("hiprtcVersion", unsafe { (self.hiprtcVersion)(&mut major, &mut minor) })?;
        Ok((major, minor))
    }

    fn check(&self, call: &'static str, status: Status) -> Result<(), Failure> {
        if status == SUCCESS {
            return Ok(());
        }
        // SAFETY: hiprtc returns a static string for every status.
        let name = unsafe { CStr::from_ptr((self.hiprtcGetErrorString)(status)) };
        Err(Failure::vendor(call, name.to_string_lossy()))
    }
}

pub(crate) fn c_string(text: &str) -> Result<CString, Failure> {
    CString::new(text).map_err(|error| Failure::compile(error.to_string()))
}

/// A translation unit that hiprtc has compiled.
pub(crate) struct Program {
    hiprtc: &'static Hiprtc,
    raw: Handle,
}

impl Program {
    pub fn compile(
        hiprtc: &'static Hiprtc,
        text: &str,
        options: &[String],
    ) -> Result<Self, Failure> {
        let text = c_string(text)?;
        let options =
            options.iter().map(|option| c_string(option)).collect::<Result<Vec<_>, _>>()?;
        let options: Vec<_> = options.iter().map(|option| option.as_ptr()).collect();

        let (mut raw, name, none) = (ptr::null_mut(), c"kernel.hip".as_ptr(), ptr::null());
        // SAFETY: the strings end in NUL, and there are no headers.
        hiprtc.check("hiprtcCreateProgram", unsafe {
            (hiprtc.hiprtcCreateProgram)(&mut raw, text.as_ptr(), name, 0, none, none)
        })?;
        let program = Self { hiprtc, raw };
        // SAFETY: the list has the stated length, and its strings outlive the call.
        match unsafe { (hiprtc.hiprtcCompileProgram)(raw, options.len() as i32, options.as_ptr()) }
        {
            COMPILATION_FAILED => Err(Failure::compile(program.log()?)),
            status => hiprtc.check("hiprtcCompileProgram", status).map(|()| program),
        }
    }

    pub fn log(&self) -> Result<String, Failure> {
        let (size, get) = (self.hiprtc.hiprtcGetProgramLogSize, self.hiprtc.hiprtcGetProgramLog);
        let bytes = self.output("hiprtcGetProgramLog", size, get)?;
        Ok(String::from_utf8_lossy(&bytes).replace('\0', ""))
    }

    pub fn code_object(&self) -> Result<Vec<u8>, Failure> {
        self.output("hiprtcGetCode", self.hiprtc.hiprtcGetCodeSize, self.hiprtc.hiprtcGetCode)
    }

    fn output(
        &self,
        call: &'static str,
        get_size: unsafe extern "C" fn(Handle, *mut usize) -> Status,
        get: unsafe extern "C" fn(Handle, *mut c_char) -> Status,
    ) -> Result<Vec<u8>, Failure> {
        let mut size = 0;
        // SAFETY: the program is alive, and the pointer is to a local.
        self.hiprtc.check(call, unsafe { get_size(self.raw, &mut size) })?;
        // The reported size of a log need not count its terminator.
        let mut bytes = vec![0_u8; size + 1];
        // SAFETY: the buffer has more than the size just reported.
        self.hiprtc.check(call, unsafe { get(self.raw, bytes.as_mut_ptr().cast()) })?;
        bytes.truncate(size);
        Ok(bytes)
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // SAFETY: this value owns the program.
        unsafe { (self.hiprtc.hiprtcDestroyProgram)(&mut self.raw) };
    }
}
