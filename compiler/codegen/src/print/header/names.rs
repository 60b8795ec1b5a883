//! The names that C++ code uses. They are never changed to avoid a clash, since they would then
//! depend on what else is exported.

use crate::export::{Interface, Name};
use crate::print::namer::{capitalised, is_reserved};
use crate::{Error, Location};
use std::collections::HashMap;

/// What every header declares, and what would hide the standard library.
const OWN: [&str; 6] = ["Slice", "Status", "canonicalise", "detail", "std", "why_bits_differ"];

/// Checks every name, and gives one for each type.
pub(super) fn choose(namespace: &Name, interface: &Interface) -> Result<Vec<String>, Error> {
    namespace.text.split("::").try_for_each(|part| check(part, namespace.location))?;
    let mut taken = HashMap::new();
    let mut claim = |name: &str, location, owner: String| {
        check(name, location)?;
        let Some(earlier) = taken.insert(name.to_owned(), owner.clone()) else { return Ok(()) };
        let reason = format!("{earlier} and {owner} would both be `{name}` in C++; rename one");
        Err(Error::Unsupported { location, reason })
    };

    let mut names = Vec::new();
    for public in &interface.types {
        let kind = if public.rust_name.starts_with('[') { "Array" } else { "Tuple" };
        let Name { text, location } = public.chosen_name.clone().unwrap_or_else(|| Name {
            text: capitalised(&public.rust_name, kind),
            location: public.location,
        });
        if !text.starts_with(|first: char| first.is_ascii_uppercase()) {
            let reason = format!("the name of a type starts with a capital, unlike {text:?}");
            return Err(Error::Unsupported { location, reason });
        }
        claim(&text, location, format!("the type `{}`", public.rust_name))?;
        names.push(text);
    }
    for public in interface.functions.iter().rev().skip(1).rev() {
        claim(&public.name.text, public.name.location, "a function".into())?;
    }
    Ok(names)
}

fn check(name: &str, location: Location) -> Result<(), Error> {
    let is_identifier = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
    let reason = if !is_identifier {
        format!("{name:?} is no name for C++: use ASCII letters, digits and `_`, from a letter on")
    } else if OWN.contains(&name) || is_reserved(name) {
        format!("`{name}` is reserved in C++ or in the header; choose another name")
    } else {
        return Ok(());
    };
    Err(Error::Unsupported { location, reason })
}
