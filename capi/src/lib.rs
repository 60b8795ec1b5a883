//! libisokern, the C library. `include/isokern.h` is generated from these functions and their
//! comments, and states the rules that make each call safe.

#![allow(clippy::missing_safety_doc, reason = "the header has the rules")]

mod arrays;
mod buffer;
mod call;
mod device;
mod pipeline;
mod queue;

pub use {arrays::*, buffer::*, call::*, device::*, pipeline::*, queue::*};
