//! The views of all rows.

use proc_macro2::TokenStream;
use quote::quote;

use super::generator::Generator;
use super::parse::{Kind, Member, Structure};

impl Generator<'_> {
    pub fn views(&self) -> TokenStream {
        [self.view(), self.view_mut(), self.parts()].into_iter().collect()
    }

    fn view(&self) -> TokenStream {
        let Self { root, arguments, .. } = self;
        let fields = self.fields(|Member { ty, kind, .. }| {
            Some(match kind {
                Kind::Column => quote!(&'a [#ty]),
                Kind::Matrix => quote!(#root::soa::MatrixColumn<'a, #ty>),
                Kind::Scalar => quote!(#root::soa::Scalar<'a, #ty>),
                Kind::Lists => {
                    quote!(#root::soa::Lists<'a, <#ty as #root::soa::Association>::Value>)
                }
            })
        });
        let view = self.declare(
            "View",
            "Reads, on the host or in a kernel, all of",
            &self.borrowed,
            &fields,
        );
        let (header, proxy) = (self.impl_header("View"), self.named("Ref"));
        let first = self
            .structure
            .members
            .iter()
            .find(|member| member.is_per_row())
            .map(|member| &member.name);
        let values = self.values(|Member { name, kind, .. }| match kind {
            Kind::Column => Some(quote!(&self.#name[__index])),
            Kind::Matrix => Some(quote!(self.#name.row(__index))),
            Kind::Scalar | Kind::Lists => None,
        });
        quote! {
            #[derive(::core::clone::Clone, ::core::marker::Copy, #root::DeviceType, #root::Arguments)]
            #view

            #[#root::gpu_hd]
            #header {
                /// The number of rows.
                pub fn len(&self) -> ::core::primitive::usize { self.#first.len() }

                /// Whether there are no rows.
                pub fn is_empty(&self) -> ::core::primitive::bool { self.len() == 0 }

                /// One row.
                #[track_caller]
                pub fn row(&self, __index: ::core::primitive::usize) -> #proxy<'a, #arguments> { #proxy { #values } }
            }
        }
    }

    fn view_mut(&self) -> TokenStream {
        let Self { root, arguments, .. } = self;
        let fields = self.fields(|Member { ty, kind, .. }| {
            Some(match kind {
                Kind::Column => quote!(&'a mut [#ty]),
                Kind::Matrix => quote!(#root::soa::MatrixColumnMut<'a, #ty>),
                Kind::Scalar => quote!(&'a mut #ty),
                Kind::Lists => {
                    quote!(#root::soa::ListsMut<'a, <#ty as #root::soa::Association>::Value>)
                }
            })
        });
        let view_mut =
            self.declare("ViewMut", "Writes, on the host, all of", &self.borrowed, &fields);
        let (header, view, proxy) =
            (self.impl_header("ViewMut"), self.named("View"), self.named("Mut"));
        let shared = self.values(|Member { name, kind, .. }| {
            Some(match kind {
                Kind::Column => quote!(self.#name),
                Kind::Matrix => quote!(self.#name.view()),
                Kind::Scalar => quote!(#root::soa::Scalar(self.#name)),
                Kind::Lists => quote!(#root::soa::Lists { offsets: self.#name.offsets, content: self.#name.content }),
            })
        });
        let row = self.values(|Member { name, kind, .. }| match kind {
            Kind::Column => Some(quote!(&mut self.#name[__index])),
            Kind::Matrix => Some(quote!(self.#name.row_mut(__index))),
            Kind::Scalar | Kind::Lists => None,
        });
        quote! {
            #view_mut

            #header {
                /// The same members, for reading.
                #[inline]
                pub fn view(&self) -> #view<'_, #arguments> { #view { #shared } }

                /// One row.
                #[inline]
                #[track_caller]
                pub fn row_mut(&mut self, __index: ::core::primitive::usize) -> #proxy<'_, #arguments> { #proxy { #row } }
            }
        }
    }

    fn parts(&self) -> TokenStream {
        let Self { root, arguments, structure: Structure { visibility, .. }, .. } = self;
        let rows = self.named("MutHost");
        let others = self.fields(|Member { ty, kind, .. }| match kind {
            Kind::Column | Kind::Matrix => None,
            Kind::Scalar => Some(quote!(#root::ViewMut<'a, #ty>)),
            Kind::Lists => {
                Some(quote!(#root::soa::ListsParts<'a, <#ty as #root::soa::Association>::Value>))
            }
        });
        let fields = quote! {
            /// The columns and matrix columns. Passed whole, they give each item of a launch its
            /// own row.
            #visibility rows: #rows<'a, #arguments>,
            #others
        };
        self.declare(
            "Parts",
            "Lends to kernels, for writing, each member of",
            &self.borrowed,
            &fields,
        )
    }
}
