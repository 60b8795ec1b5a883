//! The backend interface of isokern, and what all backends share.
//!
//! This crate is internal. Programs use the `isokern` crate.

mod backend;
mod device_info;
mod failure;

pub use backend::{Backend, Code, Dispatch, Memory, Module, Resources, Source};
pub use device_info::{DeviceClass, DeviceInfo};
pub use failure::Failure;
pub use isokern_codegen::Target;
