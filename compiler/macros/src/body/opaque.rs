//! Lets a result such as `impl Iterator<Item = u64>` steer inference in the copy, as it does natively.

use super::facts::Catcher;
use crate::core_names::STEERING_TRAITS;
use crate::origin::{format_ident, parse_quote, quote};
use proc_macro2::TokenStream;
use syn::visit_mut::VisitMut;
use syn::{Ident, ReturnType, Type, TypeParamBound};

/// Statements that put the bounds of an `impl Trait` result on the type in `catcher`.
pub fn constrain(output: &ReturnType, catcher: Catcher) -> Option<TokenStream> {
    let ReturnType::Type(_, ty) = output else { return None };
    let Type::ImplTrait(opaque) = crate::names::bare_type(ty) else { return None };
    let mut lifted = Lifted::default();
    let mut bounds = Vec::new();
    for bound in &opaque.bounds {
        if let TypeParamBound::Trait(bound) = bound
            && STEERING_TRAITS.contains(&crate::names::last(&bound.path).as_str())
        {
            let mut path = bound.path.clone();
            lifted.visit_path_mut(&mut path);
            bounds.push(path);
        }
    }
    let Lifted { parameters, arguments } = lifted;
    Some(quote!({
        fn __bounded<__Result: #(#bounds)+*, #(#parameters),*>(_: __Result) {}
        __bounded::<_, #(#arguments),*>(__any(#catcher));
    }))
}

/// Turns the types in a bound into parameters, since a nested function cannot see outer generics.
#[derive(Default)]
struct Lifted {
    parameters: Vec<Ident>,
    arguments: Vec<Type>,
}

impl VisitMut for Lifted {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        let parameter = format_ident!("__Argument{}", self.parameters.len());
        let mut argument = std::mem::replace(ty, parse_quote!(#parameter));
        crate::item::erase(&mut argument);
        self.parameters.push(parameter);
        self.arguments.push(argument);
    }
}
