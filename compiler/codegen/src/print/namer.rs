//! Every printed identifier that comes from Rust is made here.
//!
//! Vendors' compilers predefine thousands of names, so each kind of name has a shape that none of
//! theirs has. Only locals and fields, which may hide a function, rely on a list.

use std::collections::HashMap;

/// Long enough for a generic type with two arguments.
const LONGEST: usize = 48;

/// The lower-case keywords and macros of C, C++, CUDA, HIP and OpenCL C, and every name that
/// printed code refers to.
const RESERVED: &str = "
    alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char class
    co_await co_return co_yield compl complex concept const const_cast constant consteval constexpr
    constinit continue decltype default defined delete do double dynamic_cast else enum errno
    explicit export extern false float for friend generic global goto half if imaginary inline int
    kernel linux local long math_errhandling mutable namespace new noexcept not not_eq nullptr
    operator or or_eq pipe private protected public quad read_only read_write register
    reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast
    stderr stdin stdout struct switch template this thread_local throw true try typedef typeid
    typename typeof typeof_unqual uchar uint ulong uniform union unix unsigned ushort using vec_step
    virtual void volatile while write_only xor xor_eq
    as_double as_float as_uint as_ulong barrier ceil ceilf clz fabs fabsf floor floorf fma fmaf fmod
    fmodf get_global_id get_group_id get_local_id get_local_size mul_hi popcount printf rint rintf
    sqrt sqrtf trunc truncf b8 f32 f64 i8 i16 i32 i64 i386 u8 u16 u32 u64";

/// Functions, helpers, atomics, and the macros that name OpenCL's extensions.
const RESERVED_PREFIXES: &[&str] = &["fn_", "rs_", "atom_", "atomic_", "cl_", "cles_"];

/// Hands out names that differ from each other.
#[derive(Default)]
pub(super) struct Namer {
    /// For each name in use, the last number that was tried after it.
    taken: HashMap<String, u32>,
}

impl Namer {
    /// For a local, a field or a label. Lower case keeps it clear of nearly all macros.
    pub fn variable(&mut self, name: &str) -> String {
        let name = words(name).to_ascii_lowercase();
        let is_vector = name
            .strip_suffix("16")
            .or_else(|| name.strip_suffix(['2', '3', '4', '8']))
            .is_some_and(is_keyword);
        if !name.starts_with(|first: char| first.is_ascii_alphabetic())
            || has_reserved_prefix(&name)
        {
            self.unique(format!("v{name}"), "")
        } else if is_keyword(&name) || is_vector || name.ends_with("_t") {
            self.unique(name, "_")
        } else {
            self.unique(name, "")
        }
    }

    pub fn function(&mut self, name: &str) -> String {
        self.unique(format!("fn_{}", words(name)), "")
    }

    pub fn kernel(&mut self, name: &str) -> String {
        self.unique(format!("isokern_{}", words(name)), "")
    }

    pub fn ty(&mut self, name: &str) -> String {
        self.unique(capitalised(name, "Tuple"), "_t")
    }

    pub fn constant(&mut self, name: &str) -> String {
        self.unique(capitalised(name, "Table"), "_c")
    }

    fn unique(&mut self, stem: String, suffix: &str) -> String {
        let stem = stem.trim_end_matches('_');
        let first = format!("{stem}{suffix}");
        let mut name = first.clone();
        while self.taken.contains_key(&name) {
            let number = self.taken.get_mut(&first).expect("it was the first to be tried");
            *number += 1;
            name = format!("{stem}_{number}{suffix}");
        }
        self.taken.insert(name.clone(), 1);
        name
    }
}

fn is_keyword(word: &str) -> bool {
    RESERVED.split_whitespace().any(|known| known == word)
}

fn has_reserved_prefix(name: &str) -> bool {
    RESERVED_PREFIXES.iter().any(|prefix| format!("{name}_").starts_with(prefix))
}

/// Whether the language, or a name that is made here, could clash with this one.
pub(super) fn is_reserved(name: &str) -> bool {
    is_keyword(name)
        || has_reserved_prefix(name)
        || name.contains("__")
        || name.starts_with("ISOKERN_")
        || ["_t", "_c"].iter().any(|suffix| name.ends_with(suffix))
}

/// The ASCII letters and digits of a name, with one underscore for each gap.
fn words(name: &str) -> String {
    let mut name = name.replace("r#", "");
    // A module's path is in lower case, unlike the type in `Type::method`.
    while let Some((before, after)) = name.split_once("::") {
        let start = before.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_').len();
        let is_module = before[start..].starts_with(char::is_lowercase);
        name = format!("{} {after}", if is_module { &before[..start] } else { before });
    }
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut joined = words.collect::<Vec<_>>().join("_");
    joined.truncate(LONGEST);
    joined.trim_end_matches('_').to_owned()
}

pub(super) fn capitalised(name: &str, kind: &str) -> String {
    let kind = if name.starts_with('&') { "Slice" } else { kind };
    let mut words = words(name);
    if !name.starts_with(|first: char| first.is_ascii_alphabetic()) {
        words = format!("{kind}_{words}");
    }
    words[..1].make_ascii_uppercase();
    words
}
