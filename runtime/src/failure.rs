/// Why a backend could not do what it was asked.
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
    #[error("the device compiler failed:\n{log}")]
    #[non_exhaustive]
    Compile {
        /// What the compiler said.
        log: String,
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
        Self::Compile { log: log.into() }
    }

    pub fn vendor(call: &'static str, status: impl Into<String>) -> Self {
        Self::Vendor { call, status: status.into() }
    }
}
