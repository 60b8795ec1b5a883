//! Lists the unmarked methods of a type. Natively they win over a trait's of the same name, and the
//! copy of a call cannot notice: no expression names the callee of a method call.
//!
//! The crate's source tells of those that are written for the type by name, private ones too. rustc
//! is asked about those that a macro or an alias may hide.

use crate::core_names::METHODS_OF_ANY_TYPE;
use crate::crate_index::{self, Method};
use crate::lookup;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use std::collections::BTreeSet;
use syn::DeriveInput;
use syn::ext::IdentExt;

/// An expression of type `&[&str]`.
pub fn of(input: &DeriveInput) -> TokenStream {
    let (ty, index) = (&input.ident, crate_index::get());
    let name = ty.unraw().to_string();
    let (own, others): (Vec<&Method>, _) = index.methods().partition(|it| it.owner == name);
    // Leave out those of another type with this name.
    let here = ty.span().local_file().map(|file| (file, ty.span().start().line));
    let may_be_own = |it: &&Method| it.definition.is_none() || it.definition == here;
    let own: Vec<_> = own.into_iter().filter(may_be_own).collect();
    let unmarked = own.iter().filter(|it| !it.is_marked);
    if input.generics.params.iter().any(|it| !matches!(it, syn::GenericParam::Lifetime(_))) {
        let aliased = others.iter().filter(|it| !it.is_marked && index.is_alias(&it.owner, &name));
        let names = unmarked.chain(aliased).map(|it| &it.name);
        return quote!(&[#(#names),*]);
    }

    // rustc cannot be asked about a generic method, whose parameters nothing would settle, nor about
    // one that is private to another module.
    let listed: Vec<_> = unmarked.filter(|it| it.is_generic || !it.is_public).collect();
    let unnamed =
        others.iter().filter(|it| it.owner.is_empty() || index.is_alias(&it.owner, &name));
    let mut asked = BTreeSet::from_iter(METHODS_OF_ANY_TYPE.split_whitespace());
    let candidates = || own.iter().chain(unnamed.clone());
    asked.extend(candidates().filter(|it| !it.is_marked).map(|it| it.name.as_str()));
    for method in candidates().filter(|it| it.is_generic) {
        asked.remove(method.name.as_str());
    }
    for method in own.iter().filter(|it| it.is_marked) {
        asked.remove(method.name.as_str());
    }

    let idents: Vec<_> = asked.iter().map(|name| format_ident!("r#{name}")).collect();
    let (fallbacks, listed) = (lookup::fallbacks(&idents), listed.iter().map(|it| &it.name));
    let found = idents.iter().map(|name| lookup::is_inherent(&quote!(<Key as Names>::It), name));
    let (count, lifetimes) = (idents.len(), input.generics.lifetimes().map(|_| quote!('static)));
    let positions = 0..count;
    quote! {&{
        #[no_implicit_prelude]
        mod __lookup {
            #fallbacks
            pub(super) struct Key;
            pub(super) trait Names { type It; }
            pub(super) const FOUND: [bool; #count] = [#(#found),*];
        }
        #[allow(non_local_definitions)]
        impl __lookup::Names for __lookup::Key { type It = #ty<#(#lifetimes),*>; }
        [#(#listed,)* #(if __lookup::FOUND[#positions] { #asked } else { "" }),*]
    }}
}
