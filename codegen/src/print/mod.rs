//! Writes a module as CUDA C++, HIP C++ or OpenCL C.

use crate::{Error, PrintOptions, Program, Target, ir};

pub(crate) fn print(
    module: &ir::Module,
    target: Target,
    _options: &PrintOptions,
) -> Result<Program, Error> {
    let location = module.functions[module.entry.function].location;
    Err(Error::Internal { location, detail: format!("there is no printer for {target} yet") })
}
