//! MPFR, loaded at run time so that the workspace builds without it.

use std::ffi::{c_int, c_long, c_void};
use std::sync::LazyLock;

use libloading::Library;

const LIBRARY: &str = if cfg!(target_os = "macos") { "libmpfr.6.dylib" } else { "libmpfr.so.6" };

/// `MPFR_RNDN`.
pub(crate) const TO_NEAREST: c_int = 0;

/// `__mpfr_struct` of `mpfr.h`.
#[repr(C)]
pub(crate) struct Raw {
    pub precision: c_long,
    pub sign: c_int,
    pub exponent: c_long,
    pub limbs: *mut c_void,
}

pub(crate) type Unary = unsafe extern "C" fn(*mut Raw, *const Raw, c_int) -> c_int;
pub(crate) type Binary = unsafe extern "C" fn(*mut Raw, *const Raw, *const Raw, c_int) -> c_int;

/// MPFR could not be loaded.
#[derive(Debug, thiserror::Error)]
#[error("MPFR 4 could not be loaded (on Debian, install libmpfr6): {0}")]
pub struct MissingMpfr(&'static libloading::Error);

/// The loaded library.
pub struct Mpfr {
    pub(crate) init: unsafe extern "C" fn(*mut Raw, c_long),
    pub(crate) clear: unsafe extern "C" fn(*mut Raw),
    pub(crate) set_f64: unsafe extern "C" fn(*mut Raw, f64, c_int) -> c_int,
    pub(crate) get_f64: unsafe extern "C" fn(*const Raw, c_int) -> f64,
    pub(crate) get_f32: unsafe extern "C" fn(*const Raw, c_int) -> f32,
    pub(crate) scale: unsafe extern "C" fn(*mut Raw, *const Raw, c_long, c_int) -> c_int,
    pub(crate) add: Binary,
    pub(crate) sub: Binary,
    pub(crate) mul: Binary,
    pub(crate) div: Binary,
    lgamma: unsafe extern "C" fn(*mut Raw, *mut c_int, *const Raw, c_int) -> c_int,
    library: Library,
}

impl Mpfr {
    /// Loads the library, once.
    pub fn load() -> Result<&'static Mpfr, MissingMpfr> {
        static LOADED: LazyLock<Result<Mpfr, libloading::Error>> = LazyLock::new(Mpfr::open);
        LOADED.as_ref().map_err(MissingMpfr)
    }

    fn open() -> Result<Mpfr, libloading::Error> {
        // SAFETY: MPFR has no initialisers with preconditions, each field has the signature that
        // `mpfr.h` gives its symbol, and the library lives as long as the pointers do.
        unsafe {
            let library = Library::new(LIBRARY)?;
            Ok(Mpfr {
                init: *library.get(b"mpfr_init2")?,
                clear: *library.get(b"mpfr_clear")?,
                set_f64: *library.get(b"mpfr_set_d")?,
                get_f64: *library.get(b"mpfr_get_d")?,
                get_f32: *library.get(b"mpfr_get_flt")?,
                scale: *library.get(b"mpfr_mul_2si")?,
                add: *library.get(b"mpfr_add")?,
                sub: *library.get(b"mpfr_sub")?,
                mul: *library.get(b"mpfr_mul")?,
                div: *library.get(b"mpfr_div")?,
                lgamma: *library.get(b"mpfr_lgamma")?,
                library,
            })
        }
    }

    /// `mpfr_NAME`, which must be a function of one number and a rounding mode.
    pub(crate) fn unary(&self, name: &str) -> Unary {
        if name == "lgamma" {
            return lgamma_without_sign;
        }
        // SAFETY: the names are literals of this crate, all of functions with this signature.
        unsafe {
            *self.library.get(format!("mpfr_{name}").as_bytes()).expect("MPFR 4 has this function")
        }
    }

    /// `mpfr_NAME`, which must be a function of two numbers and a rounding mode.
    pub(crate) fn binary(&self, name: &str) -> Binary {
        // SAFETY: the names are literals of this crate, all of functions with this signature.
        unsafe {
            *self.library.get(format!("mpfr_{name}").as_bytes()).expect("MPFR 4 has this function")
        }
    }
}

unsafe extern "C" fn lgamma_without_sign(
    result: *mut Raw,
    x: *const Raw,
    rounding: c_int,
) -> c_int {
    let mpfr = Mpfr::load().expect("this function came from the loaded library");
    // SAFETY: both numbers are initialised, as for any function of this type.
    unsafe { (mpfr.lgamma)(result, &mut 0, x, rounding) }
}
