//! Adds `T: Operator<op::Add, R>` beside each `T: Add<R>`, so that generic code can pass the
//! description of a marked operator along.

use super::operator::right_operand;
use crate::core_names::{CoreTrait, Operands};
use crate::names::Root;
use syn::punctuated::Punctuated;
use syn::{Generics, Token, Type, TypeParamBound, WherePredicate, parse_quote};

pub fn generics(root: Root, generics: &mut Generics) {
    for parameter in generics.type_params_mut() {
        let name = &parameter.ident;
        bounds(root, &parse_quote!(#name), &mut parameter.bounds);
    }
    for predicate in generics.where_clause.iter_mut().flat_map(|clause| &mut clause.predicates) {
        if let WherePredicate::Type(predicate) = predicate {
            bounds(root, &predicate.bounded_ty, &mut predicate.bounds);
        }
    }
}

pub fn bounds(root: Root, bounded: &Type, bounds: &mut Punctuated<TypeParamBound, Token![+]>) {
    let mirror = |bound: &TypeParamBound| -> Option<TypeParamBound> {
        let TypeParamBound::Trait(bound) = bound else { return None };
        let core = CoreTrait::at(&bound.path.segments)?;
        let (name, lifetimes) = (&bound.path.segments.last()?.ident, &bound.lifetimes);
        let right = right_operand(&bound.path, core, bounded);
        matches!(core.operands, Operands::Binary | Operands::Unary)
            .then(|| parse_quote!(#lifetimes #root::Operator<#root::op::#name, #right>))
    };
    let mirrored: Vec<_> = bounds.iter().filter_map(mirror).collect();
    bounds.extend(mirrored);
}
