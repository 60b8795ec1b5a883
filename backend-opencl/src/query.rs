use crate::status::{CallError, check};
use ocl::ffi::cl_int;
use std::ffi::c_void;
use std::ptr;

/// Reads an array through a `clGet…Info` call, which gets a size, a buffer and a place for the
/// size it needs. `T` is an integer type.
pub(crate) fn array<T: Copy + Default>(
    call: &'static str,
    get: impl Fn(usize, *mut c_void, *mut usize) -> cl_int,
) -> Result<Vec<T>, CallError> {
    let mut bytes = 0;
    check(call, get(0, ptr::null_mut(), &mut bytes))?;
    let mut values = vec![T::default(); bytes.div_ceil(size_of::<T>())];
    if bytes > 0 {
        check(call, get(bytes, values.as_mut_ptr().cast(), ptr::null_mut()))?;
    }
    Ok(values)
}

/// Reads a number, or the first of several, as [`array`] does.
pub(crate) fn number<T: Copy + Default>(
    call: &'static str,
    get: impl Fn(usize, *mut c_void, *mut usize) -> cl_int,
) -> Result<T, CallError> {
    Ok(array(call, get)?.first().copied().unwrap_or_default())
}

/// Reads a string as [`array`] does, without the padding that some vendors add.
pub(crate) fn text(
    call: &'static str,
    get: impl Fn(usize, *mut c_void, *mut usize) -> cl_int,
) -> Result<String, CallError> {
    let bytes = array::<u8>(call, get)?;
    Ok(String::from_utf8_lossy(&bytes).trim_end_matches('\0').trim().to_owned())
}
