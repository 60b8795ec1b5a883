//! The module `isokern._native`. The package's Python code gives it arrays that are contiguous,
//! aligned and in this machine's byte order.

mod arrays;
mod device;
mod errors;
mod library;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::device::{Device, devices, generate, inputs, pipelines};
    #[pymodule_export]
    use super::library::Library;
}
