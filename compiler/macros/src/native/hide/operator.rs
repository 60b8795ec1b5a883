//! `<`, `<=`, `>` and `>=`.

use super::{Hider, surround};
use crate::invocation::INVOCATION;
use crate::names::{self, hidden};
use quote::{ToTokens, quote, quote_spanned};
use syn::visit_mut::VisitMut;
use syn::{BinOp, Block, Expr, ExprBinary, ExprIf, Stmt};

impl Hider {
    pub(super) fn operator(&self, expr: &mut Expr, hides_left: bool) {
        let Expr::Binary(binary) = expr else { return };
        if !may_order_floats(binary) {
            return;
        }
        if !INVOCATION.optimises {
            return self.in_black_box(expr);
        }
        if self.in_const {
            let module = self.module();
            for side in [&mut binary.left, &mut binary.right] {
                surround(side, |side| quote!(#module::unfolded(#side)));
            }
            return;
        }
        // A literal is hidden once, outside any loop.
        let hides_left = hides_left || names::is_float_literal(&binary.left).is_some();
        let side = if hides_left { &mut binary.left } else { &mut binary.right };
        let (start, comparison) = (names::start(side), hidden("comparison"));
        surround(side, |side| quote_spanned!(start=> *#comparison.operand(&#side)));
        self.as_comparison(expr);
    }

    /// If a branch gives or assigns an operand, that one is hidden, and in the branch too.
    pub(super) fn condition(&mut self, branch: &mut ExprIf) {
        let hides_one_side = INVOCATION.optimises && !self.in_const;
        let binary = match &mut *branch.cond {
            Expr::Binary(binary) if hides_one_side && may_order_floats(binary) => binary,
            other => return self.visit_expr_mut(other),
        };
        let other = branch.else_branch.as_mut().and_then(|(_, other)| match &mut **other {
            Expr::Block(other) => sole_value(&mut other.block),
            _ => None,
        });
        let mut values =
            Vec::from_iter(sole_value(&mut branch.then_branch).into_iter().chain(other));
        let find = |side: &Expr| values.iter().position(|it| is_same(it, side));
        let (left, right) = (find(&binary.left), find(&binary.right));
        let hides_left = match [&binary.left, &binary.right].map(|it| names::is_float_literal(it)) {
            [None, None] => left.is_some() && right.is_none() && is_plain(&binary.right),
            [left, _] => left.is_some(),
        };
        if let Some(at) = if hides_left { left } else { right } {
            let module = self.module();
            surround(values[at], |value| quote!(#module::chosen(#value)));
        }
        self.visit_expr_binary_mut(binary);
        self.operator(&mut branch.cond, hides_left);
    }
}

fn may_order_floats(binary: &ExprBinary) -> bool {
    let literals = [&*binary.left, &*binary.right].map(names::is_float_literal);
    matches!(binary.op, BinOp::Lt(_) | BinOp::Le(_) | BinOp::Gt(_) | BinOp::Ge(_))
        && matches!(literals, [None | Some(true), None] | [None, Some(true)])
}

fn sole_value(block: &mut Block) -> Option<&mut Expr> {
    match &mut block.stmts[..] {
        [Stmt::Expr(Expr::Assign(assignment), _)] => Some(&mut assignment.right),
        [Stmt::Expr(value, None)] => Some(value),
        _ => None,
    }
}

fn is_same(value: &Expr, side: &Expr) -> bool {
    let text = |it: &Expr| it.to_token_stream().to_string();
    is_plain(value) && is_plain(side) && text(value) == text(side)
}

/// Whether evaluating it changes no variable, so that the other operand may be borrowed meanwhile.
fn is_plain(expr: &Expr) -> bool {
    match names::bare(expr) {
        Expr::Path(_) | Expr::Lit(_) => true,
        Expr::Field(syn::ExprField { base: inner, .. })
        | Expr::Unary(syn::ExprUnary { expr: inner, .. }) => is_plain(inner),
        Expr::Index(index) => is_plain(&index.expr) && is_plain(&index.index),
        _ => false,
    }
}
