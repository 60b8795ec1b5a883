//! A library that `export!` made. It has its own copy of isokern, which takes C's requests.

use crate::errors::{self, UnavailableError};
use isokern_embed::__private::*;
use numpy::{PyReadonlyArray1, PyReadwriteArray1};
use pyo3::prelude::*;
use std::cell::RefCell;
use std::ffi::{CStr, CString, c_void};
use std::path::PathBuf;
use std::{ptr, slice};

thread_local! {
    static LAST_ERROR: RefCell<String> = RefCell::default();
}

/// # Safety
/// The handle is alive, and the request's pointers are as `isokern.h` asks.
unsafe fn ask<O>(handle: *const O, kind: Kind, request: Request) -> Result<(), Refusal> {
    unsafe extern "C" fn report(text: *const u8, len: usize) {
        // SAFETY: every copy of isokern passes the bytes of a string.
        LAST_ERROR.set(String::from_utf8_lossy(unsafe { slice::from_raw_parts(text, len) }).into());
    }
    // SAFETY: the handle is alive, and the request's pointers are as `isokern.h` asks.
    match unsafe { Header::forward(handle, kind, "entry", request, report) }? {
        ISOKERN_OK => Ok(()),
        status => Err(Refusal::new(status, LAST_ERROR.take())),
    }
}

/// A handle, and the request that destroys it.
struct Owned<O>(*mut O, Kind, Request);

// SAFETY: `isokern.h` lets any threads use a handle at once.
unsafe impl<O> Send for Owned<O> {}
// SAFETY: as for `Send`.
unsafe impl<O> Sync for Owned<O> {}

impl<O> Drop for Owned<O> {
    fn drop(&mut self) {
        // SAFETY: the handle is alive until now.
        let _ = unsafe { ask(self.0, self.1, self.2) };
    }
}

/// The role, the type's code, and whether it may be absent, for each argument of each export.
type Exports = Vec<(String, Vec<(u32, u32, bool)>)>;

unsafe extern "C" fn list(
    exports: *mut c_void,
    name: *const u8,
    len: usize,
    arguments: *const Expected,
    count: usize,
) {
    // SAFETY: the context is what `Library::open` passed, and the others are slices.
    let (exports, name, arguments) = unsafe {
        (
            &mut *exports.cast::<Exports>(),
            slice::from_raw_parts(name, len),
            slice::from_raw_parts(arguments, count),
        )
    };
    let arguments = arguments.iter().map(|it| (it.role, it.element, it.is_optional)).collect();
    exports.push((String::from_utf8_lossy(name).into(), arguments));
}

