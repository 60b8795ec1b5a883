//! The free functions of `core` that have a model.
//!
//! A macro cannot resolve a name, so this is a guess from how the call is spelled. Unless the path
//! starts at `core` or `std`, the code generator checks the guess against what rustc resolved.

use crate::names;
use syn::visit::{self, Visit};
use syn::{Ident, Path};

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
    let found = candidates.find(|(module, ..)| match names::parent(path) {
        Some(parent) => parent == *module,
        None => name == "drop" || is_imported(module, name),
    });
    found.map(|&(_, owner, _)| owner)
}

/// Whether the file that `name` stands in imports it from `module`, and defines no such function.
fn is_imported(module: &str, name: &Ident) -> bool {
    let source = name.span().local_file().and_then(|file| std::fs::read_to_string(file).ok());
    let file = source.filter(|text| text.contains(&format!("{module}::")));
    let Some(file) = file.and_then(|text| syn::parse_file(&text).ok()) else { return false };
    let mut search = Search { module, name, parent_fits: false, imported: false, defined: false };
    search.visit_file(&file);
    search.imported && !search.defined
}

struct Search<'a> {
    module: &'a str,
    name: &'a Ident,
    parent_fits: bool,
    imported: bool,
    defined: bool,
}

impl Visit<'_> for Search<'_> {
    fn visit_use_path(&mut self, path: &syn::UsePath) {
        let outer = std::mem::replace(&mut self.parent_fits, path.ident == self.module);
        visit::visit_use_path(self, path);
        self.parent_fits = outer;
    }

    fn visit_use_name(&mut self, used: &syn::UseName) {
        self.imported |= self.parent_fits && used.ident == *self.name;
    }

    fn visit_use_glob(&mut self, _: &syn::UseGlob) {
        self.imported |= self.parent_fits;
    }

    fn visit_item_fn(&mut self, function: &syn::ItemFn) {
        self.defined |= function.sig.ident == *self.name;
        visit::visit_item_fn(self, function);
    }
}
