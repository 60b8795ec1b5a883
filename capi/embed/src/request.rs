//! The calls that pass from libisokern to the copy of isokern that made a handle.
//!
//! The two may be of different releases, so this is as fixed as `isokern.h`: a new call is a new
//! variant with the next number.

use crate::abi::*;
use crate::signature::VisitExport;
use std::ffi::{c_char, c_void};

/// The parameters of a function of `isokern.h`, less its handle.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum Request {
    BundleWrite {
        architectures: *const *const c_char,
        count: usize,
        path: *const c_char,
    } = 1,
    DeviceCount {
        backend: *const c_char,
        result: *mut usize,
    } = 2,
    DeviceOpen {
        name: *const c_char,
        options: *const isokern_device_options,
        result: *mut *mut isokern_device,
    } = 3,
    DeviceOnThreadPool {
        pool: *const isokern_thread_pool,
        options: *const isokern_device_options,
        result: *mut *mut isokern_device,
    } = 4,
    DeviceOnStream {
        backend: *const c_char,
        stream: *mut c_void,
        options: *const isokern_device_options,
        result: *mut *mut isokern_device,
    } = 5,
    DeviceWithStream {
        stream: *mut c_void,
        result: *mut *mut isokern_device,
    } = 6,
    DeviceName {
        result: *mut *const c_char,
    } = 7,
    DevicePreload = 8,
    DeviceLaunch(Launch) = 9,
    DeviceFinish = 10,
    DeviceDestroy = 11,
    BufferCreate {
        element: isokern_type,
        count: usize,
        result: *mut *mut isokern_buffer,
    } = 12,
    BufferBorrow {
        element: isokern_type,
        count: usize,
        memory: *mut c_void,
        result: *mut *mut isokern_buffer,
    } = 13,
    BufferWrite {
        first: usize,
        count: usize,
        data: *const c_void,
    } = 14,
    BufferRead {
        first: usize,
        count: usize,
        data: *mut c_void,
    } = 15,
    BufferDestroy = 16,
    QueueCreate {
        result: *mut *mut isokern_queue,
    } = 17,
    QueueLaunch(Launch) = 18,
    QueueFinish = 19,
    QueueDestroy = 20,
    /// The Python package's, which `isokern.h` lacks.
    LibraryExports {
        visit: VisitExport,
        context: *mut c_void,
    } = 21,
}

const LAST_REQUEST: u32 = 21;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Launch {
    pub kernel: *const c_char,
    pub units: usize,
    pub arguments: *const isokern_argument,
    pub count: usize,
}

/// Takes the message of an error, in UTF-8.
pub type Report = unsafe extern "C" fn(text: *const u8, len: usize);

/// A request, in room for that of any release.
#[repr(C)]
pub(crate) union Envelope {
    request: Request,
    number: u32,
    room: [usize; 16],
}

const _: () = assert!(size_of::<Envelope>() == size_of::<[usize; 16]>());

impl Envelope {
    pub fn new(request: Request) -> Self {
        Self { request }
    }

    /// `None` for a request of a later release.
    pub fn open(&self) -> Option<Request> {
        // SAFETY: a request starts with its number, and a number means the same in every release.
        unsafe { if self.number <= LAST_REQUEST { Some(self.request) } else { None } }
    }
}

#[test]
fn only_requests_of_later_releases_stay_closed() {
    assert!(matches!(Envelope::new(Request::QueueDestroy).open(), Some(Request::QueueDestroy)));
    assert!(Envelope { number: LAST_REQUEST + 1 }.open().is_none());
}
