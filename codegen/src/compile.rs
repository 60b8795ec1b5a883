use crate::export::Exports;
use crate::{Error, PrintOptions, Program, Target, lower, print, specialize};
use corosensei::stack::DefaultStack;
use isokern_core::__private::KernelDescription;
use std::panic::{self, AssertUnwindSafe};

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
        if let Some(arguments) = arguments {
            specialize::specialize(&mut module, arguments);
        }
        print::print(&module, target, options)
    })
}

/// Prints functions and types as a header for C++, CUDA and HIP.
pub fn header(exports: &Exports<'_>) -> Result<String, Error> {
    on_deep_stack(|| {
        let (module, interface) = lower::exports(exports)?;
        print::header(module, interface, exports)
    })
}

/// It starts no thread, which a guest in another program may not.
pub(crate) fn on_deep_stack<T>(compile: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    let stack = DefaultStack::new(STACK_BYTES).map_err(|cause| Error::Internal {
        location: crate::Location { file: file!(), line: line!() },
        detail: format!("it got no stack: {cause}"),
    })?;
    corosensei::on_stack(stack, || panic::catch_unwind(AssertUnwindSafe(compile)))
        .unwrap_or_else(|payload| panic::resume_unwind(payload))
}
