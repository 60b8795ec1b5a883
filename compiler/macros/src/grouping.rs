//! Keeps an expression from `macro_rules!` in one piece.
//!
//! With `1 + 2` for `$e`, the parentheses in `x * $e` are invisible. rustc ignores those in what an
//! attribute gives back, so they are written out.

use crate::body::MacroCall;
use crate::names;
use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::Expr;
use syn::visit_mut::{self, VisitMut};

pub struct ShowParentheses;

impl VisitMut for ShowParentheses {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        visit_mut::visit_expr_mut(self, expr);
        // At the start of a statement, a block would end it.
        if let Expr::Binary(syn::ExprBinary { left, .. }) = expr
            && let Expr::Group(group) = &mut **left
        {
            **left = in_parentheses(group);
        } else if let Expr::Call(syn::ExprCall { func, .. }) = expr
            && let Expr::Group(group) = &mut **func
            && matches!(names::bare(&group.expr), Expr::Field(_))
        {
            **func = in_parentheses(group);
        } else if let Expr::Group(group) = expr
            && has_operator(&group.expr)
        {
            *expr = in_parentheses(group);
        }
    }

    fn visit_generic_argument_mut(&mut self, argument: &mut syn::GenericArgument) {
        match argument {
            syn::GenericArgument::Const(Expr::Group(whole)) => self.visit_expr_mut(&mut whole.expr),
            other => visit_mut::visit_generic_argument_mut(self, other),
        }
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        if has_invisible_group(call.tokens.clone())
            && let Ok(mut parsed) = MacroCall::parse(call)
        {
            parsed.expressions_mut().for_each(|expr| self.visit_expr_mut(expr));
            call.tokens = parsed.into_token_stream();
        }
    }

    fn visit_attribute_mut(&mut self, _: &mut syn::Attribute) {}

    /// The bounds of a range there are literals and paths.
    fn visit_pat_mut(&mut self, _: &mut syn::Pat) {}
}

/// With the macro's own span, no lint calls them unneeded.
fn in_parentheses(group: &syn::ExprGroup) -> Expr {
    let paren_token = syn::token::Paren(Span::call_site());
    Expr::Paren(syn::ExprParen { attrs: Vec::new(), paren_token, expr: group.expr.clone() })
}

fn has_operator(expr: &Expr) -> bool {
    match expr {
        Expr::Group(group) => has_operator(&group.expr),
        Expr::Lit(literal) => literal.to_token_stream().to_string().starts_with('-'),
        Expr::Binary(_) | Expr::Unary(_) | Expr::Cast(_) | Expr::Reference(_) | Expr::Range(_) => {
            true
        }
        Expr::Closure(_) | Expr::Assign(_) | Expr::Return(_) | Expr::Break(_) | Expr::Struct(_) => {
            true
        }
        _ => false,
    }
}

fn has_invisible_group(tokens: TokenStream) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Group(it) => {
            it.delimiter() == Delimiter::None || has_invisible_group(it.stream())
        }
        _ => false,
    })
}
