//! Structures of arrays and one-to-many associations.

mod association;
mod kernels;
mod layout;
mod tracks;
