//! Finds what else a type derives.
//!
//! A derived `PartialEq` compares field by field, which a device can do too. One written by hand
//! might do anything, and no trait tells the two apart. rustc hides from a derive the list that it
//! stands in, so that list is read from the source file. If it cannot be, nothing counts as
//! derived, and the code generator refuses the comparison rather than guess.

use proc_macro2::Span;
use quote::ToTokens;
use std::cmp::Ordering;
use syn::DeriveInput;

/// The words in the type's `derive` lists.
pub fn derived(input: &DeriveInput) -> Vec<String> {
    let here = Span::call_site();
    let source = here.local_file().and_then(|file| std::fs::read_to_string(file).ok());
    let start = here.start();
    let mut attributes = attributes_up_to(&source.unwrap_or_default(), start.line, start.column);
    for later in input.attrs.iter().filter(|attribute| attribute.path().is_ident("derive")) {
        attributes += &later.to_token_stream().to_string();
    }
    let lists = attributes.split("derive").skip(1).filter_map(|rest| rest.split(')').next());
    let words = lists.flat_map(|list| list.split(|c: char| !c.is_alphanumeric() && c != '_'));
    words.filter(|word| !word.is_empty()).map(String::from).collect()
}

/// The code from the end of the item before, to the end of the list at `line` and `column`.
fn attributes_up_to(source: &str, line: usize, column: usize) -> String {
    let (mut before, mut after) = (String::new(), String::new());
    for (number, text) in (1..).zip(source.lines()) {
        let code = text.split("//").next().unwrap_or_default();
        let cut = match number.cmp(&line) {
            Ordering::Less => code.len(),
            Ordering::Equal => code.char_indices().nth(column).map_or(code.len(), |(at, _)| at),
            Ordering::Greater => 0,
        };
        before.extend([&code[..cut], if number < line { " " } else { "" }]);
        after.extend([&code[cut..], if number < line { "" } else { " " }]);
        if after.contains(')') {
            break;
        }
    }
    let before = before.rsplit([';', '{', '}']).next().unwrap_or_default();
    format!("{before}{})", after.split(')').next().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::attributes_up_to;

    #[test]
    fn reads_only_the_attributes_of_the_item_at_the_position() {
        let source = "#[derive(Ord)] struct A;\n/// derive(Eq);\n#[derive(Clone)]\n\
                      #[derive(Copy, DeviceType,\nPartialEq)] struct B(u8);";
        let found = attributes_up_to(source, 4, 15);
        assert_eq!(found.trim(), "#[derive(Clone)] #[derive(Copy, DeviceType, PartialEq)");
    }
}
