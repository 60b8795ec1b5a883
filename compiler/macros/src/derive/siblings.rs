//! Finds what else a type derives.
//!
//! A derived `PartialEq` compares field by field, which a device can do too. One written by hand
//! might do anything, and no trait tells the two apart. rustc hides from a derive the list that it
//! stands in and those before it, so they are read from the source file, at the position that rustc
//! gives. rustc then evaluates their `cfg_attr`s, and confirms that the names are `core`'s. What
//! cannot be read counts as not derived, and the code generator refuses it.

use crate::names::Root;
use crate::source_text::SourceText;
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::DeriveInput;

/// Those whose derived form the code generator knows, after what each needs.
const KNOWN: [&str; 7] = ["Clone", "Copy", "Default", "PartialEq", "Eq", "PartialOrd", "Ord"];

pub struct Siblings(Vec<Entry>);

struct Entry {
    name: String,
    /// Counts the `derive` lists.
    list: usize,
    /// An expression that tells whether rustc kept it.
    is_kept: TokenStream,
    has_path: bool,
}

impl Siblings {
    pub fn of(input: &DeriveInput) -> Self {
        let mut siblings = Self(Vec::new());
        let later = input.attrs.iter().map(|attribute| attribute.meta.to_token_stream());
        for attribute in attributes_up_to_here().unwrap_or_default().into_iter().chain(later) {
            siblings.read(attribute, &quote!(true));
        }
        siblings
    }

    fn read(&mut self, attribute: TokenStream, is_kept: &TokenStream) {
        let tokens: Vec<_> = attribute.into_iter().collect();
        let [TokenTree::Ident(name), TokenTree::Group(list)] = &tokens[..] else { return };
        let tokens: Vec<_> = list.stream().into_iter().collect();
        let mut entries = tokens
            .split(|token| matches!(token, TokenTree::Punct(sign) if sign.as_char() == ','))
            .map(|entry| entry.iter().cloned().collect::<TokenStream>());
        if name == "cfg_attr" {
            // In a macro's definition, the condition may be one of its variables.
            let Some(condition) = entries.next().filter(|it| !it.to_string().contains('$')) else {
                return;
            };
            let is_kept = quote!(#is_kept && ::core::cfg!(#condition));
            entries.for_each(|inner| self.read(inner, &is_kept));
        } else if name == "derive" {
            let list = self.0.last().map_or(0, |last| last.list + 1);
            for path in entries.filter_map(|entry| syn::parse2::<syn::Path>(entry).ok()) {
                let (name, has_path) = (crate::names::last(&path), path.segments.len() > 1);
                if !has_path || ["core", "std"].iter().any(|it| path.segments[0].ident == it) {
                    self.0.push(Entry { name, list, is_kept: is_kept.clone(), has_path });
                }
            }
        }
    }

    /// An expression that tells whether the trait is derived.
    pub fn has(&self, name: &str) -> TokenStream {
        let conditions = self.named(name).map(|entry| &entry.is_kept);
        quote!((false #(|| #conditions)*))
    }

    /// The same for `Copy` in the list of `Clone` or before it, which makes that a plain copy.
    pub fn has_copy_by_clone(&self) -> TokenStream {
        let pairs = self.named("Clone").flat_map(|clone| {
            let copies = self.named("Copy").filter(move |copy| copy.list <= clone.list);
            copies.map(|Entry { is_kept, .. }| [is_kept, &clone.is_kept])
        });
        let conditions = pairs.map(|[copy, clone]| quote!(#copy && #clone));
        quote!((false #(|| #conditions)*))
    }

    /// Items that do not compile if one of the names is another crate's derive: rustc lets no
    /// macro from a glob hide one further out.
    pub fn confirm(&self, root: Root) -> TokenStream {
        let is_bare = |name: &str| self.named(name).any(|entry| !entry.has_path);
        let last = KNOWN.iter().rposition(|name| is_bare(name));
        let derives = KNOWN[..last.map_or(0, |last| last + 1)].iter().map(|name| {
            let (path, name) =
                ((!is_bare(name)).then(|| quote!(#root::derives::)), format_ident!("{name}"));
            quote!(#path #name)
        });
        quote! {
            const _: () = {
                use #root::derives::*;
                #[derive(#(#derives),*)]
                struct DeviceCodeNeedsTheDerivesOfCore;
            };
        }
    }

    fn named(&self, name: &str) -> impl Iterator<Item = &Entry> {
        self.0.iter().filter(move |entry| entry.name == name)
    }
}

/// What is inside each attribute of the item, up to the one that names this derive.
fn attributes_up_to_here() -> Option<Vec<TokenStream>> {
    let (source, offset) = SourceText::around(Span::call_site())?;
    let mut brackets = source.brackets_around(offset)?;
    // Out of `derive(…)` and any `cfg_attr(…)`, but not of a macro's repetition or call.
    let mut calls = 0;
    while source.code[brackets.start] == b'(' {
        let name: &[u8] = if calls == 0 { b"derive" } else { b"cfg_attr" };
        source.code[..brackets.start].trim_ascii_end().ends_with(name).then_some(())?;
        brackets = source.brackets_around(brackets.start)?;
        calls += 1;
    }
    let attributes = source.attributes_before(brackets.end).into_iter().filter(|_| calls > 0);
    let lists = attributes.rev().filter(|text| text.contains("derive"));
    lists.map(|text| text.parse().ok()).collect()
}
