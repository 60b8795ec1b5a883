//! `#[derive(Soa)]`: the views, row proxies and list of members of a structure of arrays.

mod generator;
mod layout;
mod parse;
mod rows;
mod views;

use crate::names::Root;
use generator::Generator;
use proc_macro2::TokenStream;
use quote::quote;

pub fn derive(root: Root, input: TokenStream) -> syn::Result<TokenStream> {
    let structure = parse::Structure::new(syn::parse2(input)?)?;
    // The expansion uses the public interface, attributes included.
    let root = match root {
        Root::Core => quote!(::isokern_core),
        Root::Facade => quote!(::isokern),
    };
    let generator = Generator::new(&structure, &root);
    Ok([generator.rows(), generator.views(), generator.soa_impl()].into_iter().collect())
}
