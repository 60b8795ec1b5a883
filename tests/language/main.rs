//! Each test runs a function natively, where rustc and `core` say what it means, and then through
//! `map!` on every backend.

#![allow(
    clippy::all,
    unused_assignments,
    reason = "the cases spell things in each way that Rust allows"
)]

#[macro_use]
mod support;

mod calls;
mod captures;
mod chains;
mod closures;
mod constants;
mod control;
mod coverage;
mod data;
mod digest;
mod edges;
mod failures;
mod floats;
mod generics;
mod hidden;
mod integers;
mod iterators;
mod known_faults;
mod lints;
mod names;
mod numbers;
mod operators;
mod options;
mod orders;
mod overflows;
mod overrides;
mod parameters;
mod patterns;
mod printing;
mod references;
mod refusals;
mod slices;
mod spies;
mod wrappers;
