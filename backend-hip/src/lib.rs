//! The HIP backend of isokern: hiprtc and the module API of ROCm 6 or 7, loaded at run time.
//!
//! This crate is internal. Programs use the `isokern` crate.

mod action;
mod architecture;
mod code_generation;
mod comgr;
mod compiler;
mod discovery;
mod driver;
mod library;
mod mends;
mod runtime;

pub use architecture::{ForDevice, destination};
pub use comgr::disassemble;
pub use compiler::{Compiled, compile, compiler_version};
pub use compiler::{SPILL_SCALARS_TO_MEMORY, compile_with, spill_workaround};

use driver::Hip;
use isokern_runtime::gpu::{self, Handle};
use isokern_runtime::{Backend, DeviceInfo, Failure};
use std::ffi::c_void;
use std::sync::Arc;

/// Every device that the runtime shows. The list is never empty.
pub fn devices() -> Result<Vec<DeviceInfo>, Failure> {
    (0..discovery::count()?).map(|index| Ok(discovery::describe(index)?.0)).collect()
}

/// Opens the device at `index` of [`devices`].
pub fn open(index: usize) -> Result<Box<dyn Backend>, Failure> {
    gpu::require_index("HIP", index, discovery::count()?)?;
    let (info, compiler) = discovery::describe(index)?;
    // SAFETY: no stream is borrowed.
    unsafe { gpu::open(info, Arc::new(Hip { device: index as i32 }), Arc::new(compiler), None) }
}

/// Opens the device of a `hipStream_t`, to work on that stream.
///
/// # Safety
/// The stream outlives the result and all that it makes.
pub unsafe fn open_on(stream: *mut c_void) -> Result<Box<dyn Backend>, Failure> {
    discovery::count()?;
    // SAFETY: the stream outlives all that uses it.
    unsafe {
        let driver = Hip::of_stream(stream as Handle)?;
        let (info, compiler) = discovery::describe(driver.device as usize)?;
        gpu::open(info, Arc::new(driver), Arc::new(compiler), Some(stream as Handle))
    }
}
