//! A mark on an inline module is put on each function, `impl` and trait in it.

use crate::names::Root;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote_spanned};
use syn::spanned::Spanned;
use syn::{Attribute, Item, ItemMod, parse_quote_spanned};

/// An item with one of these is left alone. If the name misleads, it stays unmarked, which is safe.
const OWN_MARKS: [&str; 4] = ["gpu_hd", "gpu_d", "kernel", "test"];

pub fn expand(root: Root, mut module: ItemMod) -> TokenStream {
    for item in module.content.iter_mut().flat_map(|(_, items)| items) {
        let span = item.span();
        let attributes = match item {
            Item::Fn(it) => &mut it.attrs,
            Item::Impl(it) => &mut it.attrs,
            Item::Trait(it) => &mut it.attrs,
            Item::Mod(it) if it.content.is_some() => &mut it.attrs,
            _ => continue,
        };
        let is_host_only = attributes.extract_if(.., |it| is_named(it, "host_only")).count() > 0;
        let has_own = attributes.iter().any(|it| OWN_MARKS.iter().any(|mark| is_named(it, mark)));
        if !is_host_only && !has_own && !attributes.iter().any(is_for_tests) {
            let home = match root {
                Root::Core => quote_spanned!(span=> ::isokern_core),
                Root::Facade => quote_spanned!(span=> ::isokern),
            };
            attributes.push(parse_quote_spanned!(span=> #[#home::gpu_hd]));
        }
    }
    module.into_token_stream()
}

fn is_named(attribute: &Attribute, name: &str) -> bool {
    attribute.path().segments.last().is_some_and(|it| it.ident == name)
}

fn is_for_tests(attribute: &Attribute) -> bool {
    is_named(attribute, "cfg") && attribute.parse_args::<syn::Ident>().is_ok_and(|it| it == "test")
}
