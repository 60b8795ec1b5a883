//! Sorts expressions by kind, and describes those that only put values together or take them apart.

use super::facts::Catcher;
use super::literal::Typing;
use super::pattern::Form;
use super::{Known, Part, Walker, line, refuse_types};
use crate::names::{self, member_name};
use crate::origin::{self, quote};
use crate::tokens::Fragment;
use isokern_syntax::{self as syntax, ExprKind, TypeRef};
use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::visit::Visit;
use syn::{Error, Expr, Ident, Result};

impl Walker<'_> {
    pub fn expr(&mut self, expr: &Expr) -> Result<Part> {
        let mut part = origin::near(landmark(expr), || self.sort(expr))?;
        if self.scope.is_in_closure() && !self.context.model {
            self.ask_if_copy(&mut part);
        }
        Ok(part)
    }

    /// An expression where a function would make no sense.
    pub fn operand(&mut self, expr: &Expr) -> Result<Part> {
        match names::bare(expr) {
            Expr::Path(path) if self.variable(path, false).is_none() => self.named_constant(path),
            _ => self.expr(expr),
        }
    }

    fn sort(&mut self, expr: &Expr) -> Result<Part> {
        match expr {
            Expr::Group(group) => self.expr(&group.expr),
            Expr::Paren(paren) => self.expr(&paren.expr),
            Expr::Lit(literal) => self.literal(&literal.lit, Typing::Asked),
            Expr::Path(path) => self.path(path),
            Expr::Const(block) => Ok(self.constant(block, "constant", block.const_token.span)),
            Expr::Closure(closure) => self.closure(closure, Known::Nothing),
            Expr::Tuple(tuple) => self.tuple(tuple),
            Expr::Array(array) => self.array(array),
            Expr::Repeat(repeat) => self.repeat(repeat),
            Expr::Struct(structure) => self.structure(structure),
            Expr::Range(range) => self.range(range),
            Expr::Field(field) => self.field(field),
            Expr::Reference(reference) => self.borrow(reference),
            Expr::Index(index) => self.index(index),
            Expr::Unary(unary) => self.unary(unary, false),
            Expr::Binary(binary) => self.binary(binary),
            Expr::Cast(cast) => self.cast(cast),
            Expr::Assign(assign) => self.assign(assign),
            Expr::Call(call) => self.call(call),
            Expr::MethodCall(call) => self.method_call(call),
            Expr::Macro(call) => self.confirmed_macro_call(&call.mac),
            Expr::Block(block) => self.block(&block.block, block.label.as_ref()),
            Expr::Unsafe(syn::ExprUnsafe { unsafe_token, block, .. }) => {
                let outer = std::mem::replace(&mut self.in_unsafe, true);
                let block = self.block(block, None)?;
                self.in_unsafe = outer;
                let copy = &block.copy;
                Ok(Part { copy: quote!(#unsafe_token #copy).into(), ..block })
            }
            Expr::If(branch) => self.branch(branch, None),
            Expr::Match(selection) => self.selection(selection, None),
            Expr::Loop(it) => self.repetition(it.label.as_ref(), None, &it.body),
            Expr::While(it) => self.repetition(it.label.as_ref(), Some(&it.cond), &it.body),
            Expr::ForLoop(iteration) => self.iteration(iteration),
            Expr::Break(jump) => self.jump_out(jump),
            Expr::Continue(jump) => self.jump_back(jump),
            Expr::Return(jump) => self.leave(jump),
            Expr::Try(attempt) => self.attempt(attempt),
            Expr::Async(_) | Expr::Await(_) => {
                Err(Error::new_spanned(expr, "device code cannot be `async`"))
            }
            Expr::RawAddr(_) => Err(Error::new_spanned(
                expr,
                "device code cannot use raw pointers; use a reference or a slice",
            )),
            _ => Err(Error::new_spanned(expr, "device code cannot use this kind of expression")),
        }
    }

    pub fn list<'e>(
        &mut self,
        list: impl IntoIterator<Item = &'e Expr>,
    ) -> Result<(Vec<syntax::Expr>, Vec<Fragment>)> {
        list.into_iter().map(|expr| self.expr(expr).map(|part| (part.node, part.copy))).collect()
    }

    pub fn optional(
        &mut self,
        expr: Option<&Expr>,
    ) -> Result<(Option<Box<syntax::Expr>>, Option<Fragment>)> {
        Ok(expr.map(|expr| self.expr(expr).map(Part::split)).transpose()?.unzip())
    }

    fn tuple(&mut self, tuple: &syn::ExprTuple) -> Result<Part> {
        let (nodes, copies) = self.list(&tuple.elems)?;
        Ok(Part::new(
            line(tuple.paren_token.span.open()),
            ExprKind::Tuple(nodes),
            quote!((#(#copies,)*)),
        ))
    }

    fn array(&mut self, array: &syn::ExprArray) -> Result<Part> {
        let (nodes, copies) = self.list(&array.elems)?;
        let (mut ty, mut copy) = (TypeRef::Inferred, quote!([#(#copies),*]));
        if nodes.is_empty() {
            let (slot, catcher) = self.facts.any_type();
            (ty, copy) = (TypeRef::SlotId(slot), quote!(__is(#catcher, #copy)));
        }
        let line = line(array.bracket_token.span.open());
        Ok(Part::new(line, ExprKind::Array(nodes, ty), copy).known(Known::Sequence))
    }

    fn repeat(&mut self, repeat: &syn::ExprRepeat) -> Result<Part> {
        let span = repeat.bracket_token.span.open();
        // Only a constant can be repeated without being `Copy`, and its copy would not be one.
        let is_constant = match names::bare(&repeat.expr) {
            Expr::Path(path) => self.is_constant(path),
            other => matches!(other, Expr::Const(_)),
        };
        if is_constant {
            return Ok(self.constant(repeat, "constant", span).known(Known::Sequence));
        }
        let element = self.expr(&repeat.expr)?;
        let (known, (node, copy), len) = (element.known.sequence(), element.split(), &repeat.len);
        let (slot, catcher) = self.facts.any_type();
        let copy = quote!(__is(#catcher, [#copy; #len]));
        Ok(Part::new(line(span), ExprKind::Repeat(node, slot), copy).known(known))
    }

    fn structure(&mut self, structure: &syn::ExprStruct) -> Result<Part> {
        let (nodes, copies) = self.list(structure.fields.iter().map(|field| &field.expr))?;
        let (rest, rest_copy) = self.optional(structure.rest.as_deref())?;
        let members = structure.fields.iter().map(|field| &field.member);
        let fields = members.clone().map(member_name).zip(nodes).collect();
        let (path, rest_copy) = (&structure.path, rest_copy.into_iter());
        let copy = quote!(#path { #(#members: #copies,)* #(..#rest_copy)* });
        self.build(path, Form::Braces, fields, rest, &copy)
    }

    /// A struct or a variant, whose expression is `copy`.
    pub fn build(
        &mut self,
        path: &syn::Path,
        form: Form,
        fields: Vec<(String, syntax::Expr)>,
        rest: Option<Box<syntax::Expr>>,
        copy: &TokenStream,
    ) -> Result<Part> {
        refuse_types(|refuser| refuser.visit_path(path))?;
        let (ty, catcher) = self.facts.any_type();
        let (constructor, confirmation) = self.constructor(path, form);
        // The derive cannot see an `impl` that has bounds; code that builds the type usually can.
        // To spare rustc, code without generics asks only about a wrapper of one value.
        let is_standard = matches!(constructor.name.as_str(), "Some" | "None" | "Ok" | "Err");
        if (self.generic || fields.len() == 1) && !self.context.model && !is_standard {
            for name in ["PartialEq", "PartialOrd"] {
                self.facts.offer(name, catcher, catcher);
            }
            for name in ["Ord", "Clone", "Default"] {
                self.facts.offer(name, catcher, Catcher::Unit);
            }
        }
        if !self.context.model && !is_standard && !fields.is_empty() {
            self.facts.offer_iterator(catcher);
        }
        let span = path.segments[path.segments.len() - 1].ident.span();
        let built = Ident::new("__built", origin::span().located_at(span));
        let kind = ExprKind::Build { ty, constructor, fields, rest };
        let catcher_here = super::facts::located_at(catcher.into_token_stream(), span);
        let confirmation = match (confirmation, form) {
            (Some(value), _) => quote!(__note(#catcher, &#value)),
            // Only a constructor can stand in a pattern.
            (None, Form::Parentheses) if !self.context.model => {
                quote!(if let #path(..) = __any(#catcher) {})
            }
            (None, _) => quote!(()),
        };
        let copy = quote!(#built(#catcher_here, #copy, #confirmation));
        Ok(Part::new(line(span), kind, copy).caught_by(catcher))
    }

    fn range(&mut self, range: &syn::ExprRange) -> Result<Part> {
        let (first, last) = match (range.start.as_deref(), range.end.as_deref()) {
            (Some(start), Some(end)) => {
                let (first, last) = self.peers(start, end)?;
                (Some(first), Some(last))
            }
            (start, end) => (
                start.map(|start| self.expr(start)).transpose()?,
                end.map(|end| self.expr(end)).transpose()?,
            ),
        };
        let known = first.as_ref().map_or(Known::Sequence, |start| start.known.sequence());
        let (start, start_copy) = first.map(Part::split).unzip();
        let (end, end_copy) = last.map(Part::split).unzip();
        let (limits, inclusive) =
            (range.limits, matches!(range.limits, syn::RangeLimits::Closed(_)));
        let copy = quote!(#start_copy #limits #end_copy);
        Ok(Part::new(line(limits.span()), ExprKind::Range { start, end, inclusive }, copy)
            .known(known))
    }

    fn field(&mut self, field: &syn::ExprField) -> Result<Part> {
        // Only the whole of a path of fields can be moved into a closure.
        let base = match &*field.base {
            Expr::Field(inner) => self.field(inner),
            Expr::Path(path) if self.variable(path, false).is_some() => self.path(path),
            other => self.operand(other),
        };
        let ((base, copy), member) = (base?.split(), &field.member);
        Ok(Part::new(base.line, ExprKind::Field(base, member_name(member)), quote!(#copy.#member)))
    }

    fn borrow(&mut self, reference: &syn::ExprReference) -> Result<Part> {
        let target = self.expr(&reference.expr)?;
        let (known, (place, copy), mutability) =
            (target.known, target.split(), reference.mutability);
        let (line, mutable) = (place.line, mutability.is_some());
        Ok(Part::new(line, ExprKind::Borrow { mutable, place }, quote!(&#mutability #copy))
            .known(known))
    }
}

/// A token of an expression that is no name, since editors would explain all that borrows one.
fn landmark(expr: &Expr) -> Option<Span> {
    Some(match expr {
        Expr::Call(syn::ExprCall { paren_token, .. })
        | Expr::MethodCall(syn::ExprMethodCall { paren_token, .. })
        | Expr::Tuple(syn::ExprTuple { paren_token, .. })
        | Expr::Paren(syn::ExprParen { paren_token, .. }) => paren_token.span.join(),
        Expr::Array(syn::ExprArray { bracket_token, .. })
        | Expr::Index(syn::ExprIndex { bracket_token, .. }) => bracket_token.span.join(),
        Expr::Struct(structure) => structure.brace_token.span.open(),
        Expr::Cast(cast) => cast.as_token.span,
        Expr::Assign(assign) => assign.eq_token.span,
        _ => return None,
    })
}
