//! Write a kernel once in Rust; get the same bits from the CPU, CUDA, HIP and OpenCL.
