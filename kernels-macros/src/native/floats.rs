//! Routes the float methods that Rust leaves unspecified to `exact`.
//!
//! A macro sees no types, so the call stays as written, between a step that notes its operands if
//! they are floats and a step that then replaces its result.

use crate::body::MacroCall;
use crate::item::Context;
use crate::names::{self, hidden};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, ExprMethodCall, Item, Signature, Stmt, UnOp};

/// Each with its count of arguments, after the receiver.
const UNSPECIFIED: [(&str, usize); 10] = [
    ("min", 1),
    ("max", 1),
    ("copysign", 1),
    ("total_cmp", 1),
    ("to_bits", 0),
    ("to_le_bytes", 0),
    ("to_be_bytes", 0),
    ("to_ne_bytes", 0),
    ("is_sign_negative", 0),
    ("is_sign_positive", 0),
];

/// Exact, but missing from floats unless some crate links `std`.
const NEED_STD: [&str; 10] = [
    "sqrt",
    "mul_add",
    "floor",
    "ceil",
    "round",
    "round_ties_even",
    "trunc",
    "fract",
    "div_euclid",
    "rem_euclid",
];

pub fn route(context: &Context, signature: &Signature, body: &mut Block) -> TokenStream {
    let constant = signature.constness.is_some();
    let mut router = Router { context, constant, needs_std: false, errors: TokenStream::new() };
    router.visit_block_mut(body);
    if router.needs_std {
        let root = context.root;
        let import = quote!(#[allow(unused_imports)] use #root::exact::WithoutStd as _;);
        body.stmts.insert(0, Stmt::Item(Item::Verbatim(import)));
    }
    router.errors
}

/// Whether the call must be routed if it is on a float.
pub fn is_unspecified(call: &ExprMethodCall) -> bool {
    UNSPECIFIED.iter().any(|&(name, count)| call.method == name && call.args.len() == count)
}

struct Router<'a> {
    context: &'a Context,
    /// Inside a `const fn`, which cannot call the trait methods that routing needs.
    constant: bool,
    needs_std: bool,
    errors: TokenStream,
}

impl Router<'_> {
    fn method(&mut self, call: &ExprMethodCall) -> Option<TokenStream> {
        let name = call.method.to_string();
        self.needs_std |= NEED_STD.contains(&name.as_str());
        let on_slice = matches!(names::bare(&call.receiver),
            Expr::Index(index) if matches!(names::bare(&index.index), Expr::Range(_)));
        // In a `const fn`, the copy of the body refuses a float.
        if on_slice || self.constant || !is_unspecified(call) {
            return None;
        }

        let (root, operands, result) = (self.context.root, hidden("operands"), hidden("result"));
        let mut call = call.clone();
        let mut steps = Vec::new();
        hoist(&mut call.receiver, &mut steps);
        let note = format_ident!("{}", if name == "total_cmp" { "borrowed" } else { "argument" });
        for argument in &mut call.args {
            *argument = Expr::Verbatim(quote!(#operands.#note(#argument)));
        }
        let (receiver, method) = (&call.receiver, format_ident!("{name}"));
        let routed = quote! {
            match { use #root::exact::routing::*; (&#receiver).float_operands() } {
                mut #operands => match #call { #result => #operands.#method(#result) }
            }
        };
        // Unlike a `let`, a `match` keeps temporaries alive as long as the original call did.
        let nested = steps
            .iter()
            .rfold(routed, |inner, (name, value)| quote!(match #value { mut #name => #inner }));
        Some(quote!((#nested)))
    }

    fn path(&mut self, path: &syn::ExprPath) -> Option<TokenStream> {
        let name = &path.path.segments.last()?.ident;
        if path.qself.is_none() && path.path.segments.len() == 1 {
            return None;
        }
        self.needs_std |= NEED_STD.iter().any(|known| name == known);
        let float = names::primitive_owner(path, self.context.self_type.as_ref())?;
        if (float != "f32" && float != "f64") || !UNSPECIFIED.iter().any(|(n, _)| name == n) {
            return None;
        }
        if self.constant {
            self.refuse(name);
            return None;
        }
        let root = self.context.root;
        Some(quote!(#root::exact::#name::<#float>))
    }

    fn refuse(&mut self, name: &syn::Ident) {
        let advice = format!(
            "in a `const fn`, `{name}` cannot be given the same result on every device; remove \
             `const`, or compute this in a `const` item"
        );
        self.errors.extend(syn::Error::new(name.span(), advice).into_compile_error());
    }
}

/// Moves all that has effects out of a receiver, so that it can be written twice.
fn hoist(place: &mut Expr, steps: &mut Vec<(syn::Ident, Expr)>) {
    let value = match place {
        Expr::Path(_) => return,
        Expr::Group(group) => return hoist(&mut group.expr, steps),
        Expr::Paren(paren) if is_place(&paren.expr) => return hoist(&mut paren.expr, steps),
        Expr::Field(field) => return hoist(&mut field.base, steps),
        Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), expr, .. }) => return hoist(expr, steps),
        Expr::Index(index) => {
            hoist(&mut index.expr, steps);
            &mut *index.index
        }
        value => value,
    };
    let name = hidden(format_args!("step{}", steps.len()));
    let value = std::mem::replace(value, Expr::Verbatim(name.to_token_stream()));
    // The parentheses that a receiver needs would draw a warning here.
    let bare = names::bare(&value);
    steps.push((name, Expr::Verbatim(quote!((#bare)))));
}

fn is_place(expr: &Expr) -> bool {
    matches!(
        names::bare(expr),
        Expr::Path(_)
            | Expr::Field(_)
            | Expr::Index(_)
            | Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), .. })
    )
}

impl VisitMut for Router<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            // The host evaluates constants for every backend.
            Expr::Const(_) => return,
            Expr::Repeat(repeat) => return self.visit_expr_mut(&mut repeat.expr),
            _ => visit_mut::visit_expr_mut(self, expr),
        }
        let routed = match expr {
            Expr::MethodCall(call) => self.method(call),
            Expr::Path(path) => self.path(path),
            _ => None,
        };
        if let Some(routed) = routed {
            *expr = Expr::Verbatim(routed);
        }
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        let Ok(mut parsed) = MacroCall::parse(call) else { return };
        let written = parsed.to_token_stream().to_string();
        parsed.expressions_mut().for_each(|expr| self.visit_expr_mut(expr));
        if parsed.to_token_stream().to_string() != written {
            call.tokens = parsed.with_message_of(call).into_token_stream();
        }
    }

    fn visit_type_mut(&mut self, _: &mut syn::Type) {}

    fn visit_generic_argument_mut(&mut self, _: &mut syn::GenericArgument) {}

    fn visit_item_mut(&mut self, item: &mut Item) {
        if let Item::Fn(function) = item {
            self.errors.extend(route(self.context, &function.sig, &mut function.block));
        }
    }
}
