//! Named, typed arrays: what a pipeline reads and writes.

mod array;
mod difference;
mod element;
mod error;
mod file_kind;
mod npy;
mod read;
mod write;

pub use array::Array;
pub(crate) use array::{Unconvertible, coordinates, with_room};
pub use difference::{Difference, ElementDifference, Mismatch};
pub use element::Element;
pub(crate) use element::Number;
pub use error::{ArchiveError, Unreadable};
pub(crate) use write::{Pieces, write_archive};

use std::collections::BTreeMap;

/// The contents of an `.npz` file.
#[derive(Clone, Debug, Default)]
pub struct Arrays {
    /// An archive may hold strings, objects and the like. That matters only if they are asked for.
    entries: BTreeMap<String, Result<Array, Unreadable>>,
}

impl Arrays {
    pub(crate) const NONE: &Self = &Self { entries: BTreeMap::new() };

    /// No arrays.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an array, or replaces the one of that name.
    pub fn insert(&mut self, name: &str, array: impl Into<Array>) {
        self.entries.insert(name.to_owned(), Ok(array.into()));
    }

    /// [`insert`](Self::insert), for chaining.
    #[must_use]
    pub fn with(mut self, name: &str, array: impl Into<Array>) -> Self {
        self.insert(name, array);
        self
    }

    /// Drops an array, if there is one of that name.
    pub fn remove(&mut self, name: &str) {
        self.entries.remove(name);
    }

    /// The array of that name, if there is one and it holds numbers.
    pub fn get(&self, name: &str) -> Option<&Array> {
        self.entry(name)?.as_ref().ok()
    }

    /// Every name, in alphabetical order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(String::as_str)
    }

    /// The number of elements in all the arrays together.
    pub fn element_count(&self) -> usize {
        self.entries.values().flatten().map(Array::len).sum()
    }

    /// Moves all of `other`'s arrays here, in place of any of the same name.
    pub fn append(&mut self, mut other: Self) {
        self.entries.append(&mut other.entries);
    }

    /// Each array that holds numbers, in alphabetical order.
    pub fn into_arrays(self) -> impl Iterator<Item = (String, Array)> {
        self.entries.into_iter().filter_map(|(name, array)| Some((name, array.ok()?)))
    }

    /// Adds an entry that holds no numbers, which matters only if a pipeline asks for it.
    #[doc(hidden)]
    pub fn insert_unreadable(&mut self, name: &str, numpy_type: &str) {
        self.entries.insert(name.to_owned(), Err(Unreadable::Type(numpy_type.to_owned())));
    }

    pub(crate) fn entry(&self, name: &str) -> Option<&Result<Array, Unreadable>> {
        self.entries.get(name)
    }
}
