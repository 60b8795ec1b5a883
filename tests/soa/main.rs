//! Structures of arrays and one-to-many associations.

mod association;
mod kernels;
mod lanes;
mod layout;
mod tracks;
