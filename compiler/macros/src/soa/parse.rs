use proc_macro2::TokenStream;
use quote::quote;
use syn::{
    Attribute, Data, DeriveInput, Error, Expr, Field, Fields, Generics, Ident, Result, Type,
    Visibility,
};

/// CMSSW's default: a cache line of NVIDIA's GPUs.
const DEFAULT_ALIGNMENT: usize = 128;

pub struct Structure {
    pub name: Ident,
    pub visibility: Visibility,
    pub generics: Generics,
    pub alignment: TokenStream,
    /// What the struct of a row's values derives besides what a device needs.
    pub row_derives: TokenStream,
    pub members: Vec<Member>,
}

pub struct Member {
    pub name: Ident,
    pub visibility: Visibility,
    pub docs: Vec<Attribute>,
    pub ty: Type,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Column,
    Matrix,
    Scalar,
    Lists,
}

impl Structure {
    pub fn new(input: DeriveInput) -> Result<Self> {
        let Data::Struct(syn::DataStruct { fields: Fields::Named(fields), .. }) = input.data else {
            return Err(Error::new_spanned(
                input.ident,
                "`Soa` needs a struct with named fields, one for each member",
            ));
        };
        if let Some(lifetime) = input.generics.lifetimes().next() {
            return Err(Error::new_spanned(
                lifetime,
                "the members of an `Soa` are plain values, so it has no lifetime",
            ));
        }
        let members = fields.named.into_iter().map(Member::new).collect::<Result<Vec<_>>>()?;
        if !members.iter().any(Member::is_per_row) {
            return Err(Error::new_spanned(
                input.ident,
                "an `Soa` needs at least one column or matrix column",
            ));
        }
        let (mut alignment, mut row_derives) = (quote!(#DEFAULT_ALIGNMENT), TokenStream::new());
        for attribute in own(&input.attrs) {
            attribute.parse_nested_meta(|option| {
                if option.path.is_ident("alignment") {
                    let bytes: Expr = option.value()?.parse()?;
                    alignment = quote!(#bytes);
                } else if option.path.is_ident("row_derive") {
                    let traits: proc_macro2::Group = option.input.parse()?;
                    row_derives.extend(quote!(#[derive #traits]));
                } else {
                    return Err(
                        option.error("expected `alignment = BYTES` or `row_derive(TRAITS)`")
                    );
                }
                Ok(())
            })?;
        }
        Ok(Self {
            name: input.ident,
            visibility: input.vis,
            generics: input.generics,
            alignment,
            row_derives,
            members,
        })
    }
}

impl Member {
    fn new(field: Field) -> Result<Self> {
        let mut kind = Kind::Column;
        for attribute in own(&field.attrs) {
            attribute.parse_nested_meta(|option| {
                let kinds =
                    [("matrix", Kind::Matrix), ("scalar", Kind::Scalar), ("lists", Kind::Lists)];
                match kinds.into_iter().find(|(word, _)| option.path.is_ident(word)) {
                    Some((_, chosen)) if kind == Kind::Column => kind = chosen,
                    _ => return Err(option.error("expected one of `matrix`, `scalar` and `lists`")),
                }
                Ok(())
            })?;
        }
        let name = field.ident.expect("the fields are named");
        let docs =
            field.attrs.into_iter().filter(|attribute| attribute.path().is_ident("doc")).collect();
        let member = Self { name, visibility: field.vis, docs, ty: field.ty, kind };
        if member.name == "rows" && !member.is_per_row() {
            return Err(Error::new_spanned(
                member.name,
                "`rows` names the columns in the `Parts` struct: choose another name",
            ));
        }
        Ok(member)
    }

    pub fn is_per_row(&self) -> bool {
        matches!(self.kind, Kind::Column | Kind::Matrix)
    }
}

fn own(attributes: &[Attribute]) -> impl Iterator<Item = &Attribute> {
    attributes.iter().filter(|attribute| attribute.path().is_ident("soa"))
}
