//! Describes a generic override, such as that of `Iterator::fold`, once for all its callers.
//!
//! Nothing tells its `impl` which types they will choose. But a method that only moves and calls
//! its arguments means the same for any, and the code generator takes types from values.

use crate::names;
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{GenericParam, Ident, ImplItemFn, PathArguments, Token, Type, TypeParamBound};
use syn::{WherePredicate, parse_quote};

type Bounds = Punctuated<TypeParamBound, Token![+]>;

/// Writes a type in place of each type parameter, unless one has bounds that no stand-in meets.
pub fn replace_type_parameters(any: &Type, method: &mut ImplItemFn) -> bool {
    let generics = &method.sig.generics;
    let mut replacer = Replacer { any: any.clone(), types: Vec::new(), succeeded: true };
    for parameter in generics.type_params() {
        let mut bounds = parameter.bounds.clone();
        for predicate in generics.where_clause.iter().flat_map(|clause| &clause.predicates) {
            if let WherePredicate::Type(it) = predicate
                && is_named(&it.bounded_ty, &parameter.ident)
            {
                bounds.extend(it.bounds.iter().cloned());
            }
        }
        let stand_in = replacer.stand_in(&bounds);
        replacer.types.push((parameter.ident.clone(), stand_in));
    }
    let mut replaced = method.clone();
    let generics = &mut replaced.sig.generics;
    let others = generics.params.iter().filter(|it| !matches!(it, GenericParam::Type(_)));
    (generics.params, generics.where_clause) = (others.cloned().collect(), None);
    replaced.sig.inputs.iter_mut().for_each(|input| replacer.visit_fn_arg_mut(input));
    replacer.visit_return_type_mut(&mut replaced.sig.output);
    replacer.visit_block_mut(&mut replaced.block);
    if replacer.succeeded {
        *method = replaced;
    }
    replacer.succeeded
}

struct Replacer {
    any: Type,
    types: Vec<(Ident, Type)>,
    succeeded: bool,
}

impl Replacer {
    fn stand_in(&mut self, bounds: &Bounds) -> Type {
        let paths = bounds.iter().filter_map(|bound| match bound {
            TypeParamBound::Trait(bound) => bound.path.segments.last(),
            _ => None,
        });
        let (any, paths) =
            (&self.any, paths.filter(|last| last.ident != "Sum" && last.ident != "Product"));
        match paths.map(|last| &last.arguments).collect::<Vec<_>>()[..] {
            [] => any.clone(),
            [PathArguments::Parenthesized(call)] => {
                let (inputs, output) = (&call.inputs, &call.output);
                parse_quote!(extern "Rust" fn(#inputs) #output)
            }
            _ => {
                self.succeeded = false;
                any.clone()
            }
        }
    }
}

impl VisitMut for Replacer {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        if let Type::ImplTrait(opaque) = ty {
            *ty = self.stand_in(&opaque.bounds);
        } else if let Some((_, stand_in)) = self.types.iter().find(|it| is_named(ty, &it.0)) {
            *ty = stand_in.clone();
        }
        visit_mut::visit_type_mut(self, ty);
    }

    fn visit_path_mut(&mut self, path: &mut syn::Path) {
        // As in `S::sum(items)`, which needs the real type.
        self.succeeded &= !self.types.iter().any(|(name, _)| path.segments[0].ident == *name);
        visit_mut::visit_path_mut(self, path);
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}

fn is_named(ty: &Type, name: &Ident) -> bool {
    matches!(names::bare_type(ty), Type::Path(it) if it.qself.is_none() && it.path.is_ident(name))
}
