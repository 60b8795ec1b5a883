//! Traits whose methods have the names of others, to show that rustc finds none of those first.
//! `describe/rival.rs` in `isokern-core` explains how they are used.

use crate::core_names;
use crate::origin::{format_ident, quote};
use proc_macro2::TokenStream;
use syn::Ident;

pub fn for_core() -> TokenStream {
    let names: Vec<_> = core_names::common_methods().map(|name| format_ident!("{name}")).collect();
    declare(&names)
}

/// The contents of a module, in which `NoRival` is in scope. rustc shows the traits' names as the
/// other candidate of an ambiguous call.
pub fn declare(names: &[Ident]) -> TokenStream {
    quote! {
        pub mod whole {
            use super::NoRival;
            pub trait MarkTheOtherTraitOrCallItByPath: Sized { #(fn #names(self) -> NoRival { NoRival })* }
            impl<T: ?Sized> MarkTheOtherTraitOrCallItByPath for &mut &T {}
            impl<T: ?Sized> MarkTheOtherTraitOrCallItByPath for &mut &mut T {}
            impl<T, const N: usize> MarkTheOtherTraitOrCallItByPath for &mut [T; N] {}
        }

        pub mod single {
            use super::NoRival;
            pub trait MarkTheOtherTraitOrCallItByPath: Sized { #(fn #names(self) -> NoRival { NoRival })* }
            impl<T> MarkTheOtherTraitOrCallItByPath for T {}
        }

        // The methods of a trait object win over any trait's.
        pub trait Unneeded { #(fn #names(&self) -> NoRival;)* }
    }
}
