//! Routes the methods that Rust leaves unspecified to `exact`: those of floats, and with `slices`
//! the sorts.
//!
//! A macro sees no types, so the call stays as written. If the receiver can be moved, a float is
//! swapped for a type with exact methods. If it is a place, one step notes the operands if they are
//! floats, and another then replaces the result. A path is compared, by its type, with the methods.

use super::{adjust_macro, slices};
use crate::core_names::{NEED_STD, UNSPECIFIED};
use crate::item::Context;
use crate::names::{self, hidden};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use std::collections::BTreeSet;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, ExprMethodCall, Item, Signature, Stmt, UnOp};

pub fn route(context: &Context, signature: &Signature, body: &mut Block) -> TokenStream {
    let constant = signature.constness.is_some();
    let mut router =
        Router { context, constant, traits: BTreeSet::new(), errors: TokenStream::new() };
    router.visit_block_mut(body);
    for name in router.traits {
        let (root, name) = (context.root, format_ident!("{name}"));
        let import = quote!(#[allow(unused_imports)] use #root::exact::#name as _;);
        body.stmts.insert(0, Stmt::Item(Item::Verbatim(import)));
    }
    router.errors
}

/// Whether the call must be routed if it is on a float.
pub fn is_unspecified(call: &ExprMethodCall) -> bool {
    let method = call.method.to_string();
    let takes_no_float = call.args.iter().any(|it| names::is_float_literal(it) == Some(false));
    UNSPECIFIED.contains(&(&method, call.args.len())) && !takes_no_float
}

struct Router<'a> {
    context: &'a Context,
    /// Inside a `const fn`, which cannot call the trait methods that routing needs.
    constant: bool,
    /// Those of `exact` that the function must import.
    traits: BTreeSet<&'static str>,
    errors: TokenStream,
}

impl Router<'_> {
    /// Gives the expression that replaces the call, if one does.
    fn method(&mut self, call: &mut ExprMethodCall) -> Option<TokenStream> {
        let name = call.method.to_string();
        self.import_stand_in(&name);
        self.rename(&mut call.method);
        let on_slice = matches!(names::bare(&call.receiver),
            Expr::Index(index) if matches!(names::bare(&index.index), Expr::Range(_)));
        // In a `const fn`, the copy of the body refuses a float.
        if on_slice || self.constant || !is_unspecified(call) {
            return None;
        }

        // A check that starts or ends with a macro's own tokens would have the line of the attribute.
        let start = names::start(&call.receiver);
        let moved = self.context.root.at(start, &quote_spanned!(start=> exact::Moved));
        let root = self.context.root;
        if !is_place(&call.receiver) {
            self.traits.insert("Unrouted");
            let value = unlinted(&call.receiver);
            *call.receiver = Expr::Verbatim(quote_spanned!(start=> #moved(#value).__routed()));
            return None;
        }

        let (operands, result) = (hidden("operands"), hidden("result"));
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
        Some(quote_spanned!(start=> #moved(#nested).0))
    }

    fn path(&mut self, path: &mut syn::ExprPath) -> Option<TokenStream> {
        let name = &path.path.segments.last()?.ident.clone();
        if path.qself.is_none() && path.path.segments.len() == 1 {
            return None;
        }
        self.import_stand_in(&name.to_string());
        if names::is_associated(path) {
            let last = path.path.segments.last_mut()?;
            self.rename(&mut last.ident);
        }
        if !UNSPECIFIED.iter().any(|(method, _)| name == method) {
            return None;
        }

        self.traits.insert("Unrouted");
        let root = self.context.root;
        let floats = [quote!(::core::primitive::f32), quote!(::core::primitive::f64)];
        let named = |function: &TokenStream, float: &TokenStream| quote!(#root::exact::Named(#function, #float::#name, #root::exact::#name::<#float>));
        if !self.constant {
            return Some(floats.iter().fold(path.to_token_stream(), |function, float| {
                let named = named(&function, float);
                quote!(#named.__routed())
            }));
        }
        // The copy of the body refuses a float that is spelled out.
        if names::primitive_owner(path, self.context.self_type.as_ref()).is_some() {
            return None;
        }
        let function = hidden("function").into_token_stream();
        let checks = floats.iter().map(|float| {
            let named = named(&function, float);
            // rustc blames the argument.
            let operands = quote_spanned!(name.span()=> { #named }.__operands());
            quote!(#root::exact::routing::unrouted(#operands);)
        });
        Some(quote!(({ let #function = #path; let _ = || { #(#checks)* }; #function })))
    }

    fn rename(&mut self, method: &mut syn::Ident) {
        // No sort or search of a slice is `const`.
        if let Some(renamed) = slices::renamed(method).filter(|_| !self.constant) {
            *method = renamed;
            self.traits.insert("ExactSlice");
        }
    }

    fn import_stand_in(&mut self, method: &str) {
        if NEED_STD.contains(&method) {
            self.traits.insert("WithoutStd");
        }
    }
}

/// Moves all that has effects out of a receiver, so that it can be written twice.
fn hoist(place: &mut Expr, steps: &mut Vec<(syn::Ident, Expr)>) {
    match place {
        Expr::Path(_) => {}
        Expr::Group(group) => hoist(&mut group.expr, steps),
        Expr::Paren(paren) if is_place(&paren.expr) => hoist(&mut paren.expr, steps),
        Expr::Field(field) => hoist(&mut field.base, steps),
        Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), expr, .. }) => hoist(expr, steps),
        Expr::Index(index) => {
            hoist(&mut index.expr, steps);
            *index.index = Expr::Verbatim(add_step(&index.index, steps).into_token_stream());
        }
        value => {
            // A failed index has the line on which its base starts, so that must be the user's.
            let (start, name) = (names::start(value), add_step(value, steps));
            *value = Expr::Verbatim(quote_spanned!(start=> (#name)));
        }
    }
}

fn add_step(value: &Expr, steps: &mut Vec<(syn::Ident, Expr)>) -> syn::Ident {
    let name = hidden(format_args!("step{}", steps.len()));
    steps.push((name.clone(), Expr::Verbatim(unlinted(value))));
    name
}

/// The parentheses or braces that a receiver needs would draw a warning anywhere else.
fn unlinted(receiver: &Expr) -> TokenStream {
    let bare = names::bare(receiver);
    quote!((#bare))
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
        adjust_macro(call, |parsed| {
            parsed.expressions_mut().for_each(|it| self.visit_expr_mut(it))
        });
    }

    fn visit_pat_mut(&mut self, pattern: &mut syn::Pat) {
        if !matches!(pattern, syn::Pat::Range(_)) {
            visit_mut::visit_pat_mut(self, pattern);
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
