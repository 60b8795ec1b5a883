//! Tests of the backends that compile source. The kernels here are test input, written in C.

mod contract;
mod emulator;
mod hiprtc;
mod kernels;
mod nvrtc;
mod opencl;
mod stand_in;
mod support;
