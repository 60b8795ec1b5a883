//! Branches, loops and jumps.

use super::facts::Catcher;
use super::{Known, Part, Walker, line};
use crate::core_names::MAKE_AN_ITERATOR;
use crate::names;
use crate::origin::quote;
use crate::tokens::{Append, Fragment};
use isokern_syntax::{self as syntax, Arm, ExprKind, Label, TypeRef};
use proc_macro2::{Span, TokenStream};
use syn::{BinOp, Block, Error, Expr, Pat, Result};

impl Walker<'_> {
    /// Leaves in scope what the condition binds.
    fn condition(&mut self, condition: &Expr) -> Result<(Box<syntax::Expr>, Fragment)> {
        let (line, kind, copy) = match condition {
            Expr::Let(syn::ExprLet { let_token, pat, expr, .. }) => {
                let (value, copy) = self.operand(expr)?.split();
                let kind = ExprKind::Let(self.refutable(pat)?, value);
                let copy = self.subject(copy);
                (line(let_token.span), kind, quote!(#let_token #pat = #copy))
            }
            Expr::Binary(syn::ExprBinary { left, op: op @ BinOp::And(_), right, .. }) => {
                let (left, left_copy) = self.condition(left)?;
                let (right, right_copy) = self.condition(right)?;
                (left.line, ExprKind::And(left, right), quote!(#left_copy #op #right_copy))
            }
            plain => return Ok(self.operand(plain)?.split()),
        };
        Ok((Box::new(syntax::Expr { line, kind }), copy.into()))
    }

    pub fn branch(&mut self, branch: &syn::ExprIf, ty: Option<&TypeRef>) -> Result<Part> {
        let (mark, if_token) = (self.scope.mark(), branch.if_token);
        let (condition, test) = self.condition(&branch.cond)?;
        let Part { node, copy, known, .. } = self.block_of(&branch.then_branch, ty)?;
        self.scope.leave(mark);
        let otherwise = branch.else_branch.as_ref().map(|it| self.expr_of(&it.1, ty));
        let (otherwise, else_copy) = otherwise.transpose()?.map(Part::split).unzip();
        let (kind, else_copy) =
            (ExprKind::If { condition, then: Box::new(node), otherwise }, else_copy.iter());
        let copy = quote!(#if_token #test #copy #(else { #else_copy })*);
        Ok(Part::new(line(if_token.span), kind, copy).known(known))
    }

    pub fn selection(&mut self, selection: &syn::ExprMatch, ty: Option<&TypeRef>) -> Result<Part> {
        let (value, value_copy) = self.operand(&selection.expr)?.split();
        let (mut arms, mut copies, mut proofs) =
            (Vec::new(), TokenStream::new(), TokenStream::new());
        for syn::Arm { pat, body, .. } in &selection.arms {
            let (pat, guard) = match pat {
                Pat::Guard(guarded) => (&*guarded.pat, Some(&guarded.guard)),
                plain => (plain, None),
            };
            let mark = self.scope.mark();
            let pattern = self.refutable(pat)?;
            proofs.extend(std::mem::take(&mut self.proofs));
            let (guard, test) = guard.map(|it| self.condition(it)).transpose()?.unzip();
            let (body, copy) = self.expr_of(body, ty)?.alone();
            self.scope.leave(mark);
            copies.add(pat);
            if let Some(test) = test {
                copies.word("if").add(&test);
            }
            copies.sign("=>").add(&copy).sign(",");
            arms.push(Arm { pattern, guard: guard.map(|guard| *guard), body: *body });
        }
        self.proofs = proofs;
        let (match_token, value_copy) = (selection.match_token, self.subject(value_copy));
        let copy = quote!(#match_token #value_copy { #copies });
        Ok(Part::new(line(match_token.span), ExprKind::Match(value, arms), copy))
    }

    pub fn repetition(
        &mut self,
        name: Option<&syn::Label>,
        condition: Option<&Expr>,
        body: &Block,
    ) -> Result<Part> {
        let (mark, label) = (self.scope.mark(), self.scope.enter_target(name, true));
        let (condition, test) = condition.map(|it| self.condition(it)).transpose()?.unzip();
        let Part { node, copy, .. } = self.block(body, None)?;
        self.scope.leave_target();
        self.scope.leave(mark);
        let head = test.map_or_else(|| quote!(loop), |test| quote!(while #test));
        let line = node.line;
        let kind = ExprKind::Loop { label, condition, body: Box::new(node) };
        Ok(Part::new(line, kind, quote!(#name #head #copy)))
    }

    pub fn iteration(&mut self, iteration: &syn::ExprForLoop) -> Result<Part> {
        let syn::ExprForLoop { label: name, for_token, pat, expr, body, .. } = iteration;
        let mut items = self.operand(expr)?;
        let known = items.known;
        let is_adaptor = matches!(names::bare(expr), Expr::MethodCall(call)
            if MAKE_AN_ITERATOR.iter().any(|it| call.method == it));
        if known == Known::Nothing && !is_adaptor && !self.context.model {
            let catcher = self.catch(&mut items);
            for name in ["IntoIterator", "Iterator"] {
                self.facts.offer(name, catcher, Catcher::Unit);
            }
        }
        let (mark, label) = (self.scope.mark(), self.scope.enter_target(name.as_ref(), true));
        let pattern = self.irrefutable(pat, known.element())?;
        let item = names::hidden("item");
        let subject = (!self.proofs.is_empty()).then(|| self.subject(quote!(#item).into()));
        let (Part { node, copy, .. }, (items, items_copy)) =
            (self.block(body, None)?, items.split());
        self.scope.leave_target();
        self.scope.leave(mark);
        let kind = ExprKind::For { label, pattern, items, body: Box::new(node) };
        let copy = match subject {
            Some(it) => quote!(#name #for_token #item in #items_copy { let #pat = #it; #copy }),
            None => quote!(#name #for_token #pat in #items_copy #copy),
        };
        Ok(Part::new(line(for_token.span), kind, copy))
    }

    pub fn jump_out(&mut self, jump: &syn::ExprBreak) -> Result<Part> {
        let (name, span) = (jump.label.as_ref(), jump.break_token.span);
        let (value, copy) = self.optional(jump.expr.as_deref())?;
        let kind = ExprKind::Break(self.target(name, span)?, value);
        Ok(Part::new(line(span), kind, quote!(break #name #copy)))
    }

    pub fn jump_back(&mut self, jump: &syn::ExprContinue) -> Result<Part> {
        let (name, span) = (jump.label.as_ref(), jump.continue_token.span);
        Ok(Part::new(
            line(span),
            ExprKind::Continue(self.target(name, span)?),
            quote!(continue #name),
        ))
    }

    pub fn leave(&mut self, jump: &syn::ExprReturn) -> Result<Part> {
        let (value, copy) = self.optional(jump.expr.as_deref())?;
        self.leaves_early = true;
        Ok(Part::new(line(jump.return_token.span), ExprKind::Return(value), quote!(return #copy)))
    }

    fn target(&mut self, name: Option<&syn::Lifetime>, span: Span) -> Result<Label> {
        self.scope
            .find_target(name)
            .ok_or_else(|| Error::new(span, "there is no such loop to leave"))
    }
}
