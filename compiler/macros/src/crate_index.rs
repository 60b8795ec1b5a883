//! What a glance at the source of the crate being built tells of its functions.
//!
//! It misses what a macro makes up, so it never shows that code may run on a device. It only finds
//! reasons to refuse, questions for rustc, and better words for an error.

use crate::invocation::INVOCATION;
use crate::source_text::SourceText;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

#[derive(Default)]
pub struct CrateIndex {
    methods: Vec<Method>,
    /// A name, and the type that it is an alias or an import of.
    aliases: HashSet<(String, String)>,
    functions: HashSet<String>,
    marked_functions: HashSet<String>,
    /// The name of each module, trait, struct and enum, with its file.
    definitions: HashSet<(String, PathBuf)>,
    /// Each word that follows an `as`, with its file.
    new_names: HashSet<(String, PathBuf)>,
    /// The name of each trait that is not marked, with that of each of its functions.
    unmarked_traits: Vec<(String, String)>,
    pub is_known: bool,
}

/// A function in an `impl` without a trait.
pub struct Method {
    /// Empty if it is a macro's variable.
    pub owner: String,
    /// The file and line of that name, if the type is defined right beside the `impl`.
    pub definition: Option<(PathBuf, usize)>,
    pub name: String,
    pub is_marked: bool,
    pub is_public: bool,
    /// It has type parameters, or perhaps only lifetimes.
    pub is_generic: bool,
}

pub fn get() -> &'static CrateIndex {
    static INDEX: LazyLock<CrateIndex> = LazyLock::new(|| {
        let mut index = CrateIndex::default();
        if let Some(root) = &INVOCATION.root {
            index.add_file(root, root.parent().unwrap_or(root), 0);
        }
        index
    });
    &INDEX
}

/// A `#[path]` can lead in a circle.
const MAX_MODULE_DEPTH: usize = 32;

impl CrateIndex {
    pub fn methods(&self) -> impl Iterator<Item = &Method> {
        self.methods.iter()
    }

    pub fn is_alias(&self, alias: &str, of: &str) -> bool {
        self.aliases.contains(&(alias.into(), of.into()))
    }

    pub fn has_function(&self, name: &str) -> bool {
        self.functions.contains(name)
    }

    pub fn has_marked_function(&self, name: &str) -> bool {
        self.marked_functions.contains(name)
    }

    /// Whether the file that holds a name also defines a module, a trait or a type of that name.
    pub fn is_defined_beside(&self, name: &syn::Ident) -> bool {
        let file = name.span().local_file();
        file.is_some_and(|file| self.definitions.contains(&(name.to_string(), file)))
    }

    /// Whether the file that holds a name seems to import something else under it.
    pub fn is_a_new_name(&self, name: &syn::Ident) -> bool {
        let file = name.span().local_file();
        file.is_some_and(|file| self.new_names.contains(&(name.to_string(), file)))
    }

    /// Whether the crate has such a method, and none of that name without its mark.
    pub fn has_only_marked_methods(&self, name: &str) -> bool {
        let mut alike = self.methods.iter().filter(|it| it.name == name).peekable();
        alike.peek().is_some() && alike.all(|it| it.is_marked)
    }

    pub fn unmarked_traits_with(&self, method: &str) -> impl Iterator<Item = &str> {
        self.unmarked_traits.iter().filter(move |it| it.1 == method).map(|it| it.0.as_str())
    }

    /// `folder` holds the files of its modules.
    fn add_file(&mut self, file: &Path, folder: &Path, depth: usize) {
        let Some(source) = SourceText::read(file).filter(|_| depth < MAX_MODULE_DEPTH) else {
            return;
        };
        self.is_known = true;
        let mut inline_modules: Vec<(usize, &str)> = Vec::new();
        for at in source.words("mod") {
            inline_modules.retain(|&(end, _)| at < end);
            let (name, after) = source.word_at(at + "mod".len());
            self.definitions.insert((name.into(), file.into()));
            if source.code.get(after) == Some(&b'{') {
                inline_modules.extend(source.end_of_brackets(after).map(|end| (end, name)));
                continue;
            }
            let own = inline_modules.iter().fold(folder.to_owned(), |path, it| path.join(it.1));
            let attributes = source.attributes_before(source.start_of_item(at));
            let chosen =
                attributes.iter().find_map(|it| it.strip_prefix("path")?.split('"').nth(1));
            match chosen.and_then(|path| Some(file.parent()?.join(path))) {
                Some(path) => self.add_file(&path, path.parent().unwrap_or(&path), depth + 1),
                None => {
                    for path in [own.join(format!("{name}.rs")), own.join(name).join("mod.rs")] {
                        self.add_file(&path, &own.join(name), depth + 1);
                    }
                }
            }
        }
        self.add_items(&source, file);
    }

