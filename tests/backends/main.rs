//! Tests of the backends that compile source. The kernels in C here are test input.

mod bundles;
mod contract;
mod emulator;
mod header;
mod hiprtc;
mod kernels;
mod libraries;
mod nvrtc;
mod opencl;
#[cfg(feature = "opencl")]
mod opencl_guest;
mod printed;
mod stand_in;
mod streams;
mod support;
mod vendor;
