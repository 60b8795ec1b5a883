use crate::body::refuse_types;
use crate::names::{self, hidden};
use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::visit::Visit;
use syn::{DeriveInput, Error, Fields, Generics, Ident, Member, Result, Type, WherePredicate};

/// A struct or an enum, seen as a list of variants.
pub struct Data<'a> {
    pub input: &'a DeriveInput,
    /// The integer type of an enum's tag on a device.
    pub tag: Option<Ident>,
    /// What `repr(align)` asks for, or 1.
    pub align: usize,
    pub variants: Vec<Variant<'a>>,
}

pub struct Variant<'a> {
    pub name: &'a Ident,
    /// `Self` or `Self::Name`.
    pub path: TokenStream,
    /// A constant expression of type `i128`.
    pub discriminant: TokenStream,
    pub fields: &'a Fields,
}

impl<'a> Data<'a> {
    pub fn new(input: &'a DeriveInput) -> Result<Self> {
        refuse_types(|refuser| refuser.visit_data(&input.data))?;
        let (representation, align) = representation(input)?;
        let (tag, variants) = match &input.data {
            syn::Data::Struct(data) => {
                let (path, discriminant) = (quote!(Self), quote!(0));
                (
                    None,
                    vec![Variant { name: &input.ident, path, discriminant, fields: &data.fields }],
                )
            }
            syn::Data::Enum(data) => {
                let explicit = data.variants.iter().any(|variant| variant.discriminant.is_some());
                let tag = representation.unwrap_or_else(|| {
                    let implied = if data.variants.len() <= 256 { "u8" } else { "u32" };
                    Ident::new(if explicit { "isize" } else { implied }, Span::call_site())
                });
                let variants = enum_variants(data, &tag);
                (Some(tag), variants)
            }
            syn::Data::Union(data) => {
                let advice = "device code cannot use a union; use an enum";
                return Err(Error::new(data.union_token.span, advice));
            }
        };
        // A struct without fields has no layout in C to agree with.
        let align = if tag.is_none() && variants[0].fields.is_empty() { 1 } else { align };
        Ok(Self { input, tag, align, variants })
    }

    /// The types of the fields of every variant in turn.
    pub fn field_types(&self) -> impl Iterator<Item = &'a Type> {
        self.variants.iter().flat_map(|variant| variant.fields).map(|field| &field.ty)
    }

    pub fn generics_with(&self, bounds: impl IntoIterator<Item = WherePredicate>) -> Generics {
        let mut generics = self.input.generics.clone();
        generics.make_where_clause().predicates.extend(bounds);
        generics
    }

    pub fn self_type(&self) -> TokenStream {
        let (name, (_, arguments, _)) = (&self.input.ident, self.input.generics.split_for_impl());
        quote!(#name #arguments)
    }
}

impl Variant<'_> {
    pub fn members(&self) -> Vec<Member> {
        self.fields.members().collect()
    }

    pub fn bindings(&self) -> Vec<Ident> {
        (0..self.fields.len()).map(|i| hidden(format_args!("field{i}"))).collect()
    }

    /// Matches the variant and binds its fields, or builds it from those bindings.
    pub fn pattern(&self) -> TokenStream {
        let (path, members, bindings) = (&self.path, self.members(), self.bindings());
        quote!(#path { #(#members: #bindings),* })
    }
}

fn enum_variants<'a>(data: &'a syn::DataEnum, tag: &Ident) -> Vec<Variant<'a>> {
    let (mut base, mut distance) = (quote!(0), 0i128);
    let variant = |variant: &'a syn::Variant| {
        if let Some((_, value)) = &variant.discriminant {
            let typed = quote!(::core::convert::identity::<::core::primitive::#tag>(#value));
            (base, distance) = (quote!((#typed as ::core::primitive::i128)), 0);
        }
        let (name, discriminant) = (&variant.ident, quote!((#base + #distance)));
        distance += 1;
        Variant { name, path: quote!(Self::#name), discriminant, fields: &variant.fields }
    };
    data.variants.iter().map(variant).collect()
}

/// The integer that `#[repr]` names, if any, and the alignment.
fn representation(input: &DeriveInput) -> Result<(Option<Ident>, usize)> {
    let (mut integer, mut align) = (None, 1);
    for attribute in input.attrs.iter().filter(|attribute| attribute.path().is_ident("repr")) {
        attribute.parse_nested_meta(|option| {
            if option.path.is_ident("packed") {
                return Err(option.error(
                    "a device type cannot be packed; read packed bytes with `from_le_bytes`",
                ));
            } else if option.path.is_ident("align") {
                let bytes;
                syn::parenthesized!(bytes in option.input);
                align = bytes.parse::<syn::LitInt>()?.base10_parse::<usize>()?.max(align);
            } else if names::is_primitive(&names::last(&option.path)) {
                integer = option.path.get_ident().cloned();
            }
            Ok(())
        })?;
    }
    Ok((integer, align))
}
