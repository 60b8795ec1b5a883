//! Tests of the host side. Most run on the CPU, on emulated CUDA and HIP, and on OpenCL.

mod buffers;
mod cache;
mod faults;
mod float_mode;
mod guest;
mod kernels;
mod launches;
mod load;
mod memcheck;
mod opening;
mod profile;
mod queues;
mod specialization;
mod spy;
mod support;
mod testing;
