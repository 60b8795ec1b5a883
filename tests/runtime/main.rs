//! Tests of the host side. Most run on the CPU, on emulated CUDA and HIP, and on OpenCL.

mod atomics;
mod audit;
mod buffers;
mod cache;
mod data;
mod faults;
mod float_mode;
mod fork;
mod guest;
mod jobs;
mod kernels;
mod large_values;
mod launches;
mod load;
mod memcheck;
mod names;
mod opening;
mod profile;
mod queues;
mod specialization;
mod spoilt;
mod spy;
mod support;
mod testing;
