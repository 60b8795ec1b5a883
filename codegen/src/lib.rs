//! Compiles isokern kernels to CUDA C++, HIP C++ and OpenCL C.

mod target;

pub use target::Target;
