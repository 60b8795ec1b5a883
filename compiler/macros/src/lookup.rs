//! Asks rustc whether a type has a method of its own. The question stands in a module with
//! `#[no_implicit_prelude]`, so that no trait is in scope but one with a constant of each name.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Ident;

pub fn fallbacks(names: &[Ident]) -> TokenStream {
    quote! {
        #[allow(warnings)]
        trait Absent { #(const #names: u8 = 0;)* }
        impl<T: ?::core::marker::Sized> Absent for T {}
    }
}

/// A constant expression. Unlike those constants, a function has no size.
pub fn is_inherent(ty: &TokenStream, name: &Ident) -> TokenStream {
    quote!(::core::mem::size_of_val(&<#ty>::#name) == 0)
}
