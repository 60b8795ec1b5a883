//! The OpenCL backend of isokern: OpenCL C 1.2 on any installed platform.
//!
//! This crate is internal. Programs use the `isokern` crate.
//!
//! It calls `ocl::ffi` directly. The wrappers above that layer wait ten seconds when there is no
//! platform, and panic on a vendor's own status codes and on a failed release.

mod context;
mod device;
mod discovery;
mod handle;
mod memory;
mod module;
mod program;
mod query;
mod queue;
mod stack;
mod status;
mod stream;

/// The bindings, for tests that play the host program.
pub use ocl;

use isokern_runtime::{Backend, Destination, DeviceInfo, Failure};
use std::ffi::c_void;

/// Every device of every platform, in the loader's order. The list is never empty.
pub fn devices() -> Result<Vec<DeviceInfo>, Failure> {
    Ok(discovery::all()?.iter().map(|found| found.info.clone()).collect())
}

/// Opens the device at `index` of [`devices`].
pub fn open(index: usize) -> Result<Box<dyn Backend>, Failure> {
    Ok(Box::new(open_device(index)?))
}

/// Opens the device of a `cl_command_queue`, to work on that queue and in its context.
///
/// # Safety
/// The queue is null, or outlives the result and all that it makes.
pub unsafe fn open_on(queue: *mut c_void) -> Result<Box<dyn Backend>, Failure> {
    // SAFETY: the stream outlives the result and all that it makes.
    Ok(Box::new(unsafe { device::Device::on_queue(queue)? }))
}

/// How to compile a bundle for the device at `index` of [`devices`].
pub fn destination(index: usize) -> Result<Destination, Failure> {
    open_device(index).map(device::Device::into_destination)
}

fn open_device(index: usize) -> Result<device::Device, Failure> {
    let all = discovery::all()?;
    isokern_runtime::gpu::require_index("OpenCL", index, all.len())?;
    device::Device::open(&all[index])
}
