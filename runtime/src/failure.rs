use crate::Location;
use isokern_core::__private::UnitKind;
use std::ffi::NulError;

/// What went wrong.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Failure {
    /// A library, a driver or the device itself is missing.
    #[error("{reason}; {remedy}")]
    #[non_exhaustive]
    Unavailable {
        /// What is missing.
        reason: String,
        /// How to get it.
        remedy: String,
    },
    /// An allocation did not fit.
    #[error("out of memory while allocating {bytes} bytes")]
    #[non_exhaustive]
    OutOfMemory {
        /// The size asked for.
        bytes: usize,
    },
    /// The vendor's compiler refused printed source.
    #[error(
        "{}the device compiler failed:\n{log}",
        location.map(|at| format!("{at}: ")).unwrap_or_default()
    )]
    #[non_exhaustive]
    Compile {
        /// What the compiler said, with the Rust line behind each printed line that it names.
        log: String,
        /// The Rust line behind the first error, if the compiler named a place.
        location: Option<Location>,
    },
    /// A call into the vendor's library failed.
    #[error("{call} failed: {status}")]
    #[non_exhaustive]
    Vendor {
        /// The function.
        call: &'static str,
        /// The vendor's name for the error.
        status: String,
    },
    /// A device's name is not one of the forms that isokern knows.
    #[error(
        "unknown device {name:?}: use auto, cpu, opencl, cuda, hip, cuda-simulated or hip-simulated, \
         with an optional index as in cuda:1"
    )]
    #[non_exhaustive]
    UnknownDevice {
        /// The name that was given.
        name: String,
    },
    /// The self-test found arithmetic that differs from every other backend's.
    #[error("the device cannot give identical bits: {reason}")]
    #[non_exhaustive]
    Inexact {
        /// What was computed, what came out, and what should have.
        reason: String,
    },
    /// A kernel cannot be turned into device source.
    #[error(transparent)]
    Language(#[from] isokern_codegen::Error),
    /// A kernel computes with `f64`, and the device does not.
    #[error("the kernel computes with f64, which this device lacks")]
    NoF64,
    /// Something is too large for the device, or for a limit that the program set.
    #[error("{what} would be {needed}, and the limit is {limit}")]
    #[non_exhaustive]
    Limit {
        /// The quantity, with its unit.
        what: &'static str,
        /// How much was asked for.
        needed: usize,
        /// How much there is.
        limit: usize,
    },
    /// A view does not fit its launch. Nothing has run.
    #[error("the argument `{name}` does not fit: {reason}")]
    #[non_exhaustive]
    Argument {
        /// Which view, counted from 1 in the order of the parameters and their fields. Plain values
        /// and absent views do not count.
        view: usize,
        /// The kernel's parameter, and the fields within it, as in `hits.charge`.
        name: String,
        /// How it fails to fit.
        reason: String,
    },
    /// The views given to an algorithm do not fit together, or memory or a stream cannot be
    /// borrowed. Nothing has been changed.
    #[error("{reason}")]
    #[non_exhaustive]
    Input {
        /// How they fail to fit.
        reason: String,
    },
    /// A bundle cannot be read or written, or does not hold what the device needs.
    #[error("{reason}")]
    #[non_exhaustive]
    Bundle {
        /// What is wrong with it.
        reason: String,
    },
    /// A read or write reaches past the end of its buffer.
    #[error("{count} elements from index {first} do not lie inside a buffer of {len}")]
    #[non_exhaustive]
    OutOfRange {
        /// The first element asked for.
        first: usize,
        /// How many were asked for.
        count: usize,
        /// The length of the buffer.
        len: usize,
    },
    /// An audit has run a launch again on the CPU, with another outcome. The device or its driver is
    /// at fault, or else `unsafe` code in the kernel.
    #[error(
        "the audit found {found}{}, where the CPU gives {expected}",
        element.map(|(view, index)| format!(" in element {index} of view {view}")).unwrap_or_default()
    )]
    #[non_exhaustive]
    Audit {
        /// The first view that differs, counted as in [`Failure::Argument`], and its first such
        /// element. `None` if the two runs differ in a failed check.
        element: Option<(usize, usize)>,
        /// The device's bits, or its failed check.
        found: String,
        /// The CPU's.
        expected: String,
    },
    /// An index, an `assert!` or a division failed in a running kernel. What the launch was to write
    /// then gives this error, until it is written again.
    ///
    /// Of several, it is the one that a loop over the items or blocks, and their steps, meets first.
    #[error("{} {item}: {file}:{line}: {message}", if *is_block { "block" } else { "item" })]
    #[non_exhaustive]
    Check {
        /// The index of the item or block.
        item: usize,
        /// Whether the kernel runs blocks.
        is_block: bool,
        /// What failed, in the words of Rust's panic.
        message: String,
        /// The file, as `file!()` names it.
        file: String,
        /// The line, counted from 1.
        line: u32,
    },
}

#[doc(hidden)]
impl Failure {
    pub fn unavailable(reason: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self::Unavailable { reason: reason.into(), remedy: remedy.into() }
    }

    pub fn out_of_memory(bytes: usize) -> Self {
        Self::OutOfMemory { bytes }
    }

    pub fn compile(log: impl Into<String>) -> Self {
        Self::Compile { log: log.into(), location: None }
    }

    pub fn vendor(call: &'static str, status: impl Into<String>) -> Self {
        Self::Vendor { call, status: status.into() }
    }

    pub fn unknown_device(name: &str) -> Self {
        Self::UnknownDevice { name: name.to_owned() }
    }

    pub fn inexact(reason: String) -> Self {
        Self::Inexact { reason }
    }

    pub fn input(reason: String) -> Self {
        Self::Input { reason }
    }

    pub fn bundle(reason: String) -> Self {
        Self::Bundle { reason }
    }

    pub fn check(unit: UnitKind, item: usize, message: String, file: &str, line: u32) -> Self {
        Self::Check { item, is_block: unit != UnitKind::Item, message, file: file.to_owned(), line }
    }

    /// Succeeds if `needed` is within `limit`.
    pub fn limit(what: &'static str, needed: usize, limit: usize) -> Result<(), Self> {
        if needed <= limit { Ok(()) } else { Err(Self::Limit { what, needed, limit }) }
    }
}

/// A vendor's compiler takes its source, options and names as C strings.
#[doc(hidden)]
impl From<NulError> for Failure {
    fn from(error: NulError) -> Self {
        Self::compile(error.to_string())
    }
}
