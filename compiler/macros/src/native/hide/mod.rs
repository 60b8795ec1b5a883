//! Hides from a fault of rustc's optimiser whatever may order floats: an operator, a call or a pattern.
//!
//! `exact/opaque` in `isokern-core` describes the fault, and leaves integers alone.

mod call;
mod operator;
mod pattern;

use super::adjust_macro;
use crate::body::MacroCall;
use crate::names::{self, Root, hidden};
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, ExprCall, ExprMethodCall, Ident, Item, Signature, Stmt};

pub fn hide(root: Root, signature: &Signature, body: &mut Block) {
    let in_const = signature.constness.is_some();
    let mut hider = Hider { root, in_const, locals: Vec::new(), selects: false };
    hider.visit_signature_mut(&mut signature.clone());
    hider.visit_block_mut(body);
    if hider.selects {
        let import = quote!(#[allow(unused_imports)] use #root::exact::opaque::selections::*;);
        body.stmts.insert(0, Stmt::Item(Item::Verbatim(import)));
    }
}

struct Hider {
    root: Root,
    /// In a `const fn`, and in none of its closures.
    in_const: bool,
    /// The variables in scope, which may be called `min` or `max`.
    locals: Vec<Ident>,
    /// Whether the function must import the traits that select by type.
    selects: bool,
}

impl Hider {
    fn module(&self) -> TokenStream {
        let root = self.root;
        quote!(#root::exact::opaque)
    }

    /// Without the optimiser, a test of a type takes many times as long as the comparison. So this is
    /// used there instead, though it is slow if a caller's crate does optimise the function.
    fn in_black_box(&self, expr: &mut Expr) {
        self.replace(expr, |inner| quote!(::core::hint::black_box(#inner)));
    }

    fn as_comparison(&self, expr: &mut Expr) {
        let (module, comparison, result) = (self.module(), hidden("comparison"), hidden("result"));
        self.replace(expr, |inner| {
            quote! {
                match #module::Comparison::new() {
                    mut #comparison => match #inner { #result => #comparison.result(#result) }
                }
            }
        });
    }

    /// A check that started with a macro's own tokens would have the line of the attribute.
    fn replace(&self, expr: &mut Expr, template: impl FnOnce(TokenStream) -> TokenStream) {
        let start = names::start(expr);
        let same = self.root.at(start, &quote_spanned!(start=> exact::same));
        // Those of a statement may not stand inside an expression.
        let attributes = match expr {
            Expr::Call(ExprCall { attrs, .. }) | Expr::MethodCall(ExprMethodCall { attrs, .. }) => {
                std::mem::take(attrs)
            }
            _ => Vec::new(),
        };
        surround(expr, |inner| {
            let replacement = template(inner);
            quote_spanned!(start=> #(#attributes)* #same(#replacement))
        });
    }

    fn in_scope(&mut self, visit: impl FnOnce(&mut Self)) {
        let outer = self.locals.len();
        visit(self);
        self.locals.truncate(outer);
    }
}

/// Puts an expression into a template without parsing it again, which would take a chain of calls
/// quadratic time.
fn surround(expr: &mut Expr, template: impl FnOnce(TokenStream) -> TokenStream) {
    struct Fill(Ident, Option<Expr>);

    impl VisitMut for Fill {
        fn visit_expr_mut(&mut self, expr: &mut Expr) {
            match self.1.take_if(|_| matches!(expr, Expr::Path(it) if it.path.is_ident(&self.0))) {
                Some(inner) => *expr = inner,
                None => visit_mut::visit_expr_mut(self, expr),
            }
        }
    }

    let hole = Ident::new("__hole", Span::call_site());
    let around = template(quote!((#hole)));
    let mut inner = std::mem::replace(expr, syn::parse_quote!(#around));
    // The user's own would now draw a warning.
    while let Expr::Paren(paren) = inner {
        inner = *paren.expr;
    }
    Fill(hole, Some(inner)).visit_expr_mut(expr);
}

impl VisitMut for Hider {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            // The host evaluates constants without the optimiser.
            Expr::Const(_) => {}
            Expr::Repeat(repeat) => self.visit_expr_mut(&mut repeat.expr),
            // These two leave their variables in scope.
            Expr::Binary(binary) => {
                self.visit_expr_binary_mut(binary);
                self.operator(expr, false);
            }
            Expr::Let(test) => {
                self.visit_expr_mut(&mut test.expr);
                self.visit_pat_mut(&mut test.pat);
                self.refutable_let(&mut test.pat, &mut test.expr);
            }
            Expr::Closure(closure) => self.in_scope(|this| {
                let in_const = std::mem::replace(&mut this.in_const, false);
                this.visit_expr_closure_mut(closure);
                this.in_const = in_const;
            }),
            Expr::If(branch) => {
                self.in_scope(|this| {
                    this.condition(branch);
                    this.visit_block_mut(&mut branch.then_branch);
                });
                branch.else_branch.iter_mut().for_each(|(_, other)| self.visit_expr_mut(other));
            }
            Expr::Path(_) => self.function_value(expr),
            Expr::Call(call) if matches!(names::bare(&call.func), Expr::Path(_)) => {
                call.args.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
                self.call(expr);
            }
            _ => {
                self.in_scope(|this| visit_mut::visit_expr_mut(this, expr));
                match expr {
                    Expr::Match(selection) => self.selection(selection),
                    _ => self.call(expr),
                }
            }
        }
    }

    fn visit_arm_mut(&mut self, arm: &mut syn::Arm) {
        self.in_scope(|this| visit_mut::visit_arm_mut(this, arm));
    }

    fn visit_local_mut(&mut self, local: &mut syn::Local) {
        local.init.iter_mut().for_each(|init| self.visit_local_init_mut(init));
        self.visit_pat_mut(&mut local.pat);
        if let Some(init) = local.init.as_mut().filter(|init| init.diverge.is_some()) {
            self.refutable_let(&mut local.pat, &mut init.expr);
        }
    }

    fn visit_pat_mut(&mut self, pattern: &mut syn::Pat) {
        match pattern {
            syn::Pat::Range(_) => return,
            syn::Pat::Ident(variable) => self.locals.push(variable.ident.clone()),
            _ => {}
        }
        visit_mut::visit_pat_mut(self, pattern);
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        adjust_macro(call, |parsed| {
            self.in_scope(|this| {
                if let MacroCall::Matches { pattern, .. } = parsed {
                    this.visit_pat_mut(pattern);
                }
                parsed.expressions_mut().for_each(|expr| this.visit_expr_mut(expr));
            });
            if let MacroCall::Matches { value, pattern, guard } = parsed
                && !self.hide_numbers(value, vec![pattern])
                && let Some(hiding) = self.guard(pattern, guard.as_deref())
            {
                *guard = Some(Box::new(hiding));
            }
        });
    }

    fn visit_type_mut(&mut self, _: &mut syn::Type) {}

    fn visit_generic_argument_mut(&mut self, _: &mut syn::GenericArgument) {}

    fn visit_item_mut(&mut self, item: &mut Item) {
        if let Item::Fn(function) = item {
            hide(self.root, &function.sig, &mut function.block);
        }
    }
}
