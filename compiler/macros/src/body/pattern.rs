//! Patterns. The copy keeps them as they are written.
//!
//! Only rustc knows whether a name is a new variable or a constant, and which variant a path means.
//! So the copy asks about each, with the part of the value that it is matched against at hand: that
//! settles generic arguments.

use super::scope::Mark;
use super::{Known, Walker, literal};
use crate::names::{self, hidden, member_name};
use crate::origin::quote;
use crate::tokens::Fragment;
use isokern_syntax::{BindingMode, Constructor, Fields, Pattern, SlotId, Value, VariantRef};
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{Error, Expr, Pat, Result};

/// How the fields of a struct or a variant are written.
#[derive(Clone, Copy)]
pub enum Form {
    Parentheses,
    Braces,
}

#[derive(Clone, Copy)]
struct Position<'a> {
    /// Where the pattern's own variables start.
    mark: Mark,
    /// Whether it matters what a name is. Where nothing can fail to match, a constant or a variant
    /// is the only value that there is.
    may_fail: bool,
    /// Writes the whole pattern with something else in this place, and `_` in all others.
    around: &'a dyn Fn(TokenStream) -> TokenStream,
}

impl Walker<'_> {
    pub fn irrefutable(&mut self, pattern: &Pat, known: Known) -> Result<Pattern> {
        self.pattern(
            pattern,
            Position { mark: self.scope.mark(), may_fail: false, around: &|it| it },
            known,
        )
    }

    pub fn refutable(&mut self, pattern: &Pat) -> Result<Pattern> {
        let at = Position { mark: self.scope.mark(), may_fail: true, around: &|it| it };
        self.pattern(pattern, at, Known::Nothing)
    }

    /// The copy of the value that the latest pattern is matched against, with the questions.
    pub fn subject(&mut self, value: Fragment) -> Fragment {
        if self.proofs.is_empty() {
            return value;
        }
        let (proofs, subject) = (std::mem::take(&mut self.proofs), hidden("subject"));
        quote!((*{ let #subject = __subject(&(#value)); #proofs #subject })).into()
    }

    fn pattern(&mut self, pattern: &Pat, at: Position<'_>, known: Known) -> Result<Pattern> {
        Ok(match pattern {
            Pat::Wild(_) | Pat::Rest(_) => Pattern::Wild,
            Pat::Paren(paren) => self.pattern(&paren.pat, at, known)?,
            Pat::Ident(name) => self.name(name, at, known)?,
            Pat::Path(path) => self.named_value(path, at),
            Pat::Lit(syn::ExprLit { lit: syn::Lit::ByteStr(bytes), .. }) => {
                let byte = |byte: u8| {
                    let literal = isokern_syntax::Literal::Integer(byte.into());
                    Pattern::Value(Value::Literal { negative: false, literal })
                };
                let front = bytes.value().into_iter().map(byte).collect();
                Pattern::Slice { front, middle: None, back: Vec::new() }
            }
            Pat::Lit(written) => Pattern::Value(self.bound(&Expr::Lit(written.clone()))?),
            Pat::Range(range) => Pattern::Range {
                start: range.start.as_deref().map(|start| self.bound(start)).transpose()?,
                end: range.end.as_deref().map(|end| self.bound(end)).transpose()?,
                inclusive: matches!(range.limits, syn::RangeLimits::Closed(_)),
            },
            Pat::Reference(syn::PatReference { mutability, pat, .. }) => {
                let around = &|it| (at.around)(quote!(&#mutability #it));
                Pattern::Reference(Box::new(self.pattern(pat, Position { around, ..at }, known)?))
            }
            Pat::Or(or) => {
                let at = Position { may_fail: true, ..at };
                let cases = or.cases.iter().map(|case| self.pattern(case, at, Known::Nothing));
                Pattern::Or(cases.collect::<Result<_>>()?)
            }
            Pat::Tuple(tuple) => {
                let (front, _, back) = self.elements(&tuple.elems, at, &|it| quote!((#it)))?;
                let constructor = Constructor { name: String::new(), variant: VariantRef::ByName };
                Pattern::Data(constructor, Fields::Ordered { front, back })
            }
            Pat::TupleStruct(syn::PatTupleStruct { path, elems, .. }) => {
                let constructor = self.constructor_at(path, Form::Parentheses, at);
                let (front, _, back) = self.elements(elems, at, &|it| quote!(#path(#it)))?;
                Pattern::Data(constructor, Fields::Ordered { front, back })
            }
            Pat::Struct(syn::PatStruct { path, fields, .. }) => {
                let constructor = self.constructor_at(path, Form::Braces, at);
                let fields = fields.iter().map(|syn::FieldPat { member, pat, .. }| {
                    let around = &|it| (at.around)(quote!(#path { #member: #it, .. }));
                    let pattern = self.pattern(pat, Position { around, ..at }, Known::Nothing)?;
                    Ok((member_name(member), pattern))
                });
                Pattern::Data(constructor, Fields::Named(fields.collect::<Result<_>>()?))
            }
            Pat::Slice(slice) => {
                let (front, middle, back) = self.elements(&slice.elems, at, &|it| quote!([#it]))?;
                Pattern::Slice { front, middle: middle.map(Box::new), back }
            }
            _ => {
                return Err(Error::new_spanned(
                    pattern,
                    "device code cannot use this kind of pattern",
                ));
            }
        })
    }

    /// Those before a `..`, that itself, and those after it.
    fn elements<'p>(
        &mut self,
        list: impl IntoIterator<Item = &'p Pat>,
        at: Position<'_>,
        enclose: &dyn Fn(TokenStream) -> TokenStream,
    ) -> Result<(Vec<Pattern>, Option<Pattern>, Vec<Pattern>)> {
        let list: Vec<_> = list.into_iter().collect();
        let rest = list.iter().position(|pattern| is_rest(pattern));
        let mut front = Vec::new();
        for (position, pattern) in list.iter().enumerate() {
            let around = &|it: TokenStream| {
                let elements = (0..list.len()).map(|other| match other {
                    _ if other == position => it.clone(),
                    _ if Some(other) == rest => quote!(..),
                    _ => quote!(_),
                });
                (at.around)(enclose(quote!(#(#elements,)*)))
            };
            front.push(self.pattern(pattern, Position { around, ..at }, Known::Nothing)?);
        }
        let Some(rest) = rest else { return Ok((front, None, Vec::new())) };
        let back = front.split_off(rest + 1);
        let middle = front.pop();
        Ok((front, middle, back))
    }

    fn name(&mut self, written: &syn::PatIdent, at: Position<'_>, known: Known) -> Result<Pattern> {
        let syn::PatIdent { by_ref, mutability, ident, subpat, .. } = written;
        let may_be_constant =
            at.may_fail && by_ref.is_none() && mutability.is_none() && subpat.is_none();
        // As a variable, a generic variant such as `None` would have one type in all of its arm.
        if may_be_constant && names::is_camel_case(&ident.to_string()) {
            return Ok(self.named_value(&syn::parse_quote!(#ident), at));
        }
        let mutable = mutability.is_some();
        let mode = by_ref.map_or(BindingMode::Default, |_| BindingMode::Reference { mutable });
        let variable = self.scope.declared_since(at.mark, ident);
        let variable = variable
            .unwrap_or_else(|| self.scope.declare(ident, mutable && by_ref.is_none(), known));
        if may_be_constant && !self.context.model {
            let slot = self.ask_value(ident, at);
            self.scope.may_be_constant(variable, slot);
        }
        let inner = subpat.as_ref().map(|(_, inner)| self.pattern(inner, at, known)).transpose()?;
        Ok(Pattern::Bind(variable, mode, inner.map(Box::new)))
    }

    fn named_value(&mut self, path: &syn::ExprPath, at: Position<'_>) -> Pattern {
        if self.context.model {
            let constructor =
                Constructor { name: names::last(&path.path), variant: VariantRef::ByName };
            return Pattern::Data(constructor, Fields::Named(Vec::new()));
        }
        Pattern::Value(Value::Constant(self.ask_value(path, at)))
    }

    /// After the pattern, the same tokens are an expression, whether they bind a variable or not.
    fn ask_value(&mut self, value: &impl ToTokens, at: Position<'_>) -> SlotId {
        self.ask_once(value.to_token_stream().to_string(), |walker| {
            let ((slot, _, copy), part) = (walker.facts.constant(value), hidden("part"));
            walker.prove(at, &quote!(if let #value = #part { __like(&#copy, &#part) }));
            slot
        })
    }

    fn constructor_at(&mut self, path: &syn::Path, form: Form, at: Position<'_>) -> Constructor {
        if !at.may_fail {
            return Constructor { name: names::last(path), variant: VariantRef::ByName };
        }
        let (constructor, value) = self.constructor(path, form);
        if let Some(value) = value {
            let part = hidden("part");
            self.prove(at, &quote!(__like(&#value, &#part)));
        }
        constructor
    }

    /// With an expression of its type that must be in the copy, if this asks a new question.
    pub fn constructor(
        &mut self,
        path: &syn::Path,
        form: Form,
    ) -> (Constructor, Option<TokenStream>) {
        let (name, mut value) = (names::last(path), None);
        let variant = if self.context.model || path.segments[0].ident == "Self" {
            VariantRef::ByName
        } else {
            let pattern = match form {
                Form::Parentheses => quote!(#path(..)),
                Form::Braces => quote!(#path { .. }),
            };
            VariantRef::Tested(self.ask_once(pattern.to_string(), |walker| {
                let (slot, copy) = walker.facts.variant_test(&pattern);
                value = Some(copy);
                slot
            }))
        };
        (Constructor { name, variant }, value)
    }

    fn prove(&mut self, at: Position<'_>, question: &TokenStream) {
        let (subject, pattern) =
            (hidden("subject"), (at.around)(hidden("part").into_token_stream()));
        self.proofs.extend(quote!(if let #pattern = *#subject { #question }));
    }

    fn bound(&mut self, bound: &Expr) -> Result<Value> {
        match names::bare(bound) {
            Expr::Lit(written) => {
                let (negative, literal) = literal::value(&written.lit)?;
                Ok(Value::Literal { negative, literal })
            }
            constant => {
                let (slot, _, copy) = self.facts.constant(constant);
                self.preamble.extend(quote!(let _ = #copy;));
                Ok(Value::Constant(slot))
            }
        }
    }
}

fn is_rest(pattern: &Pat) -> bool {
    match pattern {
        Pat::Ident(name) => name.subpat.as_ref().is_some_and(|(_, inner)| is_rest(inner)),
        other => matches!(other, Pat::Rest(_)),
    }
}
