//! Lets a method be reached through a marked `impl` of `Deref`.

use super::probe::silence;
use crate::names::{self, Root};
use proc_macro2::{TokenStream, TokenTree};
use quote::{format_ident, quote};
use syn::visit_mut::VisitMut;
use syn::{Generics, ImplItem, ItemImpl, Lifetime, Type, parse_quote};

/// The rows of `describe/rival.rs` that lead from the type, or a reference to it, to its target.
pub fn receivers(root: Root, block: &ItemImpl) -> TokenStream {
    let target = block.items.iter().find_map(|item| match item {
        ImplItem::Type(it) if it.ident == "Target" => Some(names::bare_type(&it.ty)),
        _ => None,
    });
    // rustc cannot tell the rows for a projection from the general ones.
    let Some(target) = target.filter(|it| !is_projection(it)) else { return TokenStream::new() };

    let (mut own, mut generics) = ((*block.self_ty).clone(), block.generics.clone());
    NameLifetimes(&mut generics).visit_type_mut(&mut own);
    generics.params.insert(0, parse_quote!('__a));
    let (parameters, _, bounds) = generics.split_for_impl();

    // Each has the type of `self`, and which of the target's are tried first: in all ways, and as it is.
    let by_value = (!matches!(target, Type::Slice(_))).then(|| quote!(#target));
    let mut ends = Vec::from_iter(by_value.clone().map(|it| (it, None, None)));
    ends.push((quote!(&'__a #target), None, by_value.clone()));
    ends.push((quote!(&'__a mut #target), Some(quote!(&'__a #target)), by_value.clone()));
    if let Type::Array(syn::TypeArray { elem, .. }) = target {
        ends.push((quote!(&'__a [#elem]), by_value.clone(), None));
        ends.push((quote!(&'__a mut [#elem]), by_value, Some(quote!(&'__a [#elem]))));
    }

    let (silence, mut rows) = (silence(), TokenStream::new());
    for (end, whole, single) in ends {
        let [whole, single] = [whole, single].map(|it| it.unwrap_or_else(|| quote!(__None)));
        for reference in [quote!(), quote!(&'__a), quote!(&'__a mut)] {
            rows.extend(quote! {
                #silence
                #[diagnostic::do_not_recommend]
                impl #parameters #root::Before<#end> for #reference #own #bounds {
                    type Tried<'__r, __None> = (&'__r #own, &'__r mut #own, #whole, #own, #single)
                    where
                        Self: '__r;
                }
            });
        }
    }
    rows
}

/// Its `contains` and `is_empty` may then be a range's, which order floats.
pub fn may_be_range(root: Root, block: &ItemImpl) -> TokenStream {
    let (own, (parameters, _, bounds)) = (&block.self_ty, block.generics.split_for_impl());
    let silence = silence();
    quote!(#silence impl #parameters #root::exact::opaque::MayBeRange for #own #bounds { type Bound = ::core::primitive::f32; })
}

/// An associated type cannot have a `'_`.
struct NameLifetimes<'a>(&'a mut Generics);

impl VisitMut for NameLifetimes<'_> {
    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if lifetime.ident == "_" {
            lifetime.ident = format_ident!("__elided{}", self.0.params.len());
            self.0.params.insert(0, parse_quote!(#lifetime));
        }
    }
}

fn is_projection(ty: &Type) -> bool {
    let starts_at_a_parameter = |path: &syn::Path| {
        path.segments.len() > 1 && names::is_capitalised(&path.segments[0].ident.to_string())
    };
    matches!(ty, Type::Path(it) if it.qself.is_some() || starts_at_a_parameter(&it.path))
}

/// Why devices must not run a function with these bounds. Behind a type parameter, rustc takes a
/// field of the target even if the type has one of its own.
pub fn refusal(bounds: TokenStream) -> Option<&'static str> {
    bounds.into_iter().find_map(|token| match token {
        TokenTree::Group(group) => refusal(group.stream()),
        TokenTree::Ident(name) if name == "Deref" || name == "DerefMut" => {
            Some("device code cannot use `Deref` as a bound; take a reference to the target")
        }
        _ => None,
    })
}
