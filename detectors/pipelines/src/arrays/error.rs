use std::io;
use std::path::PathBuf;

/// Why an `.npz` file could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ArchiveError {
    /// The file could not be opened, or is not a whole zip archive.
    #[error("cannot read {path:?} as an .npz archive: {cause}")]
    #[non_exhaustive]
    Read {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: io::Error,
    },
    /// The file is no archive, and does not hold whole rows of the array that it would then stand for.
    #[error("cannot read {path:?} as an .npz archive, or as `{name}` alone: {cause}")]
    #[non_exhaustive]
    Plain {
        /// The file.
        path: PathBuf,
        /// The array.
        name: &'static str,
        /// What went wrong.
        cause: io::Error,
    },
    /// One array is damaged or too large.
    #[error("cannot read the array `{}` of {path:?}: {cause}", name.escape_debug())]
    #[non_exhaustive]
    Array {
        /// The file.
        path: PathBuf,
        /// The array.
        name: String,
        /// What went wrong.
        cause: io::Error,
    },
    /// The file could not be written. Whatever was there before is unchanged.
    #[error("cannot write {path:?}: {cause}")]
    #[non_exhaustive]
    Write {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: io::Error,
    },
}

/// Why an entry of an intact archive is not an array of numbers.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unreadable {
    /// Its header is missing, malformed, too long or too deeply nested.
    #[error("it has no .npy header of a plain array")]
    Header,
    /// It has this NumPy type.
    #[error("its type is {}, not bool, an integer, float32 or float64", .0.escape_debug())]
    Type(String),
}
