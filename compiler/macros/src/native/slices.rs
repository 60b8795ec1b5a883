//! Routes the sorts and searches of slices, whose steps Rust leaves open, to `exact`.
//!
//! A macro sees no types, so every call of such a name is renamed. Slices have the new names from a
//! trait. Any other method that device code can call is marked, and gets a twin that forwards to it.

use crate::core_names::LEFT_OPEN;
use crate::item::{Context, Marks};
use crate::names::hidden;
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::{FnArg, GenericParam, Ident, Receiver, Signature, Visibility, parse_quote};

/// The name to call in its place, if a slice's method of this name must be routed.
pub fn renamed(method: &Ident) -> Option<Ident> {
    let name = syn::ext::IdentExt::unraw(method);
    LEFT_OPEN
        .iter()
        .any(|it| name == it)
        .then(|| format_ident!("{name}__exact", span = method.span()))
}

/// The twin of a marked method, if calls of its name are renamed. A trait's has no visibility.
pub fn twin(
    context: &Context,
    marks: &Marks,
    visibility: Option<&Visibility>,
    method: &Signature,
) -> Option<TokenStream> {
    let ident = renamed(&method.ident).filter(|_| !context.model && !marks.host_only)?;
    let mut signature = Signature { ident, ..method.clone() };
    if visibility.is_none() && !context.unsized_self {
        signature
            .generics
            .make_where_clause()
            .predicates
            .push(parse_quote!(Self: ::core::marker::Sized));
    }
    let mut arguments = Vec::new();
    for (position, input) in signature.inputs.iter_mut().enumerate() {
        match input {
            FnArg::Receiver(Receiver { mutability, self_token, .. }) => {
                *mutability = None;
                arguments.push(self_token.to_token_stream());
            }
            FnArg::Typed(typed) => {
                let name = hidden(format_args!("argument{position}"));
                *typed.pat = parse_quote!(#name);
                arguments.push(name.into_token_stream());
            }
        }
    }
    let generics = method.generics.params.iter().filter_map(|generic| match generic {
        GenericParam::Type(generic) => Some(&generic.ident),
        GenericParam::Const(generic) => Some(&generic.ident),
        GenericParam::Lifetime(_) => None,
    });
    let (name, conditions) = (&method.ident, &marks.conditions);
    let tracks = marks.track_caller.then(|| quote!(#[track_caller]));
    Some(quote! {
        #(#conditions)*
        #[doc(hidden)]
        #[inline(always)]
        #tracks
        #[allow(dead_code, deprecated, non_snake_case, unsafe_op_in_unsafe_fn)]
        #[cfg_attr(clippy, allow(clippy::all, clippy::pedantic, clippy::nursery))]
        #visibility #signature {
            Self::#name::<#(#generics),*>(#(#arguments),*)
        }
    })
}
