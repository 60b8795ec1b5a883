//! Lets a path reach the model of a number's method, as in `Real::abs` for an alias `Real`.
//!
//! The models are methods of a wrapper, which a method call is led to. This adds a trait with the
//! same methods for the number itself.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Error, FnArg, GenericArgument, Ident, ImplItem, ItemImpl, PathArguments, Result, Type};

pub fn expand(name: TokenStream, item: TokenStream) -> Result<TokenStream> {
    let (name, block): (Ident, ItemImpl) = (syn::parse2(name)?, syn::parse2(item)?);
    let number = wrapped(&block.self_ty)
        .ok_or_else(|| Error::new_spanned(&block.self_ty, "expected the wrapper of a number"))?;
    let methods = block.items.iter().filter_map(|item| {
        let ImplItem::Fn(syn::ImplItemFn { sig, .. }) = item else { return None };
        let arguments = sig.inputs.iter().filter_map(|input| match input {
            FnArg::Typed(syn::PatType { pat, .. }) => match &**pat {
                syn::Pat::Ident(binding) => Some(&binding.ident),
                _ => None,
            },
            FnArg::Receiver(_) => None,
        });
        let method = &sig.ident;
        Some(quote!(#sig { self.#method(#(#arguments),*) }))
    });
    let (parameters, arguments, _) = block.generics.split_for_impl();
    Ok(quote! {
        #block

        #[model(of = #number)]
        pub trait #name #parameters: Sized {
            #(#methods)*
        }

        impl #parameters #name #arguments for #number {}
    })
}

fn wrapped(wrapper: &Type) -> Option<&GenericArgument> {
    let Type::Path(wrapper) = wrapper else { return None };
    match &wrapper.path.segments.last()?.arguments {
        PathArguments::AngleBracketed(list) => list.args.first(),
        _ => None,
    }
}