/// The bytes of one argument.
enum Bytes<'a> {
    Absent,
    Value(&'a [u8]),
    Read(&'a [u8]),
    Written(&'a mut [u8]),
}

/// The same, as Python passes them: with at most one of the three.
type Given<'py> =
    (u32, Option<Vec<u8>>, Option<PyReadonlyArray1<'py, u8>>, Option<PyReadwriteArray1<'py, u8>>);

#[pyclass(frozen)]
pub struct Library {
    device: Owned<isokern_device>,
    #[pyo3(get)]
    device_name: String,
    #[pyo3(get)]
    exports: Exports,
}

#[pymethods]
impl Library {
    #[new]
    fn open(
        py: Python<'_>,
        path: PathBuf,
        entry: CString,
        backend: CString,
        threads: usize,
    ) -> PyResult<Self> {
        let unavailable = |error: libloading::Error| UnavailableError::new_err(error.to_string());
        // SAFETY: the user vouches for the library and its entry, as with `ctypes`. It is never
        // unloaded, since its threads may outlive any handle.
        let entry = unsafe {
            let library = Box::leak(Box::new(libloading::Library::new(path).map_err(unavailable)?));
            *library
                .get::<extern "C" fn() -> *const isokern_library>(entry.as_bytes())
                .map_err(unavailable)?
        };
        let open = || {
            let (library, mut exports) = (entry(), Exports::new());
            let (mut device, mut name) = (ptr::null_mut(), ptr::null());
            let options = &isokern_device_options {
                struct_size: size_of::<isokern_device_options>(),
                threads,
                memory_limit: 0,
                cache_folder: ptr::null(),
                bundle: ptr::null(),
            };
            // SAFETY: the handles are alive, and each pointer is to a local of its type.
            unsafe {
                let context = (&raw mut exports).cast();
                ask(library, Kind::Library, Request::LibraryExports { visit: list, context })?;
                let result = &raw mut device;
                ask(
                    library,
                    Kind::Library,
                    Request::DeviceOpen { name: backend.as_ptr(), options, result },
                )?;
                let device = Owned(device, Kind::Device, Request::DeviceDestroy);
                ask(device.0, Kind::Device, Request::DeviceName { result: &raw mut name })?;
                Ok::<_, Refusal>(Self {
                    device,
                    device_name: CStr::from_ptr(name).to_string_lossy().into(),
                    exports,
                })
            }
        };
        py.detach(open).map_err(errors::of_refusal)
    }

    fn launch(
        &self,
        py: Python<'_>,
        kernel: CString,
        units: usize,
        mut given: Vec<Given<'_>>,
    ) -> PyResult<()> {
        let mut arguments = Vec::new();
        for (element, value, read, written) in &mut given {
            let bytes = match (value, read, written) {
                (Some(value), ..) => Bytes::Value(value),
                (_, Some(read), _) => Bytes::Read(read.as_slice()?),
                (.., Some(written)) => Bytes::Written(written.as_slice_mut()?),
                _ => Bytes::Absent,
            };
            arguments.push((Type::new(*element).map_err(errors::of_refusal)?, bytes));
        }
        py.detach(|| self.run(&kernel, units, &mut arguments)).map_err(errors::of_refusal)
    }
}

impl Library {
    fn run(
        &self,
        kernel: &CStr,
        units: usize,
        given: &mut [(Type, Bytes<'_>)],
    ) -> Result<(), Refusal> {
        let (mut arguments, mut buffers) = (Vec::new(), Vec::new());
        for (element, bytes) in given {
            let (data, len) = match bytes {
                Bytes::Absent => (ptr::null_mut(), 0),
                Bytes::Value(bytes) | Bytes::Read(bytes) => {
                    (bytes.as_ptr().cast_mut(), bytes.len())
                }
                Bytes::Written(bytes) => (bytes.as_mut_ptr(), bytes.len()),
            };
            let (data, count) = (data.cast::<c_void>(), len / element.size());
            let mut argument = isokern_argument {
                struct_size: size_of::<isokern_argument>(),
                buffer: ptr::null_mut(),
                value: data,
                r#type: *element as isokern_type,
                first: 0,
                count,
            };
            if matches!(bytes, Bytes::Read(_) | Bytes::Written(_)) {
                // SAFETY: the bytes outlive the buffer, and only those that the export writes are written.
                let buffer = unsafe { self.buffer(argument.r#type, data, count) }?;
                (argument.buffer, argument.value) = (buffer.0, ptr::null());
                let copy_back = Request::BufferRead { first: 0, count, data };
                buffers.push((buffer, matches!(bytes, Bytes::Written(_)).then_some(copy_back)));
            }
            arguments.push(argument);
        }
        let (kernel, count) = (kernel.as_ptr(), arguments.len());
        let launch = Launch { kernel, units, arguments: arguments.as_ptr(), count };
        // SAFETY: the handles are alive, and so is all that the requests point to.
        unsafe {
            ask(self.device.0, Kind::Device, Request::DeviceLaunch(launch))?;
            for (buffer, copy_back) in buffers.iter().filter(|_| !self.is_cpu()) {
                copy_back.map(|request| ask(buffer.0, Kind::Buffer, request)).transpose()?;
            }
        }
        Ok(())
    }

    /// The memory itself on the CPU, and a copy elsewhere.
    ///
    /// # Safety
    /// It holds so many elements, and outlives the buffer.
    unsafe fn buffer(
        &self,
        element: isokern_type,
        memory: *mut c_void,
        count: usize,
    ) -> Result<Owned<isokern_buffer>, Refusal> {
        let mut buffer = ptr::null_mut();
        let result = &raw mut buffer;
        let request = if self.is_cpu() {
            Request::BufferBorrow { element, count, memory, result }
        } else {
            Request::BufferCreate { element, count, result }
        };
        // SAFETY: the handles are alive, and the memory holds so many elements.
        unsafe {
            ask(self.device.0, Kind::Device, request)?;
            let buffer = Owned(buffer, Kind::Buffer, Request::BufferDestroy);
            if !self.is_cpu() {
                ask(
                    buffer.0,
                    Kind::Buffer,
                    Request::BufferWrite { first: 0, count, data: memory },
                )?;
            }
            Ok(buffer)
        }
    }

    fn is_cpu(&self) -> bool {
        self.device_name.starts_with("cpu:")
    }
}
