//! The CUDA backend of isokern: NVRTC and the driver API, both loaded at run time.
//!
//! This crate is internal. Programs use the `isokern` crate.

mod architecture;
mod audit;
mod compiler;
mod discovery;
mod driver;
mod image;
mod nvrtc;

pub use architecture::{ForDevice, destination};
pub use audit::{Finding, Hazard, audit};
pub use compiler::{Compiled, compile, compiler_version};

use driver::Cuda;
use isokern_runtime::gpu::{self, Handle};
use isokern_runtime::{Backend, DeviceInfo, Failure};
use std::ffi::c_void;
use std::sync::Arc;

/// Every device that the driver shows. The list is never empty.
pub fn devices() -> Result<Vec<DeviceInfo>, Failure> {
    (0..discovery::count()?).map(|index| Ok(discovery::describe(index)?.0)).collect()
}

/// Opens the device at `index` of [`devices`].
pub fn open(index: usize) -> Result<Box<dyn Backend>, Failure> {
    gpu::require_index("CUDA", index, discovery::count()?)?;
    let (info, compiler) = discovery::describe(index)?;
    // SAFETY: no stream is borrowed.
    unsafe { gpu::open(info, Arc::new(Cuda::primary(index)?), Arc::new(compiler), None) }
}

/// Opens the device of a `CUstream`, to work on that stream and in its context.
///
/// # Safety
/// The stream outlives the result and all that it makes.
pub unsafe fn open_on(stream: *mut c_void) -> Result<Box<dyn Backend>, Failure> {
    let (count, stream) = (discovery::count()?, stream as Handle);
    // SAFETY: counting has started the driver, and the stream outlives all that uses it.
    unsafe {
        let driver = Cuda::of_stream(stream)?;
        let index = (0..count).find(|&index| discovery::device(index) == Ok(driver.device));
        let unlisted = || Failure::input("the driver does not list the stream's device".to_owned());
        let (info, compiler) = discovery::describe(index.ok_or_else(unlisted)?)?;
        gpu::open(info, Arc::new(driver), Arc::new(compiler), Some(stream))
    }
}
