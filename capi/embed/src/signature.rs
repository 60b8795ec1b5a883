//! What an export takes, for a caller that has no types of its own to pass. It is as fixed as a
//! [`Request`](crate::request::Request).

use crate::abi::isokern_type;
use crate::element::Type;
use std::ffi::c_void;

/// One argument of a launch.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Expected {
    /// One of the constants below.
    pub role: u32,
    /// `ISOKERN_TYPE_BYTES` for a struct.
    pub element: isokern_type,
    pub is_optional: bool,
}

impl Expected {
    /// A value of any integer type.
    pub const INTEGER: u32 = 1;
    pub const VALUE: u32 = 2;
    pub const READ: u32 = 3;
    pub const WRITTEN: u32 = 4;
    /// An integer, or a buffer of offsets that is read.
    pub const PARTS: u32 = 5;

    pub(crate) fn of<T>(role: u32) -> Self {
        Self { role, element: Type::of::<T>() as isokern_type, is_optional: false }
    }
}

/// Takes one export's name, in UTF-8, and its arguments.
pub type VisitExport = unsafe extern "C" fn(
    context: *mut c_void,
    name: *const u8,
    name_len: usize,
    arguments: *const Expected,
    count: usize,
);
