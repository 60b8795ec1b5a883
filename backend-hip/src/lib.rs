//! The HIP backend of isokern: hiprtc and the module API of ROCm 6 or 7, loaded at run time.
//!
//! This crate is internal. Programs use the `isokern` crate.

mod architecture;
mod bundling;
mod compiler;
mod context;
mod device;
mod discovery;
mod event;
mod hiprtc;
mod library;
mod memory;
mod module;
mod pinned;
mod runtime;
mod stream;

pub use bundling::destination;
pub use compiler::{Compiled, compile, compiler_version};

use isokern_runtime::{Backend, DeviceInfo, Failure};
use std::ffi::c_void;

/// Every device that the runtime shows. The list is never empty.
pub fn devices() -> Result<Vec<DeviceInfo>, Failure> {
    (0..discovery::count()?).map(|index| Ok(discovery::describe(index)?.info)).collect()
}

/// Opens the device at `index` of [`devices`].
pub fn open(index: usize) -> Result<Box<dyn Backend>, Failure> {
    let count = discovery::count()?;
    if index >= count {
        let reason = format!("there is no HIP device {index}");
        return Err(Failure::unavailable(reason, format!("choose an index below {count}")));
    }
    Ok(Box::new(device::Device::open(discovery::describe(index)?)?))
}

/// Opens the device of a `hipStream_t`, to work on that stream.
///
/// # Safety
/// The stream outlives the result and all that it makes.
pub unsafe fn open_on(stream: *mut c_void) -> Result<Box<dyn Backend>, Failure> {
    // SAFETY: the caller's promise.
    Ok(Box::new(unsafe { device::Device::on_stream(stream)? }))
}
