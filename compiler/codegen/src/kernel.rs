//! The stages, from a kernel's description to its source.

use crate::export::Exports;
use crate::ir::Module;
use crate::lower::UserLines;
use crate::passes::{self, Observer};
use crate::{Error, Footprint, PrintOptions, Program, Survey, Target, atomics, lower, print};
use isokern_core::__private::KernelDescription;
use std::sync::OnceLock;

/// The stages recurse as deep as a kernel's calls and expressions nest, which may be deeper than
/// the caller's stack allows. Only what is used of this is ever backed by memory.
const STACK_BYTES: usize = 256 << 20;

/// A kernel, which is lowered once however often it is printed.
pub struct Kernel {
    /// What its attribute left.
    pub description: KernelDescription,
    survey: OnceLock<Survey>,
    lowered: OnceLock<Result<Lowered, Error>>,
}

struct Lowered {
    module: Module,
    lines: UserLines,
    /// Whether no result can depend on the order of its atomics.
    atomics: Result<(), Error>,
}

impl Kernel {
    /// It does no work yet.
    pub fn new(description: KernelDescription) -> Self {
        Self { description, survey: OnceLock::new(), lowered: OnceLock::new() }
    }

    /// Prints the kernel, and all that it calls, as source text for a target.
    ///
    /// Given the bytes of the arguments, it makes their `Specialized` parts constants. `observer` is
    /// shown the IR after each pass.
    pub fn compile(
        &self,
        target: Target,
        options: &PrintOptions,
        arguments: Option<&[u8]>,
        observer: Observer<'_>,
    ) -> Result<Program, Error> {
        let lowered = self.lower()?;
        lowered.atomics.clone()?;
        on_deep_stack(|| {
            let prepared =
                passes::run(lowered.module.clone(), target, options, arguments, observer)?;
            Ok(print::kernel(prepared, target, options))
        })
    }

    /// Refuses the atomics that [`compile`](Self::compile) would, for a backend that needs no
    /// source. The inner error is that refusal; the outer says why the kernel could not be lowered.
    pub fn check_atomics(&self) -> Result<Result<(), Error>, Error> {
        self.lower().map(|lowered| lowered.atomics.clone())
    }

    /// It is far quicker than anything else here.
    pub fn survey(&self) -> Survey {
        *self.survey.get_or_init(|| Survey::of(&self.description))
    }

    /// Its locals as they are written, before any is optimised away.
    pub fn footprint(&self) -> Option<Footprint> {
        on_deep_stack(|| self.lower().map(|lowered| Footprint::of(&lowered.module))).ok()
    }

    /// What leads from a panic in isokern or in `core` back to the kernel's own source.
    pub fn user_lines(&self) -> Option<&UserLines> {
        self.lower().ok().map(|lowered| &lowered.lines)
    }

    fn lower(&self) -> Result<&Lowered, Error> {
        let lower = || {
            let (module, lines) = lower::kernel(&self.description)?;
            let atomics = atomics::check(&module, self.description.options);
            Ok(Lowered { module, lines, atomics })
        };
        self.lowered.get_or_init(|| on_deep_stack(lower)).as_ref().map_err(Clone::clone)
    }
}

/// Prints functions and types as a header for C++, CUDA and HIP.
pub fn header(exports: &Exports<'_>) -> Result<String, Error> {
    on_deep_stack(|| {
        let (module, mut interface) = lower::exports(exports)?;
        let module = passes::run_for_header(module, &mut interface.functions)?;
        print::header(&module, &interface, exports)
    })
}

fn on_deep_stack<T>(stage: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    crate::on_stack(STACK_BYTES, stage).unwrap_or_else(|cause| {
        Err(Error::Internal {
            location: crate::Location { file: file!(), line: line!() },
            detail: format!("there is no memory for its stack: {cause}"),
        })
    })
}
