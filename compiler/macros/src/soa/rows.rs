//! The values of a row, and its two proxies.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::generator::Generator;
use super::parse::{Kind, Member, Structure};

impl Generator<'_> {
    pub fn rows(&self) -> TokenStream {
        [self.row(), self.row_ref(), self.row_mut()].into_iter().collect()
    }

    fn row(&self) -> TokenStream {
        let Self { root, structure: Structure { row_derives, generics, .. }, .. } = self;
        let fields = self.fields(|member| member.is_per_row().then(|| member.ty.to_token_stream()));
        let row = self.declare("Row", "The values of one row of", generics, &fields);
        quote!(#[derive(::core::clone::Clone, ::core::marker::Copy, #root::DeviceType)] #row_derives #row)
    }

    fn row_ref(&self) -> TokenStream {
        let root = self.root;
        let fields = self.fields(|Member { ty, kind, .. }| match kind {
            Kind::Column => Some(quote!(&'a #ty)),
            Kind::Matrix => Some(quote!(#root::soa::MatrixRef<'a, #ty>)),
            Kind::Scalar | Kind::Lists => None,
        });
        let proxy =
            self.declare("Ref", "Reads, where it lies, one row of", &self.borrowed, &fields);
        let (header, get) = (self.impl_header("Ref"), self.get_method());
        quote!(#[derive(::core::clone::Clone, ::core::marker::Copy, #root::DeviceType)] #proxy #[#root::gpu_hd] #header { #get })
    }

    fn row_mut(&self) -> TokenStream {
        let Self { root, arguments, .. } = self;
        let fields = self.fields(|Member { ty, kind, .. }| match kind {
            Kind::Column => Some(quote!(&'a mut #ty)),
            Kind::Matrix => Some(quote!(#root::soa::MatrixMut<'a, #ty>)),
            Kind::Scalar | Kind::Lists => None,
        });
        let proxy =
            self.declare("Mut", "Writes, where it lies, one row of", &self.borrowed, &fields);
        let (header, get, row) = (self.impl_header("Mut"), self.get_method(), self.named("Row"));
        let stores = self.structure.members.iter().map(|Member { name, kind, .. }| match kind {
            Kind::Column => quote!(*self.#name = __row.#name;),
            Kind::Matrix => quote!(self.#name.set(__row.#name);),
            Kind::Scalar | Kind::Lists => quote!(),
        });
        quote! {
            #[derive(#root::DeviceType, #root::Arguments)]
            #proxy

            #[#root::gpu_hd]
            #header {
                #get

                /// Overwrites the row.
                pub fn set(&mut self, __row: #row<#arguments>) { #(#stores)* }
            }
        }
    }

    fn get_method(&self) -> TokenStream {
        let (row, arguments) = (self.named("Row"), &self.arguments);
        let values = self.values(|Member { name, kind, .. }| match kind {
            Kind::Column => Some(quote!(*self.#name)),
            Kind::Matrix => Some(quote!(self.#name.get())),
            Kind::Scalar | Kind::Lists => None,
        });
        quote! {
            /// A copy of the row.
            pub fn get(&self) -> #row<#arguments> { #row { #values } }
        }
    }
}
