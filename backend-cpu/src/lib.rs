//! The CPU backend of isokern: native code on all cores, with vector instructions chosen at run
//! time.
//!
//! This crate is internal. Programs use the `isokern` crate.

mod device;
mod entry;
mod job;
mod mailbox;
mod memory;
mod module;
mod order;
mod panics;
mod patience;
mod share;
mod stack;
mod stage;
mod task;
mod trial;
mod workers;

pub use device::Options;
pub use entry::Entry;

use isokern_runtime::{Backend, DeviceInfo, Failure, ThreadPool};

/// The one device: all of the host's processors.
pub fn devices() -> Result<Vec<DeviceInfo>, Failure> {
    Ok(vec![device::describe(Options::default())])
}

/// Opens the device at `index` of [`devices`].
pub fn open(index: usize, options: Options) -> Result<Box<dyn Backend>, Failure> {
    if index > 0 {
        let reason = format!("there is no CPU device {index}");
        return Err(Failure::unavailable(reason, "all cores together are device 0"));
    }
    Ok(Box::new(device::Device::open(options, None)?))
}

/// Opens a device that starts no thread, and runs kernels on those of `pool`.
pub fn open_on(pool: Box<dyn ThreadPool>, options: Options) -> Result<Box<dyn Backend>, Failure> {
    let options = Options { threads: pool.threads().max(1), ..options };
    Ok(Box::new(device::Device::open(options, Some(pool))?))
}
