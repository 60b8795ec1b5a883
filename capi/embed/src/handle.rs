use crate::abi::isokern_status;
use crate::pointer;
use crate::refusal::Refusal;
use crate::request::{Envelope, Report, Request};
use crate::serve::serve;
use std::ptr;

const MAGIC: u32 = u32::from_le_bytes(*b"isok");

/// One copy of isokern in a process, known by its address.
#[repr(C)]
struct Runtime {
    serve: unsafe extern "C" fn(*mut Header, &Envelope, Report) -> isokern_status,
}

static THIS_RUNTIME: Runtime = Runtime { serve };

/// How every handle starts, and all that another copy of isokern reads of it. It never changes.
#[repr(C)]
pub struct Header {
    magic: u32,
    kind: u32,
    runtime: &'static Runtime,
}

#[derive(Clone, Copy)]
pub enum Kind {
    Library = 1,
    Device = 2,
    Buffer = 3,
    Queue = 4,
    Arrays = 5,
}

/// What C holds by a handle, on any thread.
///
/// # Safety
/// No other type has the same kind.
pub unsafe trait Object: Send + Sync + Sized + 'static {
    const KIND: Kind;
    /// What C knows it as.
    type Opaque;
}

#[repr(C)]
pub struct Handle<T> {
    header: Header,
    object: T,
}

impl Header {
    /// # Safety
    /// Unless it is null or misaligned, the pointer is to a live handle.
    unsafe fn of<'a, O>(handle: *const O, kind: Kind, name: &str) -> Result<&'a Self, Refusal> {
        let start = pointer::checked(handle.cast::<Self>(), name)?;
        // SAFETY: the handle is null, or one that isokern made and has not destroyed. Reading the
        // first two fields alone lets most mistakes show.
        if unsafe { start.cast::<[u32; 2]>().read() } != [MAGIC, kind as u32] {
            return Err(Refusal::argument(format_args!("`{name}` is not a handle of its type")));
        }
        // SAFETY: the handle is null, or one that isokern made and has not destroyed.
        Ok(unsafe { start.as_ref() })
    }

    /// Has the copy of isokern that made a handle carry out a request.
    ///
    /// # Safety
    /// The handle and the request's pointers are as `isokern.h` asks.
    pub unsafe fn forward<O>(
        handle: *const O,
        kind: Kind,
        name: &str,
        request: Request,
        report: Report,
    ) -> Result<isokern_status, Refusal> {
        // SAFETY: the handle is null, or one that isokern made and has not destroyed.
        unsafe {
            let serve = Self::of(handle, kind, name)?.runtime.serve;
            Ok(serve(handle.cast_mut().cast(), &Envelope::new(request), report))
        }
    }
}

impl<T: Object> Handle<T> {
    pub const fn new(object: T) -> Self {
        let header = Header { magic: MAGIC, kind: T::KIND as u32, runtime: &THIS_RUNTIME };
        Self { header, object }
    }

    pub const fn as_opaque(&'static self) -> *const T::Opaque {
        ptr::from_ref(self).cast()
    }

    /// Gives C a handle to what `make` makes.
    ///
    /// # Safety
    /// As for [`pointer::deliver`].
    pub unsafe fn deliver(
        place: *mut *mut T::Opaque,
        make: impl FnOnce() -> Result<T, Refusal>,
    ) -> Result<(), Refusal> {
        let boxed = || Ok(Box::into_raw(Box::new(Self::new(make()?))).cast());
        // SAFETY: `place` is null or writable.
        unsafe { pointer::deliver(place, "result", boxed) }
    }

    /// The object, if this copy of isokern made it.
    ///
    /// # Safety
    /// Unless it is null or misaligned, the pointer is to a handle that lives during `'a`.
    pub unsafe fn get<'a>(handle: *const T::Opaque, name: &str) -> Result<&'a T, Refusal> {
        // SAFETY: the handle is null, or one that isokern made and has not destroyed.
        if !ptr::eq(unsafe { Header::of(handle, T::KIND, name) }?.runtime, &THIS_RUNTIME) {
            return Err(Refusal::argument(format_args!("`{name}` belongs to another library")));
        }
        // SAFETY: this copy made it, with the kind that only `T` has.
        Ok(unsafe { &(*handle.cast::<Self>()).object })
    }

    /// # Safety
    /// As for [`get`](Self::get), but the handle is from `deliver` and is never used again.
    pub unsafe fn destroy(handle: *mut T::Opaque, name: &str) -> Result<(), Refusal> {
        // SAFETY: the handle is null, or one that isokern made and has not destroyed.
        unsafe {
            Self::get(handle, name)?;
            drop(Box::from_raw(handle.cast::<Self>()));
        }
        Ok(())
    }
}
