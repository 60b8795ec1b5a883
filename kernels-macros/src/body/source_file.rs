//! What the file around a call says of the name that is called, which rustc does not tell a macro.

use crate::names;
use syn::visit::{self, Visit};
use syn::{Attribute, File, Ident, Item};

/// Whether the file imports `name` from `module`, and defines no such function.
pub fn imports(module: &str, name: &Ident) -> bool {
    let Some(file) = parse_if(name, |text| text.contains(&format!("{module}::"))) else {
        return false;
    };
    let mut search = Search::new(Some(module), name);
    search.visit_file(&file);
    search.imported && !search.defined
}

/// Whether `name` surely means a function of this file that has no attribute which could mark it.
pub fn is_unmarked(name: &Ident) -> bool {
    let starts = [format!("fn {name}("), format!("fn {name}<")];
    let defines = |line: &str| starts.iter().any(|start| line.contains(start));
    let is_marked = |line: &str| line.starts_with('#') && line.contains("gpu_");
    let may_be = |text: &str| {
        let lines: Vec<_> = text.lines().collect();
        let definitions: Vec<_> = (0..lines.len()).filter(|&at| defines(lines[at])).collect();
        let [at] = definitions[..] else { return false };
        let above = lines[..at].iter().rev().take_while(|line| line.starts_with(['#', '/']));
        !lines[at].starts_with(' ') && !above.chain([&lines[at]]).any(|line| is_marked(line))
    };
    let Some(file) = parse_if(name, may_be) else { return false };

    let is_plain = |attribute: &Attribute| {
        ["doc", "inline", "must_use", "allow"].contains(&names::last(attribute.path()).as_str())
    };
    let is_definition = |item: &Item| matches!(item, Item::Fn(it) if it.sig.ident == *name && it.attrs.iter().all(is_plain));
    // The file's own imports cannot hide its function, but those further in can.
    let mut search = Search::new(None, name);
    file.items.iter().filter(|it| !matches!(it, Item::Use(_))).for_each(|it| search.visit_item(it));
    !search.imported && file.items.iter().any(is_definition)
}

/// Parsing is slow, so the text is searched first.
fn parse_if(token: &Ident, is_worth_it: impl Fn(&str) -> bool) -> Option<File> {
    let text = std::fs::read_to_string(token.span().local_file()?).ok()?;
    is_worth_it(&text).then(|| syn::parse_file(&text).ok())?
}

struct Search<'a> {
    /// Where an import must come from to count. By default, anywhere but `super`.
    module: Option<&'a str>,
    name: &'a Ident,
    parent_fits: bool,
    imported: bool,
    defined: bool,
}

impl<'a> Search<'a> {
    fn new(module: Option<&'a str>, name: &'a Ident) -> Self {
        Self { module, name, parent_fits: false, imported: false, defined: false }
    }
}

impl Visit<'_> for Search<'_> {
    fn visit_use_path(&mut self, path: &syn::UsePath) {
        let fits = self.module.map_or(path.ident != "super", |module| path.ident == module);
        let outer = std::mem::replace(&mut self.parent_fits, fits);
        visit::visit_use_path(self, path);
        self.parent_fits = outer;
    }

    fn visit_use_name(&mut self, used: &syn::UseName) {
        self.imported |= self.parent_fits && used.ident == *self.name;
    }

    fn visit_use_glob(&mut self, _: &syn::UseGlob) {
        self.imported |= self.parent_fits;
    }

    fn visit_use_rename(&mut self, used: &syn::UseRename) {
        self.imported |= self.module.is_none() && used.rename == *self.name;
    }

    fn visit_item_fn(&mut self, function: &syn::ItemFn) {
        self.defined |= function.sig.ident == *self.name;
        visit::visit_item_fn(self, function);
    }
}
