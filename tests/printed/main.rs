//! What the passes and the printer make of kernels written in Rust.

mod blocks;
mod checks;
mod first_failure;
mod growth;
mod large_locals;
mod messages;
mod pointers;
mod serial;
mod snapshots;
mod support;
mod threads;
mod values;
mod vectors;
