//! What the file around a call says of the name that is called, which rustc does not tell a macro.

use crate::names;
use std::cell::RefCell;
use std::collections::HashMap;
use syn::visit::{self, Visit};
use syn::{Attribute, File, Ident, Item};

/// Whether the file imports `name` from `module`, and defines no such function.
pub fn imports(module: &str, name: &Ident) -> bool {
    let Some(file) = parse_if(name, |index| index.text.contains(&format!("{module}::"))) else {
        return false;
    };
    let mut search = Search::new(Some(module), name);
    search.visit_file(&file);
    search.imported && !search.defined
}

/// Whether `name` surely means a function of this file that has no attribute which could mark it.
pub fn is_unmarked(name: &Ident) -> bool {
    let may_be = |index: &Index| index.seems_unmarked.get(&name.to_string()) == Some(&true);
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
fn parse_if(token: &Ident, is_worth_it: impl Fn(&Index) -> bool) -> Option<File> {
    thread_local!(static LATEST: RefCell<Index> = RefCell::default());
    let text = std::fs::read_to_string(token.span().local_file()?).ok()?;
    LATEST.with_borrow_mut(|index| {
        if index.text != text {
            *index = Index::of(text);
        }
        is_worth_it(index).then(|| syn::parse_file(&index.text).ok())?
    })
}

/// What a glance at a file tells. It is kept, or each call in a file would search all of it.
#[derive(Default)]
struct Index {
    text: String,
    /// By function: whether it is defined once, at the margin, under no attribute of ours.
    seems_unmarked: HashMap<String, bool>,
}

impl Index {
    fn of(text: String) -> Self {
        let (mut seems_unmarked, mut is_marked) = (HashMap::new(), false);
        for line in text.lines() {
            is_marked |= line.starts_with('#') && line.contains("gpu_");
            let name = line.split_once("fn ").and_then(|(_, rest)| rest.split(['(', '<']).next());
            if let Some(name) = name {
                let is_first = !seems_unmarked.contains_key(name);
                seems_unmarked
                    .insert(name.into(), is_first && !is_marked && !line.starts_with(' '));
            }
            is_marked &= name.is_none() && line.starts_with(['#', '/']);
        }
        Self { text, seems_unmarked }
    }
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
