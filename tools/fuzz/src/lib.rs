//! The differential tester: it compares rustc with the device backends on random programs.
//!
//! A [`Campaign`] draws well-typed programs from a grammar and writes them, a batch at a time, as
//! one Rust program with one kernel. That program links this crate's [`harness`], which calls each
//! function natively and on each device. A program that differs is shrunk.

mod batch;
mod campaign;
mod devices;
mod generate;
mod grammar;
pub mod harness;
mod header;
mod program;
mod scalar;
mod shrink;
mod source;
mod state;
mod verdict;

pub use campaign::{Campaign, Finding, Tally};
pub use devices::{Bench, Form, Subject};
pub use program::Genre;
// A batch imports this crate under the name `isokern`.
#[doc(hidden)]
pub use isokern::*;
