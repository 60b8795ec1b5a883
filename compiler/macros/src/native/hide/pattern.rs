//! Patterns with ranges whose bounds may be floats.
//!
//! A number that is only tested is hidden itself. Any other such pattern gets an opaque guard, which
//! leaves what it binds as it was.

use super::{Hider, surround};
use crate::names;
use quote::quote;
use syn::visit::{self, Visit};
use syn::{Arm, BinOp, Expr, ExprMatch, Pat, PatIdent, parse_quote};

impl Hider {
    pub(super) fn selection(&self, selection: &mut ExprMatch) {
        let patterns = selection.arms.iter().map(|arm| split(&arm.pat).0).collect();
        if self.hide_numbers(&mut selection.expr, patterns) {
            return;
        }
        let mut is_changed = false;
        for arm in &mut selection.arms {
            let (pattern, written) = split(&arm.pat);
            if let Some(guard) = self.guard(pattern, written) {
                let guarded: Arm = parse_quote!(#pattern if #guard => {});
                arm.pat = guarded.pat;
                is_changed = true;
            }
        }
        if is_changed {
            // Arms with guards no longer count towards covering all values.
            selection.arms.push(parse_quote!(_ => ::core::unreachable!()));
        }
    }

    /// `let` has no guard, so a `match` hands it the variables.
    pub(super) fn refutable_let(&self, pattern: &mut Pat, value: &mut Expr) {
        if self.hide_numbers(value, vec![pattern]) {
            return;
        }
        let Some(guard) = self.guard(pattern, None) else { return };
        if let Pat::Type(syn::PatType { pat, ty, .. }) = pattern {
            let root = self.root;
            surround(value, |value| quote!(#root::exact::same::<#ty>(#value)));
            *pattern = (**pat).clone();
        }
        let mut variables = Variables(Vec::new());
        variables.visit_pat(pattern);
        let (variables, some) = (variables.0, quote!(::core::option::Option::Some));
        let names = variables.iter().map(|it| &it.ident);
        // `mut` stays in the pattern too, since before edition 2024 it binds a copy behind a reference.
        let arms = quote! {
            #[allow(unused_mut)]
            #pattern if #guard => #some((#(#names,)*)),
            _ => ::core::option::Option::None
        };
        surround(value, |value| quote!((match #value { #arms })));
        *pattern = Pat::Verbatim(quote!(#some((#(#variables,)*))));
    }

    /// Hides the value, or each part of a tuple, if every range tests a number and binds nothing. Tells
    /// whether it did.
    pub(super) fn hide_numbers(&self, value: &mut Expr, patterns: Vec<&Pat>) -> bool {
        let columns = match value {
            Expr::Tuple(tuple) if let Some(columns) = columns(&patterns, tuple.elems.len()) => {
                Vec::from_iter(tuple.elems.iter_mut().zip(columns))
            }
            other => vec![(other, patterns)],
        };
        let mut numbers = Vec::new();
        for (value, patterns) in columns {
            let Some(bound) = patterns.iter().flat_map(|it| bounds(it)).next() else { continue };
            if self.in_const || !patterns.into_iter().all(only_tests_a_number) {
                return false;
            }
            numbers.push((value, bound));
        }
        let module = self.module();
        for (number, bound) in numbers {
            surround(number, |number| quote!(*#module::scrutinee(&#number, #bound, &mut 0)));
        }
        true
    }

    /// The guard in place of the written one, if the pattern needs one.
    pub(super) fn guard(&self, pattern: &Pat, written: Option<&Expr>) -> Option<Expr> {
        let (module, bounds) = (self.module(), bounds(pattern));
        let passes = bounds.iter().map(|bound| quote!(#module::passes(#bound)));
        // A chain of `let`s may have no parentheses.
        let written = written.map(|guard| match guard {
            Expr::Binary(binary) if matches!(binary.op, BinOp::Or(_)) => quote!((#guard)),
            _ => quote!(#guard),
        });
        let conditions = passes.chain(written);
        (!bounds.is_empty()).then(|| parse_quote!(#(#conditions)&&*))
    }
}

fn split(arm: &Pat) -> (&Pat, Option<&Expr>) {
    match arm {
        Pat::Guard(guarded) => (&guarded.pat, Some(&guarded.guard)),
        plain => (plain, None),
    }
}

/// The patterns for each part of a tuple, if all spell their parts out.
fn columns<'p>(patterns: &[&'p Pat], width: usize) -> Option<Vec<Vec<&'p Pat>>> {
    let mut columns = vec![Vec::new(); width];
    for pattern in patterns {
        match pattern {
            Pat::Tuple(tuple) if tuple.elems.len() == width => {
                columns.iter_mut().zip(&tuple.elems).for_each(|(column, part)| column.push(part));
            }
            Pat::Wild(_) => {}
            _ => return None,
        }
    }
    Some(columns)
}

fn only_tests_a_number(pattern: &Pat) -> bool {
    match pattern {
        Pat::Range(_) | Pat::Lit(_) | Pat::Path(_) | Pat::Wild(_) => true,
        Pat::Paren(paren) => only_tests_a_number(&paren.pat),
        Pat::Or(or) => or.cases.iter().all(only_tests_a_number),
        _ => false,
    }
}

/// One of each range that may be of floats.
fn bounds(pattern: &Pat) -> Vec<&Expr> {
    struct Bounds<'p>(Vec<&'p Expr>);

    impl<'p> Visit<'p> for Bounds<'p> {
        fn visit_pat(&mut self, pattern: &'p Pat) {
            let Pat::Range(range) = pattern else { return visit::visit_pat(self, pattern) };
            let mut ends = range.start.as_deref().into_iter().chain(range.end.as_deref());
            if ends.clone().all(|end| names::is_float_literal(end) != Some(false)) {
                self.0.extend(ends.next());
            }
        }
    }

    let mut bounds = Bounds(Vec::new());
    bounds.visit_pat(pattern);
    bounds.0
}

/// Each name with its `mut`. One that is a constant matches itself, but a `None` would have no type.
struct Variables(Vec<PatIdent>);

impl Visit<'_> for Variables {
    fn visit_pat_ident(&mut self, variable: &PatIdent) {
        let mutability = variable.mutability.filter(|_| variable.by_ref.is_none());
        let ident = variable.ident.clone();
        if ident != "None" && self.0.iter().all(|it| it.ident != ident) {
            self.0.push(PatIdent {
                attrs: Vec::new(),
                by_ref: None,
                mutability,
                ident,
                subpat: None,
            });
        }
        visit::visit_pat_ident(self, variable);
    }
}
