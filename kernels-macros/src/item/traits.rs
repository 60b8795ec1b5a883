//! A marked trait.

use super::options::Marks;
use super::probe::{Home, Probe, silence};
use super::{Context, mirror};
use crate::native;
use proc_macro2::TokenStream;
use quote::quote;
use syn::{ItemTrait, TraitItem, TraitItemFn, Visibility, parse_quote};

pub fn expand(context: &Context, mut definition: ItemTrait) -> TokenStream {
    let context = &Context { generic: true, ..context.clone() };
    let silence = silence();
    let (name, arguments) = (&definition.ident, definition.generics.split_for_impl().1);
    let own = quote!(#name #arguments);
    let (mut errors, mut added) = (TokenStream::new(), TokenStream::new());
    for item in &mut definition.items {
        let TraitItem::Fn(TraitItemFn { attrs, sig, default, .. }) = item else { continue };
        let marks = Marks::take(attrs);
        if marks.host_only {
            continue;
        }
        let probe = Probe { context, marks: &marks, signature: sig, home: Home::Trait(&own) };
        let probe = default
            .as_ref()
            .map_or_else(|| probe.declare(), |body| probe.define(&Visibility::Inherited, body));
        let conditions = &marks.conditions;
        added.extend(quote!(#(#conditions)* #[doc(hidden)] #silence #probe));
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
        added.extend(quote! {
            #[doc(hidden)]
            #silence
            fn gpu_hd_on_both_trait_and_impl(_: &::core::primitive::str) -> ::core::primitive::bool
            #sized;
        });
    }
    definition.items.push(TraitItem::Verbatim(added));
    quote!(#errors #definition)
}
