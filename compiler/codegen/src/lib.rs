//! Compiles isokern kernels to CUDA C++, HIP C++ and OpenCL C.
//!
//! The folders are the stages: `lower` turns the descriptions that `#[gpu_hd]` left into the
//! `ir`, `passes` prepare it for a device, and `print` writes it out. [`Kernel::compile`] calls
//! them in turn.
//!
//! This crate is internal. Programs use the `isokern` crate.

mod atomics;
mod check;
mod error;
pub mod export;
mod ir;
mod kernel;
mod lower;
mod message;
mod passes;
mod print;
mod program;
mod stack;
mod status;
mod survey;
mod target;
#[cfg(test)]
mod tests;

pub use check::{Check, Location};
pub use error::Error;
pub use kernel::{Kernel, header};
pub use message::Message;
pub use passes::{Footprint, Observer};
pub use program::{PrintOptions, Program, SharedRoom};
pub use stack::on_stack;
pub use status::Status;
pub use survey::Survey;
pub use target::Target;
