//! Detector kernels, written against isokern's public API alone.
//!
//! The `isokern-pipelines` crate launches them. Their per-track parts, such as
//! [`tpc::dedx::Accumulator`], are device functions that other kernels can call.

#![no_std]

pub mod pixel;
pub mod tpc;
