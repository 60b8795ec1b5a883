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
mod status;

use isokern_runtime::{Backend, DeviceInfo, Failure};

/// Every device of every platform, in the loader's order. The list is never empty.
pub fn devices() -> Result<Vec<DeviceInfo>, Failure> {
    Ok(discovery::all()?.iter().map(|found| found.info.clone()).collect())
}

/// Opens the device at `index` of [`devices`].
pub fn open(index: usize) -> Result<Box<dyn Backend>, Failure> {
    let all = discovery::all()?;
    let found = all.get(index).ok_or_else(|| {
        Failure::unavailable(
            format!("there is no OpenCL device {index}"),
            format!("choose an index below {}", all.len()),
        )
    })?;
    Ok(Box::new(device::Device::open(found)?))
}
