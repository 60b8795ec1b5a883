use crate::Location;

/// Why a kernel cannot be compiled for a device.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The kernel is valid Rust, but outside the device language.
    #[error("{location}: {reason}")]
    #[non_exhaustive]
    Unsupported {
        /// The line at fault.
        location: Location,
        /// What is wrong there, and what to write instead.
        reason: String,
    },
    /// Its functions call themselves, which no stack is sure to have room for.
    #[error("{location}: {reason}")]
    #[non_exhaustive]
    Recursion {
        /// The call that closes the cycle.
        location: Location,
        /// Names the functions.
        reason: String,
    },
    /// The kernel is too large in some respect.
    #[error("{location}: {what} exceeds the limit of {limit}")]
    #[non_exhaustive]
    Limit {
        /// The line at fault.
        location: Location,
        /// What is too large.
        what: &'static str,
        /// The most that is allowed.
        limit: usize,
    },
    /// A fault in isokern.
    #[error("{location}: internal error in isokern's code generator: {detail}")]
    #[non_exhaustive]
    Internal {
        /// The line being compiled.
        location: Location,
        /// What was found.
        detail: String,
    },
}
