//! `#[derive(DeviceType)]` and `#[derive(Arguments)]`.

mod arguments;
mod data;
mod host_methods;
mod outline;
mod siblings;
mod transfer;

pub use arguments::expand as arguments;

use crate::grouping::ShowParentheses;
use crate::names::Root;
use data::Data;
use proc_macro2::TokenStream;
use quote::quote;
use syn::visit_mut::VisitMut;
use syn::{DeriveInput, Result};

pub fn parse(item: TokenStream) -> Result<DeriveInput> {
    let mut input = syn::parse2(item)?;
    ShowParentheses.visit_derive_input_mut(&mut input);
    Ok(input)
}

pub fn device_type(root: Root, input: &DeriveInput) -> Result<TokenStream> {
    let data = Data::new(input)?;
    let outline = outline::expand(root, &data);
    let crosses = input.generics.lifetimes().next().is_none() && !data.variants.is_empty();
    let transfer = crosses.then(|| transfer::expand(root, &data)).transpose()?;
    Ok(quote! {
        #[allow(unused, deprecated, unexpected_cfgs, unreachable_code, clippy::all, clippy::pedantic, clippy::restriction)]
        const _: () = { #outline #transfer };
    })
}
