//! The pipelines and their files, as a user of the library sees them.

mod archives;
mod differences;
