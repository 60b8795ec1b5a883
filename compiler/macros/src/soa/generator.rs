//! What the generated items have in common.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Generics, Ident, parse_quote};

use super::parse::{Member, Structure};

pub struct Generator<'a> {
    pub structure: &'a Structure,
    pub root: &'a TokenStream,
    /// The structure's generics after the lifetime `'a`.
    pub borrowed: Generics,
    /// The structure's generics as arguments, each followed by a comma.
    pub arguments: TokenStream,
}

impl<'a> Generator<'a> {
    pub fn new(structure: &'a Structure, root: &'a TokenStream) -> Self {
        let mut borrowed = structure.generics.clone();
        borrowed.params.insert(0, parse_quote!('a));
        let names = structure.generics.params.iter().map(|parameter| match parameter {
            syn::GenericParam::Type(parameter) => &parameter.ident,
            syn::GenericParam::Const(parameter) => &parameter.ident,
            syn::GenericParam::Lifetime(parameter) => &parameter.lifetime.ident,
        });
        Self { structure, root, borrowed, arguments: quote!(#(#names,)*) }
    }

    pub fn named(&self, suffix: &str) -> Ident {
        format_ident!("{}{suffix}", self.structure.name)
    }

    pub fn declare(
        &self,
        suffix: &str,
        purpose: &str,
        generics: &Generics,
        fields: &TokenStream,
    ) -> TokenStream {
        let (visibility, name, bounds) =
            (&self.structure.visibility, self.named(suffix), &generics.where_clause);
        let doc = format!("{purpose} [`{}`].", self.structure.name);
        quote!(#[doc = #doc] #[allow(dead_code)] #visibility struct #name #generics #bounds { #fields })
    }

    pub fn impl_header(&self, suffix: &str) -> TokenStream {
        let ((parameters, arguments, bounds), name) =
            (self.borrowed.split_for_impl(), self.named(suffix));
        quote!(#[allow(dead_code)] impl #parameters #name #arguments #bounds)
    }

    /// A field for each member that `type_of` gives a type.
    pub fn fields(&self, type_of: impl Fn(&Member) -> Option<TokenStream>) -> TokenStream {
        let field = |member @ Member { name, visibility, docs, .. }: &Member| {
            type_of(member).map(|ty| quote!(#(#docs)* #visibility #name: #ty,))
        };
        self.structure.members.iter().filter_map(field).collect()
    }

    /// `name: value,` for each member that `value_of` gives a value.
    pub fn values(&self, mut value_of: impl FnMut(&Member) -> Option<TokenStream>) -> TokenStream {
        let value = |member @ Member { name, .. }: &Member| {
            value_of(member).map(|value| quote!(#name: #value,))
        };
        self.structure.members.iter().filter_map(value).collect()
    }
}
