//! Traits whose methods have the names of others, to show that rustc finds none of those first.
//! `describe/rival.rs` in `isokern-core` explains how they are used.

use crate::origin::{self, format_ident, quote};
use crate::{core_names, names};
use proc_macro2::TokenStream;
use syn::Ident;

pub fn for_core() -> TokenStream {
    let methods =
        core_names::common_methods().map(|(name, count)| (format_ident!("{name}"), count));
    let methods: Vec<_> = methods.collect();
    let constructors = core_names::CONSTRUCTORS.map(|name| format_ident!("{name}"));
    let (decoys, advice) = (
        declare(&methods, Reach::AllCrates),
        advise(methods.iter().map(|it| &it.0).chain(&constructors)),
    );
    quote!(#decoys #advice)
}

/// A trait that no type has, so that rustc has advice to give if it finds no other probe of these
/// methods. `__HasGpuHdOnTheImplOfThisMethod` must be in scope.
pub fn advise<'a>(methods: impl IntoIterator<Item = &'a Ident>) -> TokenStream {
    let probes = methods.into_iter().map(|name| {
        let mut probe = names::method_probe(name);
        probe.set_span(origin::span());
        probe
    });
    quote! {
        pub trait __Advice { #(fn #probes(&self) {})* }
        impl<T: __HasGpuHdOnTheImplOfThisMethod + ?::core::marker::Sized> __Advice for T {}
    }
}

/// Who can name some decoys. rustc advises importing any that it can reach, wherever a method is missing.
#[derive(Clone, Copy)]
pub enum Reach {
    AllCrates,
    /// The module around the one that holds them.
    Parent,
}

/// The contents of a module in which `NoRival` is in scope, for methods with these counts of
/// arguments. rustc shows the traits' names as the other candidate of an ambiguous call.
pub fn declare(methods: &[(Ident, usize)], reach: Reach) -> TokenStream {
    let (outer, inner) = match reach {
        Reach::AllCrates => (quote!(pub), quote!(pub)),
        Reach::Parent => (quote!(pub(super)), quote!(pub(in super::super))),
    };
    let (mut decoys, mut unneeded) = (TokenStream::new(), TokenStream::new());
    for (name, count) in methods {
        let rest: TokenStream = std::iter::repeat_n(quote!(, _: ()), *count).collect();
        decoys.extend(quote!(fn #name(self #rest) -> NoRival { NoRival }));
        unneeded.extend(quote!(fn #name(&self #rest) -> NoRival;));
    }
    let decoy = quote! {
        use super::NoRival;
        #inner trait MarkTheOtherTraitOrCallItByPath: ::core::marker::Sized { #decoys }
    };
    quote! {
        pub mod whole {
            #decoy
            impl<T: ?Sized> MarkTheOtherTraitOrCallItByPath for &mut &T {}
            impl<T: ?Sized> MarkTheOtherTraitOrCallItByPath for &mut &mut T {}
            impl<T, const N: usize> MarkTheOtherTraitOrCallItByPath for &mut [T; N] {}
        }

        pub mod single {
            #decoy
            impl<T> MarkTheOtherTraitOrCallItByPath for T {}
        }

        // The methods of a trait object win over any trait's.
        #outer trait Unneeded { #unneeded }
    }
}
