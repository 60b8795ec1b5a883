use crate::export::Exports;
use crate::{Error, PrintOptions, Program, Target, atomics, lower, print, specialize};
use isokern_core::__private::KernelDescription;

/// The stages recurse as deep as a kernel's calls and expressions nest, which may be deeper than
/// the caller's stack allows. Only what is used of this is ever backed by memory.
const STACK_BYTES: usize = 256 << 20;

/// Prints a kernel, and all that it calls, as source text for a target.
///
/// Given the bytes of the arguments, it makes their `Specialized` parts constants.
pub fn compile(
    kernel: &KernelDescription,
    target: Target,
    options: &PrintOptions,
    arguments: Option<&[u8]>,
) -> Result<Program, Error> {
    on_deep_stack(|| {
        let mut module = lower::lower(kernel)?;
        atomics::check(&module, kernel.options)?;
        if let Some(arguments) = arguments {
            specialize::specialize(&mut module, arguments);
        }
        print::print(&module, target, options)
    })
}

/// Refuses the atomics that [`compile`] would, for a backend that needs no source. The inner error
/// is that refusal; the outer says why the kernel could not be looked at.
pub fn check_atomics(kernel: &KernelDescription) -> Result<Result<(), Error>, Error> {
    on_deep_stack(|| Ok(atomics::check(&lower::lower(kernel)?, kernel.options)))
}

/// Prints functions and types as a header for C++, CUDA and HIP.
pub fn header(exports: &Exports<'_>) -> Result<String, Error> {
    on_deep_stack(|| {
        let (module, interface) = lower::exports(exports)?;
        print::header(module, interface, exports)
    })
}

pub(crate) fn on_deep_stack<T>(compile: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    crate::on_stack(STACK_BYTES, compile).unwrap_or_else(|cause| {
        Err(Error::Internal {
            location: crate::Location { file: file!(), line: line!() },
            detail: format!("there is no memory for its stack: {cause}"),
        })
    })
}
