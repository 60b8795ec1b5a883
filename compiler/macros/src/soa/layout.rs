//! The `impl Soa`: the list of members, and how carved bytes become each view.

use proc_macro2::TokenStream;
use quote::quote;

use super::generator::Generator;
use super::parse::{Kind, Structure};

impl Generator<'_> {
    pub fn soa_impl(&self) -> TokenStream {
        let Self {
            root,
            arguments,
            structure: Structure { name, generics, alignment, members, .. },
            ..
        } = self;
        let (parameters, _, bounds) = generics.split_for_impl();
        let [view, view_mut, view_host, rows_host, parts] =
            ["View", "ViewMut", "ViewHost", "MutHost", "Parts"].map(|suffix| self.named(suffix));
        let names: Vec<_> = members.iter().map(|member| &member.name).collect();
        let carved: Vec<_> = members
            .iter()
            .map(|member| {
                let (ty, method) = (&member.ty, method(member.kind));
                quote!(#method::<#ty>)
            })
            .collect();
        let labels = names.iter().map(|name| syn::ext::IdentExt::unraw(*name).to_string());
        // A tuple, because a member's name may also be that of a constant, which a pattern would
        // then match.
        let carve = quote!(let __members = (#(__carver.#carved(),)*););
        let fits = quote!(expect("the layout has sized the column"));

        let shared = self.carved_values(|kind, member| {
            Some(match kind {
                Kind::Column => member,
                Kind::Matrix => quote!(#root::soa::MatrixColumn::new(#member).#fits),
                Kind::Scalar => quote!(#root::soa::Scalar(&#member[0])),
                Kind::Lists => quote!(#root::soa::Lists { offsets: #member.0, content: #member.1 }),
            })
        });
        let exclusive = self.carved_values(|kind, member| {
            Some(match kind {
                Kind::Column => member,
                Kind::Matrix => quote!(#root::soa::MatrixColumnMut::new(#member).#fits),
                Kind::Scalar => quote!(&mut #member[0]),
                Kind::Lists => {
                    quote!(#root::soa::ListsMut { offsets: #member.0, content: #member.1 })
                }
            })
        });
        let lent = self.carved_values(|kind, member| {
            Some(match kind {
                Kind::Column | Kind::Matrix | Kind::Scalar => member,
                Kind::Lists => {
                    quote!(#root::soa::ListsHost { offsets: #member.0, content: #member.1 })
                }
            })
        });
        let rows = self.carved_values(|kind, member| {
            matches!(kind, Kind::Column | Kind::Matrix).then_some(member)
        });
        let others = self.carved_values(|kind, member| match kind {
            Kind::Column | Kind::Matrix => None,
            Kind::Scalar => Some(member),
            Kind::Lists => {
                Some(quote!(#root::soa::ListsParts { offsets: #member.0, content: #member.1 }))
            }
        });
        quote! {
            impl #parameters #root::soa::Soa for #name<#arguments> #bounds {
                const ALIGNMENT: ::core::primitive::usize = #alignment;
                const MEMBERS: &'static [#root::soa::Member] = {
                    // The struct only describes; this keeps its fields from being reported as never
                    // read.
                    let _ = |__structure: &Self| { #(let _ = &__structure.#names;)* };
                    &[#(#root::soa::Member::#carved(#labels)),*]
                };

                type View<'a> = #view<'a, #arguments>;
                type ViewMut<'a> = #view_mut<'a, #arguments>;
                type ViewHost<'a> = #view_host<'a, #arguments>;
                type Parts<'a> = #parts<'a, #arguments>;

                fn view(mut __carver: #root::soa::Carver<&[::core::primitive::u8]>) -> Self::View<'_> {
                    #carve
                    #view { #shared }
                }

                fn view_mut(mut __carver: #root::soa::Carver<&mut [::core::primitive::u8]>) -> Self::ViewMut<'_> {
                    #carve
                    #view_mut { #exclusive }
                }

                fn view_host(mut __carver: #root::soa::Carver<#root::View<'_, ::core::primitive::u8>>) -> Self::ViewHost<'_> {
                    #carve
                    #view_host { #lent }
                }

                fn parts(mut __carver: #root::soa::Carver<#root::ViewMut<'_, ::core::primitive::u8>>) -> Self::Parts<'_> {
                    #carve
                    #parts { rows: #rows_host { #rows }, #others }
                }
            }
        }
    }

    /// `name: value,` for each member, from its place in the tuple that was carved.
    fn carved_values(
        &self,
        value_of: impl Fn(Kind, TokenStream) -> Option<TokenStream>,
    ) -> TokenStream {
        let mut places = (0..).map(syn::Index::from);
        self.values(|member| {
            let place = places.next();
            value_of(member.kind, quote!(__members.#place))
        })
    }
}

/// The name that `Member` and `Carver` both have for a kind.
fn method(kind: Kind) -> TokenStream {
    match kind {
        Kind::Column => quote!(column),
        Kind::Matrix => quote!(matrix),
        Kind::Scalar => quote!(scalar),
        Kind::Lists => quote!(lists),
    }
}
