//! A struct of kernel arguments, and its twin on the host.

use super::data::Data;
use crate::item;
use crate::names::{Root, hidden};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::visit::Visit;
use syn::visit_mut::VisitMut;
use syn::{DeriveInput, Error, Fields, Generics, Ident, Lifetime, Result, Type, parse_quote};

pub fn expand(root: Root, input: &DeriveInput) -> Result<TokenStream> {
    let (name, visibility) = (&input.ident, &input.vis);
    let lifetimes: Vec<_> = input.generics.lifetimes().map(|it| &it.lifetime).collect();
    let (syn::Data::Struct(syn::DataStruct { fields: Fields::Named(fields), .. }), [lifetime]) =
        (&input.data, lifetimes.as_slice())
    else {
        return Err(Error::new(
            name.span(),
            "`Arguments` is for a struct with named fields and one lifetime; one that holds no \
             views needs only `#[derive(Clone, Copy, DeviceType)]`",
        ));
    };
    let data = Data::new(input)?;
    let argument = quote!(#root::Argument<#lifetime>);
    let is_generic = input.generics.type_params().next().is_some();
    // A field without the lifetime is plain data, and a second bound on it would be ambiguous.
    let views = || data.field_types().filter(|ty| is_generic && has_lifetime(ty));
    let bounds = views().map(|ty| parse_quote!(#ty: #argument));
    let generics = data.generics_with(bounds);
    let (parameters, arguments, bounds) = generics.split_for_impl();

    let host = format_ident!("{name}Host");
    let summary = format!("What the host passes for a [`{name}`].");
    let host_fields = fields.named.iter().map(|syn::Field { attrs, vis, ident, ty, .. }| {
        let docs = attrs.iter().filter(|attribute| attribute.path().is_ident("doc"));
        quote!(#(#docs)* #vis #ident: <#ty as #argument>::Host)
    });

    // Nested pairs have room for any number of fields.
    let (given, binder, bound, index) =
        (hidden("host"), hidden("binder"), hidden("bound"), hidden("index"));
    let (mut bound_type, mut bind) = (quote!(()), quote!(()));
    for syn::Field { ident, ty, .. } in fields.named.iter().rev() {
        bound_type = quote!((<#ty as #argument>::Bound, #bound_type));
        let label = ident.as_ref().map(|name| name.unraw().to_string());
        let step = quote!(#root::Step::Field(#label));
        bind = quote!((#binder.part::<#ty>(#step, #given.#ident)?, #bind));
    }
    let parts = fields.named.iter().enumerate().map(|(depth, syn::Field { ident, ty, .. })| {
        let rest = std::iter::repeat_n(syn::Index::from(1), depth);
        quote!(#ident: <#ty as #argument>::part(&#bound #(.#rest)*.0, #index))
    });
    let types: Vec<_> = data.field_types().collect();
    let (members, stager) = (fields.named.iter().map(|field| &field.ident), hidden("stager"));
    let implementation = quote! {
        // SAFETY: it is as sound as its fields.
        unsafe impl #parameters #argument for #name #arguments #bounds {
            type Host = #host #arguments;
            type Bound = #bound_type;

            const HAS_ATOMICS: ::core::primitive::bool = #(<#types as #argument>::HAS_ATOMICS ||)* false;

            #[host_only]
            fn bind(
                #given: Self::Host,
                #binder: &mut dyn #root::Binder,
            ) -> ::core::result::Result<Self::Bound, #root::Mismatch> {
                ::core::result::Result::Ok(#bind)
            }

            unsafe fn part(#bound: &Self::Bound, #index: ::core::primitive::usize) -> Self {
                // SAFETY: the index is below the launch's count, and is taken once.
                unsafe { Self { #(#parts),* } }
            }

            const STAGED_BYTES: ::core::primitive::usize = #(<#types as #argument>::STAGED_BYTES +)* 0;

            #[host_only]
            #[inline(always)]
            unsafe fn stage(&mut self, #stager: &mut impl #root::Stager) {
                // SAFETY: each field has copies of its own.
                #(unsafe { <#types as #argument>::stage(&mut self.#members, #stager) };)*
            }
        }
    };
    let implementation = item::host_and_device(root, TokenStream::new(), implementation)?;
    let reborrow = reborrow(root, &host, &data.generics_with([]), lifetime, views());
    Ok(quote! {
        #[doc = #summary]
        #visibility struct #host #generics #bounds { #(#host_fields),* }

        #implementation
        #reborrow
    })
}

fn reborrow<'a>(
    root: Root,
    host: &Ident,
    long: &Generics,
    lifetime: &Lifetime,
    views: impl Iterator<Item = &'a Type>,
) -> TokenStream {
    struct Rename<'a>(&'a Lifetime, &'a Lifetime);

    impl VisitMut for Rename<'_> {
        fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
            if lifetime == self.0 {
                lifetime.clone_from(self.1);
            }
        }
    }

    let brief: Lifetime = parse_quote!('__short);
    let (mut short, mut both) = (long.clone(), long.clone());
    Rename(lifetime, &brief).visit_generics_mut(&mut short);
    both.params.insert(0, parse_quote!(#brief));
    let bounds = short.where_clause.iter().flat_map(|it| it.predicates.iter().cloned());
    both.make_where_clause().predicates.extend(bounds);
    // A bound for each of the two lifetimes would be ambiguous.
    let any: Lifetime = parse_quote!('__any);
    for mut view in views.cloned() {
        Rename(lifetime, &any).visit_type_mut(&mut view);
        both.make_where_clause()
            .predicates
            .push(parse_quote!(for<#any> #view: #root::Argument<#any>));
    }
    let (parameters, _, bounds) = both.split_for_impl();
    let (long, short) = (long.split_for_impl().1, short.split_for_impl().1);
    quote! {
        impl #parameters #root::Reborrow<#brief> for #host #long #bounds {
            type Short = #host #short;

            fn reborrow(&#brief mut self) -> Self::Short {
                // SAFETY: the types differ only in their lifetime, each field is a view or plain data
                // with nothing to drop, and the original stays borrowed while the copy lives.
                unsafe { ::core::ptr::from_mut(self).cast::<Self::Short>().read() }
            }
        }
    }
}

fn has_lifetime(ty: &Type) -> bool {
    struct Found(bool);

    impl Visit<'_> for Found {
        fn visit_lifetime(&mut self, _: &syn::Lifetime) {
            self.0 = true;
        }
    }

    let mut found = Found(false);
    found.visit_type(ty);
    found.0
}