    fn add_items(&mut self, source: &SourceText, file: &Path) {
        let has = |at: usize, marks: &[&str]| {
            let attributes = source.attributes_before(source.start_of_item(at));
            attributes.iter().any(|it| marks.iter().any(|mark| it.contains(mark)))
        };
        let marks = ["gpu_hd", "gpu_d", "kernel"];
        let functions: Vec<_> = source.words("fn").collect();
        let name_at = |at: usize| source.word_at(at + "fn".len());
        self.functions.extend(functions.iter().map(|&at| name_at(at).0.to_owned()));
        let marked = functions.iter().filter(|&&at| has(at, &marks));
        self.marked_functions.extend(marked.map(|&at| name_at(at).0.to_owned()));

        let mut types = Vec::new();
        for keyword in ["trait", "struct", "enum"] {
            for at in source.words(keyword) {
                let (name, after) = source.word_at(at + keyword.len());
                self.definitions.insert((name.into(), file.into()));
                types.push((name, at));
                if keyword == "trait" && !has(at, &marks) {
                    let end =
                        source.find(after, b"{").and_then(|open| source.end_of_brackets(open));
                    let inside =
                        functions.iter().filter(|&&it| (at..end.unwrap_or(at)).contains(&it));
                    self.unmarked_traits
                        .extend(inside.map(|&it| (name.into(), name_at(it).0.into())));
                }
            }
        }

        for at in source.words("impl") {
            let Some((owner, open)) = inherent_owner(source, at) else { continue };
            let (end, is_marked) = (source.end_of_brackets(open).unwrap_or(open), has(at, &marks));
            let first = functions.partition_point(|&function| function < open);
            let mut beside =
                types.iter().filter(|it| it.0 == owner && source.are_side_by_side(it.1, at));
            // Of several, `#[cfg]` keeps one.
            let only = beside.next().filter(|_| beside.next().is_none());
            let definition = only.map(|it| (file.to_owned(), source.line_at(it.1)));
            let mut covered = open;
            for &function in functions[first..].iter().take_while(|&&it| it < end) {
                let (name, after) = name_at(function);
                if function < covered || name.is_empty() {
                    continue;
                }
                let body = source.find(after, b"{").unwrap_or(end);
                covered = source.end_of_brackets(body).unwrap_or(end);
                let visibility = source.text[source.start_of_item(function)..function].trim();
                self.methods.push(Method {
                    owner: owner.into(),
                    definition: definition.clone(),
                    name: name.into(),
                    is_marked: is_marked && !has(function, &["host_only"]),
                    is_public: ["pub", "pub(crate)"]
                        .contains(&visibility.split(' ').next().unwrap_or("")),
                    is_generic: source.code[after] == b'<'
                        || source.text[after..body].contains("impl "),
                });
            }
        }
        for at in source.words("type") {
            let (alias, after) = source.word_at(at + "type".len());
            if let Some(sign) = source.find(after, b"=;").filter(|&it| source.code[it] == b'=') {
                self.aliases.insert((alias.into(), last_segment(source, sign + 1).0.into()));
            }
        }
        for at in source.words("as") {
            let (before, alias) = (source.text[..at].trim_end(), source.word_at(at + "as".len()).0);
            self.new_names.insert((alias.into(), file.into()));
            let original = before.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next();
            if let Some(original) = original.filter(|it| it.starts_with(char::is_uppercase)) {
                self.aliases.insert((alias.into(), original.into()));
            }
        }
    }
}

/// The type of the `impl` at an offset and the start of its body, unless it is of a trait.
fn inherent_owner(source: &SourceText, at: usize) -> Option<(&str, usize)> {
    let starts_item = |last: &u8| b";{}])".contains(last);
    source.code[..at].trim_ascii_end().last().is_none_or(starts_item).then_some(())?;
    let after_generics = source.after_angle_brackets(source.word_at(at).1);
    let open = source.find(after_generics, b"{")?;
    let header = source.text[after_generics..open].split("where").next()?;
    if header.split_whitespace().any(|word| word == "for") {
        return None;
    }
    Some((last_segment(source, after_generics).0, open))
}

/// The last name in the path that starts at an offset, and the offset after it.
fn last_segment(source: &SourceText, at: usize) -> (&str, usize) {
    let (name, after) = source.word_at(at);
    if source.code[after..].starts_with(b"::") {
        last_segment(source, after + 2)
    } else {
        (name, after)
    }
}

#[test]
fn finds_the_methods_of_a_type_and_their_marks() {
    let mut index = CrateIndex::default();
    index.add_items(&SourceText::new(
        "impl<F: Fn() -> u8> a::Cell<F> { pub const fn max(self) { fn inner() {} } fn min<T>() {} }
         #[gpu_hd] impl Cell { fn ok() {} #[host_only] pub(super) fn slow(_: impl Copy) {} }
         impl Ord for Cell { fn cmp() {} } // impl Cell { fn gone() {} }
         macro_rules! m { ($t:ty) => { impl $t { pub fn made() {} } } }
         type Pad = a::Cell<u8>; #[gpu_hd] pub unsafe fn free() -> impl Copy {}"
            .into(),
    ), Path::new("lib.rs"));
    let found = index.methods().map(|it| {
        (
            it.owner.as_str(),
            it.name.as_str(),
            [it.is_marked, it.is_public, it.is_generic].map(u8::from),
        )
    });
    let expected = [
        ("Cell", "max", [0, 1, 0]),
        ("Cell", "min", [0, 0, 1]),
        ("Cell", "ok", [1, 0, 0]),
        ("Cell", "slow", [0, 0, 1]),
        ("", "made", [0, 1, 0]),
    ];
    assert_eq!(found.collect::<Vec<_>>(), expected);
    assert!(index.is_alias("Pad", "Cell") && index.has_marked_function("free"));
}
