//! Checked use of the pointers that C passes. Each error names the parameter.
//!
//! # Safety
//! For each unsafe function here, a pointer that is aligned and not null is valid for what is asked
//! of it, for as long as the result is used.

#![allow(clippy::missing_safety_doc, reason = "the module has the one rule")]

use crate::abi::*;
use crate::element::Type;
use crate::refusal::Refusal;
use std::ffi::{CStr, OsStr, c_char, c_void};
use std::mem::{MaybeUninit, offset_of};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::ptr::NonNull;
use std::slice;

/// No struct will be larger, so a size above this is garbage.
const MAX_STRUCT_SIZE: usize = 4096;
/// The most arguments, arrays, axes or names in one list.
const MAX_LIST: usize = 1024;

/// Refuses a null or misaligned pointer.
pub fn checked<T>(pointer: *const T, name: &str) -> Result<NonNull<T>, Refusal> {
    aligned(pointer.cast(), align_of::<T>(), name).map(NonNull::cast)
}

fn aligned(pointer: *const c_void, alignment: usize, name: &str) -> Result<NonNull<u8>, Refusal> {
    let fault = match NonNull::new(pointer.cast_mut()) {
        Some(start) if start.addr().get().is_multiple_of(alignment) => return Ok(start.cast()),
        Some(_) => format!("is not aligned to {alignment} bytes"),
        None => "is null".to_owned(),
    };
    Err(Refusal::argument(format_args!("`{name}` {fault}")))
}

/// The size of `count` elements.
pub fn size(element: Type, count: usize) -> Result<usize, Refusal> {
    let bytes = count.checked_mul(element.size()).filter(|&bytes| bytes <= isize::MAX as usize);
    bytes.ok_or_else(|| Refusal::argument(format_args!("no memory holds {count} of {element}")))
}

/// The bytes of `count` elements, aligned for them. With none, the pointer may be null.
pub fn elements(
    data: *const c_void,
    element: Type,
    count: usize,
    name: &str,
) -> Result<NonNull<[u8]>, Refusal> {
    let bytes = size(element, count)?;
    let start = if count == 0 {
        NonNull::<u64>::dangling().cast()
    } else {
        aligned(data, element.size(), name)?
    };
    Ok(NonNull::slice_from_raw_parts(start, bytes))
}

fn list_start<T>(first: *const T, count: usize, name: &str) -> Result<NonNull<T>, Refusal> {
    if count > MAX_LIST {
        let reason = format_args!("`{name}` has {count} entries, and the limit is {MAX_LIST}");
        return Err(Refusal::argument(reason));
    }
    if count == 0 { Ok(NonNull::dangling()) } else { checked(first, name) }
}

/// A short list. If it is empty, the pointer may be null.
pub unsafe fn list<'a, T>(first: *const T, count: usize, name: &str) -> Result<&'a [T], Refusal> {
    // SAFETY: the module's rule.
    Ok(unsafe { slice::from_raw_parts(list_start(first, count, name)?.as_ptr(), count) })
}

pub unsafe fn text<'a>(text: *const c_char, name: &str) -> Result<&'a str, Refusal> {
    // SAFETY: the module's rule.
    let text = unsafe { CStr::from_ptr(checked(text, name)?.as_ptr()) };
    text.to_str().map_err(|_| Refusal::argument(format_args!("`{name}` is not UTF-8")))
}

/// `None` for a null pointer.
pub unsafe fn path<'a>(path: *const c_char) -> Option<&'a Path> {
    // SAFETY: the module's rule.
    let path = (!path.is_null()).then(|| unsafe { CStr::from_ptr(path) })?;
    Some(OsStr::from_bytes(path.to_bytes()).as_ref())
}

/// Stores what `make` gives, once the place is known to be usable.
pub unsafe fn deliver<T>(
    place: *mut T,
    name: &str,
    make: impl FnOnce() -> Result<T, Refusal>,
) -> Result<(), Refusal> {
    let place = checked(place, name)?;
    // SAFETY: the module's rule.
    unsafe { place.write(make()?) };
    Ok(())
}

