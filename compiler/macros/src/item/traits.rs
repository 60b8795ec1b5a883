//! A marked trait.

use super::options::{self, Marks};
use super::probe::{Home, Probe, silence};
use super::{Context, mirror};
use crate::core_names::CORE_TYPES;
use crate::names::Root;
use crate::{lookup, native};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{Ident, ItemTrait, TraitItem, TraitItemFn, Visibility, parse_quote};

pub fn expand(context: &Context, mut definition: ItemTrait) -> TokenStream {
    let ItemTrait { generics, supertraits, .. } = &definition;
    let predicates = &generics.where_clause;
    let bounds = quote!(#generics #supertraits #predicates);
    let refusal = definition.attrs.iter().find_map(options::refusal);
    let context = &Context { generic: true, bounds, refusal, ..context.clone() };
    let silence = silence();
    let (name, arguments) = (&definition.ident, definition.generics.split_for_impl().1);
    let own = quote!(#name #arguments);
    let mut methods = Vec::new();
    let (mut errors, mut added) = (TokenStream::new(), TokenStream::new());
    for item in &mut definition.items {
        let TraitItem::Fn(TraitItemFn { attrs, sig, default, .. }) = item else { continue };
        let marks = Marks::take(attrs);
        if marks.host_only {
            continue;
        }
        methods.extend(sig.receiver().map(|_| sig.ident.clone()));
        let probe = Probe { context, marks: &marks, signature: sig, home: Home::Trait(&own) };
        let probe = default
            .as_ref()
            .map_or_else(|| probe.declare(), |body| probe.define(&Visibility::Inherited, body));
        let conditions = &marks.conditions;
        added.extend(quote!(#(#conditions)* #[doc(hidden)] #silence #probe));
        added.extend(native::twin(context, &marks, None, sig));
        if let Some(body) = default {
            errors.extend(native::adjust(context, &marks, attrs, sig, body));
        }
    }

    if context.model {
        definition.items.retain(|item| !matches!(item, TraitItem::Fn(_)));
    } else {
        mirror::bounds(context.root, &parse_quote!(Self), &mut definition.supertraits);
        // Without it, an unmarked `impl` could override a method and keep the default's probe. It
        // tells whether a marked one may have done so for the method of this name.
        let sized = (!context.unsized_self).then(|| quote!(where Self: ::core::marker::Sized));
        let hidden_on = hidden_on(context.root, methods);
        added.extend(quote! {
            #[doc(hidden)]
            #silence
            fn gpu_hd_on_both_trait_and_impl(_: &::core::primitive::str) -> ::core::primitive::bool
            #sized;

            #[doc(hidden)]
            #[inline]
            #silence
            fn gpu_hd_hidden_on(__name: &::core::primitive::str) -> ::core::primitive::u32 #sized {
                #hidden_on
            }
        });
    }
    definition.items.push(TraitItem::Verbatim(added));
    quote!(#errors #definition)
}

/// An expression that tells which of `core`'s types have a method `__name` of their own. Natively
/// that wins over the trait's, and a later Rust may add one.
fn hidden_on(root: Root, mut methods: Vec<Ident>) -> TokenStream {
    methods.sort();
    methods.dedup();
    let sets = methods.iter().map(|method| {
        let bits = CORE_TYPES.iter().map(|ty| {
            let (has, variant) = (ty.has(method), format_ident!("{}", ty.variant));
            quote!(((#has) as u32) << #root::CoreType::#variant as u32)
        });
        quote!(#(#bits)|*)
    });
    let (fallbacks, count, positions) =
        (lookup::fallbacks(&methods), methods.len(), 0..methods.len());
    let names = methods.iter().map(|method| method.unraw().to_string());
    quote! {
        #[no_implicit_prelude]
        mod __lookup {
            #fallbacks
            pub(super) const FOUND: [u32; #count] = [#(#sets),*];
        }
        match __name {
            #(#names => __lookup::FOUND[#positions],)*
            _ => 0,
        }
    }
}
