//! Whether a bare name seems to be imported from a module of `core`.

use syn::Ident;
use syn::visit::{self, Visit};

/// Whether the file imports `name` from `module`, and defines no such function.
pub fn imports(module: &str, name: &Ident) -> bool {
    let text = name.span().local_file().and_then(|file| std::fs::read_to_string(file).ok());
    // Parsing is slow, so the text is searched first.
    let text = text.filter(|text| text.contains(&format!("{module}::")));
    let Some(file) = text.and_then(|text| syn::parse_file(&text).ok()) else { return false };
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