/// A struct that starts with its size, so that the caller's may be of another revision.
///
/// # Safety
/// Its first field is a `usize`, and any bytes are valid.
pub unsafe trait Growable: Copy {
    /// Its size in the first revision.
    const FIRST_SIZE: usize;
}

macro_rules! growable {
    ($($Struct:ident ended with $last:ident,)*) => {$(
        // SAFETY: it holds integers, pointers and optional functions.
        unsafe impl Growable for $Struct {
            const FIRST_SIZE: usize = offset_of!($Struct, $last) + size_of::<usize>();
        }
    )*};
}

growable! {
    isokern_device_options ended with bundle,
    isokern_thread_pool ended with pool,
    isokern_argument ended with count,
    isokern_array ended with bytes,
    isokern_pipeline_options ended with mapping,
}

unsafe fn struct_size<T: Growable>(start: NonNull<T>, name: &str) -> Result<usize, Refusal> {
    // SAFETY: the module's rule.
    let size = unsafe { start.cast::<usize>().read() };
    if (T::FIRST_SIZE..=MAX_STRUCT_SIZE).contains(&size) && size.is_multiple_of(align_of::<T>()) {
        return Ok(size);
    }
    let reason =
        format_args!("the `struct_size` of `{name}` is {size}; set it to the struct's sizeof");
    Err(Refusal::argument(reason))
}

/// Fields that the caller's struct lacks are zero. Those that ours lacks must be.
pub unsafe fn read<T: Growable>(from: *const T, name: &str) -> Result<T, Refusal> {
    let start = checked(from, name)?;
    // SAFETY: the module's rule, and the struct has as many bytes as it says.
    unsafe {
        let size = struct_size(start, name)?;
        let (start, known) = (start.cast::<u8>(), size.min(size_of::<T>()));
        if slice::from_raw_parts(start.add(known).as_ptr(), size - known).iter().any(|&it| it != 0)
        {
            let reason = format_args!("`{name}` sets a field that this library does not have yet");
            return Err(Refusal::new(ISOKERN_ERROR_VERSION, reason));
        }
        let mut value = MaybeUninit::<T>::zeroed();
        value.as_mut_ptr().cast::<u8>().copy_from(start.as_ptr(), known);
        Ok(value.assume_init())
    }
}

/// Like [`read`], but a null pointer gives all zeros.
pub unsafe fn options<T: Growable>(from: *const T) -> Result<T, Refusal> {
    // SAFETY: any bytes are valid, and the rest is the module's rule.
    unsafe { if from.is_null() { Ok(std::mem::zeroed()) } else { read(from, "options") } }
}

/// An array of structs, whose stride is the size of the first.
pub unsafe fn read_all<T: Growable>(
    first: *const T,
    count: usize,
    name: &str,
) -> Result<Vec<T>, Refusal> {
    let first = list_start(first, count, name)?;
    // SAFETY: the module's rule.
    let read_one = |index: usize| unsafe {
        let stride = struct_size(first, name)?;
        let entry = first.byte_add(index * stride);
        if struct_size(entry, name)? != stride {
            let reason = format_args!("the entries of `{name}` differ in `struct_size`");
            return Err(Refusal::argument(reason));
        }
        read(entry.as_ptr(), name)
    };
    (0..count).map(read_one).collect()
}

/// Fills the caller's struct, which keeps its size. Fields that ours lacks become zero.
pub unsafe fn write<T: Growable>(to: *mut T, value: &T, name: &str) -> Result<(), Refusal> {
    let start = checked(to, name)?;
    // SAFETY: the module's rule, and the struct has as many bytes as it says.
    unsafe {
        let size = struct_size(start, name)?;
        let bytes = start.cast::<u8>();
        bytes.write_bytes(0, size);
        bytes.copy_from(NonNull::from(value).cast(), size.min(size_of::<T>()));
        start.cast().write(size);
    }
    Ok(())
}
