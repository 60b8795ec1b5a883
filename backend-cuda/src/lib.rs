//! The CUDA backend of isokern: NVRTC and the driver API, both loaded at run time.
//!
//! This crate is internal. Programs use the `isokern` crate.

mod audit;
mod bundling;
mod compiler;
mod context;
mod device;
mod discovery;
mod event;
mod image;
mod memory;
mod module;
mod nvrtc;
mod pinned;
mod status;
mod stream;

pub use audit::{Finding, Hazard, audit};
pub use bundling::destination;
pub use compiler::{Compiled, compile, compiler_version};

use isokern_runtime::{Backend, DeviceInfo, Failure};
use std::ffi::c_void;

/// Every device that the driver shows. The list is never empty.
pub fn devices() -> Result<Vec<DeviceInfo>, Failure> {
    (0..discovery::count()?).map(|index| Ok(discovery::describe(index)?.info)).collect()
}

/// Opens the device at `index` of [`devices`].
pub fn open(index: usize) -> Result<Box<dyn Backend>, Failure> {
    let count = discovery::count()?;
    if index >= count {
        let reason = format!("there is no CUDA device {index}");
        return Err(Failure::unavailable(reason, format!("choose an index below {count}")));
    }
    Ok(Box::new(device::Device::open(discovery::describe(index)?)?))
}

/// Opens the device of a `CUstream`, to work on that stream and in its context.
///
/// # Safety
/// The stream outlives the result and all that it makes.
pub unsafe fn open_on(stream: *mut c_void) -> Result<Box<dyn Backend>, Failure> {
    // SAFETY: the caller's promise.
    Ok(Box::new(unsafe { device::Device::on_stream(stream)? }))
}
