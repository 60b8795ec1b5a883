//! Runs printed CUDA and HIP source on the host, to test it without a GPU.
//!
//! The host's C++ compiler builds the source over the headers in `shim/`. Each thread of a block
//! is a coroutine with its own stack, which runs until it meets a barrier or a warp function.
//! Whatever a GPU leaves undefined and this can see, such as a barrier that only some threads
//! reach or a signed overflow, fails the launch with its line.
//!
//! Its evidence is of the grade *emulated*: no vendor's compiler or hardware takes part.
//!
//! This crate is internal. Programs use the `isokern` crate.

mod block;
mod compiler;
mod device;
mod library;
mod machine;
mod memory;
mod module;
mod protocol;
mod rendezvous;

pub use compiler::compiler_version;
pub use machine::{Machine, Order, WarpWidth};

use isokern_runtime::{Backend, Failure};

/// Opens an emulated device, or says why there can be none.
pub fn open(machine: Machine) -> Result<Box<dyn Backend>, Failure> {
    Ok(Box::new(device::Device::open(machine)?))
}
