//! Hides one side of `<` and its kin, and the result of `clamp`, from a fault of rustc's optimiser.
//!
//! `exact/opaque.rs` in `isokern-core` describes it, and leaves all but floats alone.

use crate::invocation::INVOCATION;
use crate::item::Context;
use crate::names;
use isokern_syntax::Author;
use quote::{quote, quote_spanned};
use syn::{BinOp, Expr, ExprBinary, ExprLit, ExprUnary, Lit, UnOp};

/// isokern's own functions hide what they must by hand, so that they simplify for a constant argument.
pub fn is_needed(context: &Context) -> bool {
    INVOCATION.optimises && context.author != Author::Isokern
}

pub fn hide_one_side(context: &Context, binary: &mut ExprBinary) {
    if !matches!(binary.op, BinOp::Lt(_) | BinOp::Le(_) | BinOp::Gt(_) | BinOp::Ge(_)) {
        return;
    }
    // A literal is hidden once, outside any loop.
    let side = match [&*binary.left, &*binary.right].map(is_float_literal) {
        [Some(false), _] | [_, Some(false)] | [Some(_), Some(_)] => return,
        [Some(true), None] => &mut *binary.left,
        [None, _] => &mut *binary.right,
    };
    let (start, operand) = (names::start(side), names::bare(side));
    let compared = context.root.at(start, &quote_spanned!(start=> exact::compared));
    let operand = quote!((#operand));
    *side = Expr::Verbatim(quote_spanned!(start=> *#compared(&#operand, &mut 0)));
}

pub fn hide_if_clamped(context: &Context, expr: &mut Expr) {
    let (name, arguments) = match &*expr {
        Expr::MethodCall(call) => (call.method.to_string(), &call.args),
        Expr::Call(call) if let Expr::Path(function) = names::bare(&call.func) => {
            (names::last(&function.path), &call.args)
        }
        _ => return,
    };
    if name == "clamp" && arguments.iter().all(|it| is_float_literal(it) != Some(false)) {
        let start = names::start(expr);
        let clamped = context.root.at(start, &quote_spanned!(start=> exact::clamped));
        *expr = Expr::Verbatim(quote_spanned!(start=> #clamped(#expr)));
    }
}

/// `None` if it is no literal.
fn is_float_literal(operand: &Expr) -> Option<bool> {
    match names::bare(operand) {
        Expr::Lit(ExprLit { lit: Lit::Int(it), .. }) => Some(it.suffix().starts_with('f')),
        Expr::Lit(ExprLit { lit, .. }) => Some(matches!(lit, Lit::Float(_))),
        Expr::Unary(ExprUnary { op: UnOp::Neg(_), expr, .. }) => is_float_literal(expr),
        _ => None,
    }
}
