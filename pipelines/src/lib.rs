//! The host side of isokern's detector pipelines.

pub mod arrays;
mod atomic_file;
mod inputs;

pub use atomic_file::write_atomically;
pub use inputs::Rejection;
