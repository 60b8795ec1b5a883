use super::function;
use crate::Failure;
use libloading::Library;
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ptr::{null, null_mut};

type Status = c_int;
type Program = *mut c_void;
type Strings = *const *const c_char;

const SUCCESS: Status = 0;
const INVALID_OPTION: Status = 5;
const COMPILATION_FAILED: Status = 6;
const BUILTINS_MISSING: Status = 7;

/// NVRTC or hiprtc, whose functions differ only in their prefix.
#[derive(Clone, Copy)]
pub struct Rtc {
    /// The loaded library.
    pub library: &'static Library,
    /// `nvrtc` or `hiprtc`.
    pub prefix: &'static str,
    /// How to get a working one.
    pub remedy: &'static str,
}

/// Calls a function by the rest of its name, with the types that its header gives the arguments.
macro_rules! call {
    ($rtc:expr, $name:expr, $($argument:expr => $Type:ty),*) => {
        $rtc.function::<unsafe extern "C" fn($($Type),*) -> Status>($name)?($($argument),*)
    };
}

impl Rtc {
    /// The major and the minor version.
    pub fn version(&self) -> Result<(i32, i32), Failure> {
        let (mut major, mut minor) = (0, 0);
        // SAFETY: the pointers are to locals.
        self.check(unsafe {
            call!(self, "Version", &mut major => *mut i32, &mut minor => *mut i32)
        })?;
        Ok((major, minor))
    }

    /// The architectures that NVRTC knows, as the 90 of `sm_90`.
    pub fn architectures(&self) -> Result<Vec<i32>, Failure> {
        let mut count = 0;
        // SAFETY: the pointer is to a local.
        self.check(unsafe { call!(self, "GetNumSupportedArchs", &mut count => *mut i32) })?;
        let mut all = vec![0; count as usize];
        // SAFETY: the buffer has the length just reported.
        self.check(unsafe { call!(self, "GetSupportedArchs", all.as_mut_ptr() => *mut i32) })?;
        Ok(all)
    }

    /// Compiles a translation unit that includes no header.
    pub fn compile(
        self,
        file: &CStr,
        text: &str,
        options: &[String],
    ) -> Result<RtcProgram, Failure> {
        let text = CString::new(text)?;
        let options =
            options.iter().map(|it| CString::new(it.as_str())).collect::<Result<Vec<_>, _>>()?;
        let (list, mut raw) = (Vec::from_iter(options.iter().map(|it| it.as_ptr())), null_mut());
        // SAFETY: the strings end in NUL, and there are no headers.
        self.check(unsafe {
            call!(self, "CreateProgram", &mut raw => *mut Program, text.as_ptr() => *const c_char,
                file.as_ptr() => *const c_char, 0 => c_int, null() => Strings, null() => Strings)
        })?;
        let program = RtcProgram { rtc: self, raw };
        // SAFETY: the list has the stated length, and its strings outlive the call.
        match unsafe {
            call!(self, "CompileProgram", raw => Program, list.len() as c_int => c_int,
                list.as_ptr() => Strings)
        } {
            INVALID_OPTION | COMPILATION_FAILED => Err(Failure::compile(program.log()?)),
            BUILTINS_MISSING => {
                let reason = format!("lib{0} cannot load its lib{0}-builtins", self.prefix);
                Err(Failure::unavailable(reason, self.remedy))
            }
            status => self.check(status).map(|()| program),
        }
    }

    /// # Safety
    /// `F` is the type of the function.
    unsafe fn function<F: Copy>(&self, name: &str) -> Result<F, Failure> {
        // SAFETY: that is its type.
        let found = unsafe { function(self.library, &[self.prefix, name].concat()) };
        found.map_err(|error| Failure::unavailable(error.to_string(), self.remedy))
    }

    fn check(&self, status: Status) -> Result<(), Failure> {
        if status == SUCCESS {
            return Ok(());
        }
        type Describe = unsafe extern "C" fn(Status) -> *const c_char;
        // SAFETY: that is its type, and it returns a static string for every status.
        let name = unsafe { CStr::from_ptr(self.function::<Describe>("GetErrorString")?(status)) };
        Err(Failure::vendor(self.prefix, name.to_string_lossy()))
    }
}

/// A translation unit that has been compiled.
pub struct RtcProgram {
    rtc: Rtc,
    raw: Program,
}

impl RtcProgram {
    /// Warnings, errors and statistics.
    pub fn log(&self) -> Result<String, Failure> {
        self.text("ProgramLog")
    }

    /// An [output](Self::bytes) that is text.
    pub fn text(&self, name: &str) -> Result<String, Failure> {
        Ok(String::from_utf8_lossy(&self.bytes(name)?).replace('\0', ""))
    }

    /// One of its outputs, such as the `CUBIN` of `nvrtcGetCUBIN`.
    pub fn bytes(&self, name: &str) -> Result<Vec<u8>, Failure> {
        let (Self { rtc, raw }, mut size) = (self, 0);
        let (get, get_size) = (&format!("Get{name}"), &format!("Get{name}Size"));
        // SAFETY: the program is alive, and the pointer is to a local.
        rtc.check(unsafe { call!(rtc, get_size, *raw => Program, &mut size => *mut usize) })?;
        // The size that hiprtc reports for a log does not count its terminator.
        let mut bytes = vec![0; size + 1];
        if size > 0 {
            // SAFETY: the buffer has more than the size just reported.
            rtc.check(unsafe { call!(rtc, get, *raw => Program, bytes.as_mut_ptr() => *mut u8) })?;
        }
        bytes.truncate(size);
        Ok(bytes)
    }
}

impl Drop for RtcProgram {
    fn drop(&mut self) {
        type Destroy = unsafe extern "C" fn(*mut Program) -> Status;
        // SAFETY: that is its type, and this value owns the program.
        drop(unsafe { self.rtc.function::<Destroy>("DestroyProgram").map(|it| it(&mut self.raw)) });
    }
}
