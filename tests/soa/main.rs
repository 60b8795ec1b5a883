//! Structures of arrays and one-to-many associations.

mod association;
mod kernels;
mod layout;
#[path = "../support/mod.rs"]
mod support;
mod tracks;
