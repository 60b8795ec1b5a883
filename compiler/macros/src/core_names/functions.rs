//! The free functions of `core` that have a model.
//!
//! A macro cannot resolve a name, so this is a guess from how the call is spelled. The code
//! generator checks it against what rustc resolved.

use super::imports::imports;
use crate::{crate_index, names};
use syn::Path;

/// The functions of numbers that take no `self`.
pub const NUMBER_FUNCTIONS: [&str; 6] =
    ["from_bits", "from_le_bytes", "from_be_bytes", "from_ne_bytes", "from_be", "from_le"];

/// The functions of traits that take no `self`.
pub const CONSTRUCTORS: [&str; 3] = ["from", "try_from", "default"];

/// Each module, the type that holds its models, and their names.
const MODELLED: [(&str, &str, &[&str]); 4] = [
    ("mem", "Functions", &["swap", "replace", "take", "drop"]),
    ("cmp", "Functions", &["min", "max"]),
    ("array", "Functions", &["from_fn"]),
    ("iter", "IteratorFunctions", &["zip", "once", "repeat", "successors", "from_fn"]),
];

/// The type that holds the model of the function at `path`, if that seems to be `core`'s.
pub fn model_owner(path: &Path) -> Option<&'static str> {
    let name = &path.segments.last()?.ident;
    let mut candidates = MODELLED.iter().filter(|it| it.2.iter().any(|known| name == known));
    let (index, first) = (crate_index::get(), &path.segments[0].ident);
    let is_own = || index.is_defined_beside(first) && index.has_marked_function(&name.to_string());
    let is_of_prelude =
        || name == "drop" && !index.has_marked_function("drop") && !index.is_a_new_name(name);
    let found = candidates.find(|(module, ..)| match names::parent(path) {
        Some(parent) => parent == *module && !is_own(),
        None => is_of_prelude() || imports(module, name),
    });
    found.map(|&(_, owner, _)| owner)
}
