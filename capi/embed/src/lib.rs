//! Exports a crate's kernels to C and C++, with [`export!`].
//!
//! The crate is built as a `cdylib`. It then holds its own copy of isokern, which may differ from
//! libisokern's in version, features and compiler. So no Rust value passes between the two: each
//! handle points to the code that made it, and libisokern forwards every call there through the
//! C ABI.

#![allow(missing_docs, reason = "the modules below are hidden, except for `parameter`")]

mod abi;
mod buffer;
mod device;
mod element;
mod handle;
mod library;
#[warn(missing_docs)]
mod parameter;
mod pointer;
mod queue;
mod refusal;
mod request;
mod serve;
mod signature;
mod supply;
mod thread_pool;

pub use isokern::algorithms::Launcher;
pub use parameter::{Parameter, Value};

/// What the macro expands to, and what libisokern uses. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::__with_type as with_type;
    pub use crate::abi::*;
    pub use crate::device::OpenDevice;
    pub use crate::element::Type;
    pub use crate::handle::{Handle, Header, Kind, Object};
    pub use crate::library::{Export, Library, call, function_takes, kernel_takes, launch};
    pub use crate::refusal::{Refusal, guard};
    pub use crate::request::{Launch, Request};
    pub use crate::signature::Expected;
    pub use isokern::KernelHandle;

    /// Checked use of the pointers that C passes.
    pub mod pointer {
        pub use crate::pointer::*;
    }
}

#[cfg(doctest)]
#[doc = include_str!("../manual.md")]
struct Manual;
