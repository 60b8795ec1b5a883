//! What all calls share: finding the code behind a handle, and keeping the message of an error.

use isokern_embed::__private::*;
use isokern_pipelines::Pipeline;
use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::slice;

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

static PIPELINES: Handle<Library> = Handle::new(Library {
    exports: &[],
    kernels: || Pipeline::all().iter().flat_map(Pipeline::kernels).collect(),
});

/// The revision of the library, which may be later than `ISOKERN_ABI_VERSION`.
#[unsafe(no_mangle)]
pub extern "C" fn isokern_abi_version() -> u32 {
    ISOKERN_ABI_VERSION
}

/// The message of this thread's last failed call. It lasts until the next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn isokern_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"the thread is ending".as_ptr())
}

fn keep(message: &str) {
    let message = CString::new(message.replace('\0', "\\0")).unwrap_or_default();
    // A thread that is ending has nowhere to keep it.
    let _ = LAST_ERROR.try_with(|last| last.replace(message));
}

unsafe extern "C" fn report(text: *const u8, len: usize) {
    // SAFETY: every copy of isokern passes the bytes of a string.
    keep(&String::from_utf8_lossy(unsafe { slice::from_raw_parts(text, len) }));
}

/// Does work that only libisokern can do.
pub(crate) fn locally(work: impl FnOnce() -> Result<(), Refusal>) -> isokern_status {
    guard(work, keep)
}

/// A handle that a kernel crate's copy of isokern may have made.
pub(crate) trait Forwarded: Sized {
    /// # Safety
    /// The handle and the request's pointers are as the header asks.
    unsafe fn ask(self, request: Request) -> isokern_status;
}

unsafe fn forward<O>(handle: *const O, kind: Kind, name: &str, request: Request) -> isokern_status {
    // SAFETY: C passes live handles, and pointers that are null or as isokern.h describes.
    unsafe { Header::forward(handle, kind, name, request, report) }
        .unwrap_or_else(|refusal| locally(|| Err(refusal)))
}

impl Forwarded for *const isokern_library {
    unsafe fn ask(self, request: Request) -> isokern_status {
        let library = if self.is_null() { PIPELINES.as_opaque() } else { self };
        // SAFETY: C passes live handles, and pointers that are null or as isokern.h describes.
        unsafe { forward(library, Kind::Library, "library", request) }
    }
}

macro_rules! forwarded {
    ($($Opaque:ident $kind:ident $name:literal,)*) => {$(
        impl Forwarded for *mut $Opaque {
            unsafe fn ask(self, request: Request) -> isokern_status {
                // SAFETY: C passes live handles, and pointers that are null or as isokern.h
                // describes.
                unsafe { forward(self, Kind::$kind, $name, request) }
            }
        }
    )*};
}

forwarded! {
    isokern_device Device "device",
    isokern_buffer Buffer "buffer",
    isokern_queue Queue "queue",
}

/// # Safety
/// The handle is null, or is live and never used again.
pub(crate) unsafe fn destroy<O>(handle: *mut O, request: Request)
where
    *mut O: Forwarded,
{
    if !handle.is_null() {
        // SAFETY: C passes live handles, and pointers that are null or as isokern.h describes.
        unsafe { handle.ask(request) };
    }
}
