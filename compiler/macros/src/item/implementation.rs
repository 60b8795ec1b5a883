//! A marked `impl` block.

use super::options::{self, Marks};
use super::probe::{Home, Probe, silence};
use super::{Context, mirror, operator};
use crate::{names, native};
use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{FnArg, ImplItem, ImplItemFn, ItemImpl, parse_quote};

pub fn expand(context: &Context, mut block: ItemImpl) -> TokenStream {
    let (generics, predicates) = (&block.generics, &block.generics.where_clause);
    let context = &Context {
        refusal: block.attrs.iter().find_map(options::refusal),
        bounds: quote!(#generics #predicates),
        self_type: Some((*block.self_ty).clone()),
        generic: block.generics.type_params().next().is_some(),
        ..context.clone()
    };
    let mut errors = TokenStream::new();
    let mut methods = Vec::new();
    for item in &mut block.items {
        if let ImplItem::Fn(method) = item {
            let marks = Marks::take(&mut method.attrs);
            let written = method.clone();
            if !marks.host_only {
                let ImplItemFn { attrs, sig, block, .. } = method;
                errors.extend(native::adjust(context, &marks, attrs, sig, block));
            }
            methods.push((marks, written));
        }
    }

    if block.trait_.is_none() {
        let twins = methods
            .iter()
            .filter_map(|(marks, it)| native::twin(context, marks, Some(&it.vis), &it.sig));
        block.items.extend(twins.map(ImplItem::Verbatim));
    }

    let described = match &block.trait_ {
        None => inherent(context, &block, &methods),
        Some((path, _)) => match operator::core_trait(&block, path) {
            Some(core) => operator::offer(context, &block, path, core, &methods),
            None => {
                if names::last(path) == "Kernel" && block.items.iter().any(declares_arguments) {
                    methods.iter_mut().for_each(|(_, method)| spell_arguments_as_declared(method));
                }
                complete_trait(context, &mut block, &methods);
                TokenStream::new()
            }
        },
    };
    if context.model { described } else { quote!(#errors #block #described) }
}

/// The probes get a block of their own, whose bounds may ask for more than the native one's.
fn inherent(context: &Context, block: &ItemImpl, methods: &[(Marks, ImplItemFn)]) -> TokenStream {
    let mut generics = block.generics.clone();
    mirror::generics(context.root, &mut generics);
    let (parameters, _, bounds) = generics.split_for_impl();
    let (self_type, silence) = (&block.self_ty, silence());
    let probes = probes(context, methods, Home::Impl);
    quote! {
        #silence
        impl #parameters #self_type #bounds {
            #(#probes)*
        }
    }
}

/// Adds what `#[gpu_hd]` on the trait has asked for.
fn complete_trait(context: &Context, block: &mut ItemImpl, methods: &[(Marks, ImplItemFn)]) {
    mirror::generics(context.root, &mut block.generics);
    let silence = silence();
    let path = block.trait_.as_ref().map(|(path, _)| path).filter(|_| !may_lack_a_size(block));
    let probes = probes(context, methods, Home::TraitImpl(path));
    let has_macros = block.items.iter().any(|item| matches!(item, ImplItem::Macro(_)));
    let on_host = methods.iter().filter(|(marks, _)| marks.host_only);
    let on_host = on_host.map(|(_, method)| method.sig.ident.unraw().to_string());
    block.items.push(ImplItem::Verbatim(quote! {
        #[inline]
        #silence
        fn gpu_hd_on_both_trait_and_impl(__name: &::core::primitive::str) -> ::core::primitive::bool {
            #has_macros #(|| __name == #on_host)*
        }
        #(#silence #probes)*
    }));
}

/// Slices are left out: a trait for them says `unsized_self`, which frees its hidden functions.
fn may_lack_a_size(block: &ItemImpl) -> bool {
    let (generics, ty) = (&block.generics, names::bare_type(&block.self_ty));
    let bounds = generics.where_clause.as_ref();
    matches!(ty, syn::Type::TraitObject(_))
        || matches!(ty, syn::Type::Path(ty) if ty.path.is_ident("str"))
        || quote!(#generics #bounds).into_iter().any(|token| token.to_string() == "?")
}

fn declares_arguments(item: &ImplItem) -> bool {
    matches!(item, ImplItem::Type(ty) if ty.ident == "Args")
}

/// A probe's lifetimes are bound as its trait's are only if `Kernel::run` keeps `Self::Args<'_>`.
fn spell_arguments_as_declared(method: &mut ImplItemFn) {
    if let Some(FnArg::Typed(arguments)) = method.sig.inputs.iter_mut().nth(2) {
        arguments.ty = parse_quote!(Self::Args<'_>);
    }
}

fn probes(context: &Context, methods: &[(Marks, ImplItemFn)], home: Home<'_>) -> Vec<TokenStream> {
    let described = methods.iter().filter(|(marks, _)| !marks.host_only).map(|(marks, method)| {
        let probe = Probe { context, marks, signature: &method.sig, home };
        let (probe, conditions) = (probe.define(&method.vis, &method.block), &marks.conditions);
        quote!(#(#conditions)* #[doc(hidden)] #probe)
    });
    described.collect()
}
