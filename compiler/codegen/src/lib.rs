//! Compiles isokern kernels to CUDA C++, HIP C++ and OpenCL C.
//!
//! The folders are the stages: `lower` turns the descriptions that `#[gpu_hd]` left into the
//! `ir`, `passes` prepare it for a device, and `print` writes it out.
//!
//! This crate is internal. Programs use the `isokern` crate.

mod atomics;
mod check;
mod compile;
mod error;
pub mod export;
mod ir;
mod lower;
mod message;
pub mod native;
mod passes;
mod print;
mod program;
mod specialize;
mod stack;
mod status;
mod target;
#[cfg(test)]
mod tests;

pub use check::{Check, Location};
pub use compile::{check_atomics, compile};
pub use error::Error;
pub use message::Message;
pub use passes::Footprint;
pub use program::{PrintOptions, Program};
pub use stack::on_stack;
pub use status::Status;
pub use target::Target;
