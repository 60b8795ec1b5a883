use std::fmt::Display;
use std::path::PathBuf;

/// Why a pipeline gave no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input breaks a rule of the pipeline.
    #[error(transparent)]
    Rejected(#[from] Rejection),
    /// The device failed.
    #[error(transparent)]
    Device(#[from] isokern::Error),
    /// Pages need the tables that map channels to pads, and no folder is known.
    #[error(
        "array `pages`: link-based and dense pages need O2's channel mapping; give the folder of \
         its TABLE-*.txt files with --mapping, or set O2_ROOT"
    )]
    NoMapping,
    /// Those tables are missing or damaged.
    #[error("cannot read the channel mapping from {path:?}: {reason}")]
    #[non_exhaustive]
    Mapping {
        /// The file or folder.
        path: PathBuf,
        /// What is wrong with it.
        reason: String,
    },
    /// A generator was asked for input that it cannot make.
    #[error("cannot generate input for {pipeline}: {reason}")]
    #[non_exhaustive]
    Generate {
        /// The pipeline's name.
        pipeline: &'static str,
        /// Why not.
        reason: String,
    },
}

/// Input that a pipeline refuses. It prints as one line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("array `{array}`: {reason}")]
#[non_exhaustive]
pub struct Rejection {
    /// The array or setting at fault.
    pub array: &'static str,
    /// What is wrong with it.
    pub reason: String,
}

impl Rejection {
    pub(crate) fn new(array: &'static str, reason: impl Display) -> Self {
        Self { array, reason: reason.to_string() }
    }

    /// Rejects a setting unless it is `valid`. The message ends in "but" and the `rule`.
    pub(crate) fn unless(
        valid: bool,
        setting: &'static str,
        value: impl Display,
        rule: impl Display,
    ) -> Result<(), Self> {
        if valid { Ok(()) } else { Err(Self::new(setting, format!("is {value}, but {rule}"))) }
    }
}
