//! Assignment, which may take its value apart.

use super::{Part, Walker};
use crate::names::{self, hidden};
use crate::origin::{parse_quote, quote};
use isokern_syntax::ExprKind;
use proc_macro2::TokenStream;
use syn::{Expr, Result};

impl Walker<'_> {
    pub fn assign(&mut self, assign: &syn::ExprAssign) -> Result<Part> {
        let (target, value) = (names::bare(&assign.left), &assign.right);
        if is_pattern(target) {
            let mut assignments = Vec::new();
            let pattern = pattern(target, &mut assignments);
            return self.expr(&parse_quote!({ let #pattern = #value; #(#assignments)* }));
        }
        let (target, target_copy) = self.expr(target)?.split();
        let (value, value_copy) = self.expr(value)?.alone();
        let line = target.line;
        Ok(Part::new(line, ExprKind::Assign(target, value), quote!(#target_copy = #value_copy)))
    }
}

fn is_pattern(target: &Expr) -> bool {
    matches!(
        target,
        Expr::Tuple(_) | Expr::Array(_) | Expr::Struct(_) | Expr::Call(_) | Expr::Infer(_)
    )
}

/// Binds a new variable for each place in the target, and notes its assignment to that place.
fn pattern(target: &Expr, assignments: &mut Vec<TokenStream>) -> TokenStream {
    let mut each = |parts: &mut dyn Iterator<Item = &Expr>| -> Vec<_> {
        parts.map(|part| pattern(part, assignments)).collect()
    };
    match names::bare(target) {
        Expr::Infer(_) => quote!(_),
        Expr::Range(_) => quote!(..),
        Expr::Tuple(tuple) => {
            let parts = each(&mut tuple.elems.iter());
            quote!((#(#parts,)*))
        }
        Expr::Array(array) => {
            let parts = each(&mut array.elems.iter());
            quote!([#(#parts),*])
        }
        Expr::Call(syn::ExprCall { func, args, .. }) => {
            let parts = each(&mut args.iter());
            quote!(#func(#(#parts),*))
        }
        Expr::Struct(syn::ExprStruct { path, fields, .. }) => {
            let parts = each(&mut fields.iter().map(|field| &field.expr));
            let members = fields.iter().map(|field| &field.member);
            quote!(#path { #(#members: #parts,)* .. })
        }
        place => {
            let name = hidden(format_args!("part{}", assignments.len()));
            assignments.push(quote!(#place = #name;));
            quote!(#name)
        }
    }
}
