//! Kernels that were compiled ahead of time.
//!
//! A program still prints each kernel, and finds its binary by the hash of that source. So a binary
//! is used only for the very code that it was compiled from.

mod build;
mod file;

pub use build::Destination;

use crate::{Context, Failure, Source, cache};
use std::fmt;
use std::sync::Arc;

/// The `isokern` crate has the public type.
#[derive(Clone)]
pub struct Bundle(Arc<[Section]>);

/// The kernels for one architecture.
pub(crate) struct Section {
    backend: String,
    /// What [`Backend::rank_of`](crate::Backend::rank_of) is asked about.
    architecture: String,
    /// The architecture whose launch bounds the kernels have.
    pub printed_for: String,
    /// The versions of isokern and of the compiler, for people to read.
    made_by: String,
    entries: Vec<Entry>,
}

struct Entry {
    /// For people to read.
    kernel: String,
    key: Key,
    binary: Vec<u8>,
}

type Key = [u8; 32];

fn key(source: Source<'_>) -> Key {
    cache::key(b"isokern bundle", "", source).into()
}

impl Context {
    /// The part of the bundle that suits the device best. Native code needs none.
    pub(crate) fn bundled(&self) -> Result<Option<&Section>, Failure> {
        let Some(bundle) = self.settings.bundle.as_ref().filter(|_| !self.is_native()) else {
            return Ok(None);
        };
        let target = self.backend.target().map(|it| it.name());
        let own = bundle.0.iter().filter(|section| Some(section.backend.as_str()) == target);
        let ranked = own.filter_map(|it| Some((self.backend.rank_of(&it.architecture)?, it)));
        let best = ranked.max_by_key(|(rank, _)| *rank).ok_or_else(|| {
            let needed = &self.info().architecture;
            Failure::bundle(format!("the bundle has nothing for {needed}, only for {bundle:?}"))
        })?;
        Ok(Some(best.1))
    }
}

impl Section {
    pub fn binary(&self, kernel: &str, source: Source<'_>) -> Result<&[u8], Failure> {
        let key = key(source);
        if let Some(entry) = self.entries.iter().find(|entry| entry.key == key) {
            return Ok(&entry.binary);
        }
        let made_by = self.made_by.escape_debug();
        let what = if self.entries.iter().any(|entry| entry.kernel == kernel) {
            format!("has other code for this kernel, from {made_by}")
        } else {
            "lacks this kernel".to_owned()
        };
        Err(Failure::bundle(format!("the bundle does not match this program: it {what}")))
    }
}

/// Lists the architectures.
impl fmt::Debug for Bundle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.iter().map(|section| &section.architecture)).finish()
    }
}
