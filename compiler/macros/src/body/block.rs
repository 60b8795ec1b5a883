//! Blocks and their statements.

use super::call::prelude_constructor;
use super::facts::Facts;
use super::{Known, Part, Walker, known, line, refuse_types};
use crate::item::{self, Context};
use crate::names::hidden;
use crate::origin::{self, quote};
use crate::tokens::{Append, group};
use isokern_syntax::{Constructor, ExprKind, Fields, Pattern, Statement, TypeRef, VariantRef};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit::Visit;
use syn::{Block, Expr, Item, Pat, Result, Stmt};

impl Walker<'_> {
    pub fn block(&mut self, block: &Block, name: Option<&syn::Label>) -> Result<Part> {
        let Some(name) = name else { return self.block_of(block, None) };
        let target = self.scope.enter_target(Some(name), false);
        let Part { mut node, copy, .. } = self.block_of(block, None)?;
        self.scope.leave_target();
        if let ExprKind::Block { label, .. } = &mut node.kind {
            *label = Some(target);
        }
        Ok(Part::new(node.line, node.kind, quote!(#name #copy)))
    }

    /// A block without a label, whose value may be known to be the primitive `ty`.
    pub fn block_of(&mut self, block: &Block, ty: Option<&TypeRef>) -> Result<Part> {
        self.statements(block, |walker, tail| walker.expr_of(tail, ty))
    }

    pub fn statements(
        &mut self,
        block: &Block,
        describe_tail: impl Fn(&mut Self, &Expr) -> Result<Part>,
    ) -> Result<Part> {
        let (mark, outer_preamble) = (self.scope.mark(), std::mem::take(&mut self.preamble));
        let has_items = self.declare_items(block);
        let (mut statements, mut tail, mut copy) = (Vec::new(), None, TokenStream::new());
        for (index, statement) in block.stmts.iter().enumerate() {
            let is_last = index + 1 == block.stmts.len();
            match statement {
                Stmt::Local(local) => {
                    let span = Some(local.let_token.span);
                    statements.push(origin::near(span, || self.local(local, &mut copy))?);
                }
                Stmt::Item(item) => copy.extend(self.item(item)),
                Stmt::Expr(expr, None) if is_last => tail = Some(describe_tail(self, expr)?),
                Stmt::Macro(call) if is_last && call.semi_token.is_none() => {
                    tail = Some(self.confirmed_macro_call(&call.mac)?);
                }
                // A stray `;`.
                Stmt::Expr(Expr::Verbatim(tokens), _) if tokens.is_empty() => {}
                Stmt::Expr(expr, _) => statements.push(discard(self.expr(expr)?, &mut copy)),
                Stmt::Macro(call) => {
                    statements.push(discard(self.confirmed_macro_call(&call.mac)?, &mut copy))
                }
            }
        }
        self.scope.leave(mark);
        self.blocks_with_items -= usize::from(has_items);
        let mut preamble = std::mem::replace(&mut self.preamble, outer_preamble);
        preamble.extend(std::mem::take(&mut self.scope.confirmations));
        let known = tail.as_ref().map_or(Known::Nothing, |tail| tail.known);
        let (tail, tail_copy) = tail.map(Part::alone).unzip();
        let kind = ExprKind::Block { label: None, statements, tail };
        copy.add(&tail_copy);
        let copy = if preamble.is_empty() { copy } else { quote!(#preamble #copy) };
        let copy = TokenTree::from(group(Delimiter::Brace, copy));
        Ok(Part::new(line(block.brace_token.span.open()), kind, copy).known(known))
    }

    /// Items are visible in all of their block. Tells whether it has any.
    fn declare_items(&mut self, block: &Block) -> bool {
        let mut has_items = false;
        for statement in &block.stmts {
            let Stmt::Item(item) = statement else { continue };
            has_items = true;
            match item {
                Item::Fn(syn::ItemFn { sig: syn::Signature { ident, .. }, .. })
                | Item::Const(syn::ItemConst { ident, .. })
                | Item::Static(syn::ItemStatic { ident, .. }) => self.scope.declare_item(ident),
                // What these put among the values is left for rustc to tell.
                Item::Use(_) | Item::Struct(_) | Item::ForeignMod(_) => {
                    self.scope.declare_unknown(item.to_token_stream())
                }
                _ => {}
            }
        }
        if has_items {
            self.blocks_with_items += 1;
            self.preamble.extend(Facts::confirm_primitives());
        }
        has_items
    }

    fn local(&mut self, local: &syn::Local, copy: &mut TokenStream) -> Result<Statement> {
        let (written, annotation) = match &local.pat {
            Pat::Type(typed) => (&*typed.pat, Some(&*typed.ty)),
            untyped => (untyped, None),
        };
        refuse_types(|refuser| annotation.iter().for_each(|ty| refuser.visit_type(ty)))?;
        let value = local.init.as_ref().map(|init| &*init.expr);
        if let (Pat::Tuple(names), Some(Expr::Tuple(parts)), None) = (written, value, annotation)
            && names.elems.len() == parts.elems.len()
            && names.elems.iter().all(|name| matches!(name, Pat::Ident(it) if it.subpat.is_none()))
            && local.init.as_ref().is_some_and(|init| init.diverge.is_none())
        {
            return self.locals(local, names, parts, copy);
        }
        let primitive = annotation.and_then(known::primitive);
        let spelled = value.and_then(prelude_constructor);
        let value = spelled.as_ref().or(value);
        let initial = value.map(|value| self.expr_of(value, primitive.as_ref())).transpose()?;
        let diverge = local.init.as_ref().and_then(|init| init.diverge.as_ref());
        let otherwise = diverge.map(|(_, otherwise)| self.expr(otherwise)).transpose()?;
        let known = annotation.map(Known::of).or(initial.as_ref().map(|part| part.known));
        let (value, mut value_copy) =
            initial.map(if diverge.is_some() { Part::split } else { Part::alone }).unzip();

        let pattern = if otherwise.is_some() {
            self.refutable(written)?
        } else {
            self.irrefutable(written, known.unwrap_or(Known::Nothing))?
        };

        let ty = match annotation.map(|ty| (ty, known::spelled(ty))) {
            None => TypeRef::Inferred,
            Some((_, Some(spelled))) if self.proofs.is_empty() => spelled,
            Some((annotation, _)) => {
                let ((slot, catcher), name) = (self.facts.any_type(), hidden("annotated"));
                let initial = value_copy.iter();
                copy.extend(
                    quote!(let #name: #annotation #(= #initial)*; __note(#catcher, &#name);),
                );
                value_copy = Some(TokenTree::from(name).into());
                TypeRef::SlotId(slot)
            }
        };
        let value_copy = value_copy.map(|value| self.subject(value));
        if !self.proofs.is_empty() {
            return Err(syn::Error::new_spanned(written, "give this pattern a value or a type"));
        }
        let (otherwise, else_copy) = otherwise.map(|part| (Box::new(part.node), part.copy)).unzip();
        let (whole, value_copy, else_copy) = (&local.pat, value_copy.iter(), else_copy.iter());
        copy.extend(quote!(let #whole #(= #value_copy)* #(else #else_copy)*;));
        let line = line(local.let_token.span);
        Ok(Statement::Let { pattern, ty, value, otherwise, line })
    }

    /// `let (a, b) = (x, y);`, which passes on what is known of each.
    fn locals(
        &mut self,
        local: &syn::Local,
        names: &syn::PatTuple,
        tuple: &syn::ExprTuple,
        copy: &mut TokenStream,
    ) -> Result<Statement> {
        let parts = tuple.elems.iter().map(|part| self.expr(part)).collect::<Result<Vec<_>>>()?;
        let front =
            names.elems.iter().zip(&parts).map(|(it, part)| self.irrefutable(it, part.known));
        let fields = Fields::Ordered { front: front.collect::<Result<_>>()?, back: Vec::new() };
        let (nodes, copies): (Vec<_>, Vec<_>) =
            parts.into_iter().map(|it| (it.node, it.copy)).unzip();
        copy.extend(quote!(let #names = (#(#copies,)*);));
        let line = line(local.let_token.span);
        Ok(Statement::Let {
            pattern: Pattern::Data(
                Constructor { name: String::new(), variant: VariantRef::ByName },
                fields,
            ),
            ty: TypeRef::Inferred,
            value: Some(Box::new(isokern_syntax::Expr { line, kind: ExprKind::Tuple(nodes) })),
            otherwise: None,
            line,
        })
    }

    /// A function inside a marked one is marked with it.
    fn item(&self, item: &Item) -> TokenStream {
        match item {
            Item::Fn(function) => {
                item::free_function(&Context::new(self.context.root), function.clone())
            }
            other => other.to_token_stream(),
        }
    }
}

fn discard(part: Part, copy: &mut TokenStream) -> Statement {
    let (node, statement) = part.alone();
    copy.add(&statement).sign(";");
    Statement::Expr(*node)
}
