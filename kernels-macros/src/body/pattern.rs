//! Patterns. The copy keeps them as they are written.

use super::expr::member_name;
use super::scope::Mark;
use super::{Known, Walker, literal};
use crate::names;
use crate::origin::quote;
use isokern_syntax::{BindingMode, Fields, Pattern, Value};
use quote::ToTokens;
use syn::{Error, Expr, Pat, Result};

#[derive(Clone, Copy)]
struct Position {
    /// Where the pattern's own variables start.
    mark: Mark,
    /// Whether a capitalised name is something to compare with, and not a variable.
    refutable: bool,
}

impl Walker<'_> {
    pub fn irrefutable(&mut self, pattern: &Pat, known: Known) -> Result<Pattern> {
        self.pattern(pattern, Position { mark: self.scope.mark(), refutable: false }, known)
    }

    pub fn refutable(&mut self, pattern: &Pat) -> Result<Pattern> {
        self.pattern(pattern, Position { mark: self.scope.mark(), refutable: true }, Known::Nothing)
    }

    fn pattern(&mut self, pattern: &Pat, at: Position, known: Known) -> Result<Pattern> {
        Ok(match pattern {
            Pat::Wild(_) | Pat::Rest(_) => Pattern::Wild,
            Pat::Paren(paren) => self.pattern(&paren.pat, at, known)?,
            Pat::Ident(name) => self.name(name, at, known)?,
            Pat::Path(path) => self.named_value(path),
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
            Pat::Reference(reference) => {
                Pattern::Reference(Box::new(self.pattern(&reference.pat, at, known)?))
            }
            Pat::Or(or) => Pattern::Or(self.patterns(&or.cases, at)?),
            Pat::Tuple(tuple) => Pattern::Data(String::new(), self.ordered(&tuple.elems, at)?),
            Pat::TupleStruct(tuple) => {
                Pattern::Data(names::last(&tuple.path), self.ordered(&tuple.elems, at)?)
            }
            Pat::Struct(structure) => {
                let patterns =
                    self.patterns(structure.fields.iter().map(|field| &*field.pat), at)?;
                let members = structure.fields.iter().map(|field| member_name(&field.member));
                Pattern::Data(
                    names::last(&structure.path),
                    Fields::Named(members.zip(patterns).collect()),
                )
            }
            Pat::Slice(slice) => {
                let (front, middle, back) = self.around_rest(&slice.elems, at)?;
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

    fn patterns<'p>(
        &mut self,
        list: impl IntoIterator<Item = &'p Pat>,
        at: Position,
    ) -> Result<Vec<Pattern>> {
        list.into_iter().map(|pattern| self.pattern(pattern, at, Known::Nothing)).collect()
    }

    fn ordered<'p>(
        &mut self,
        list: impl IntoIterator<Item = &'p Pat>,
        at: Position,
    ) -> Result<Fields> {
        let (front, _, back) = self.around_rest(list, at)?;
        Ok(Fields::Ordered { front, back })
    }

    fn around_rest<'p>(
        &mut self,
        list: impl IntoIterator<Item = &'p Pat>,
        at: Position,
    ) -> Result<(Vec<Pattern>, Option<Pattern>, Vec<Pattern>)> {
        let list: Vec<_> = list.into_iter().collect();
        let mut front = self.patterns(list.iter().copied(), at)?;
        let Some(rest) = list.iter().position(|pattern| is_rest(pattern)) else {
            return Ok((front, None, Vec::new()));
        };
        let back = front.split_off(rest + 1);
        let middle = front.pop();
        Ok((front, middle, back))
    }

    fn name(&mut self, written: &syn::PatIdent, at: Position, known: Known) -> Result<Pattern> {
        let syn::PatIdent { by_ref, mutability, ident, subpat, .. } = written;
        let is_plain = by_ref.is_none() && mutability.is_none() && subpat.is_none();
        if at.refutable && is_plain && names::is_capitalised(&ident.to_string()) {
            return Ok(self.named_value(&syn::parse_quote!(#ident)));
        }
        let mutable = mutability.is_some();
        let mode = by_ref.map_or(BindingMode::Default, |_| BindingMode::Reference { mutable });
        let variable = self.scope.declared_since(at.mark, ident);
        let variable = variable
            .unwrap_or_else(|| self.scope.declare(ident, mutable && by_ref.is_none(), known));
        let inner = subpat.as_ref().map(|(_, inner)| self.pattern(inner, at, known)).transpose()?;
        Ok(Pattern::Bind(variable, mode, inner.map(Box::new)))
    }

    /// A variant goes by its name where it can, because the host could not tell the generic
    /// arguments of its enum.
    fn named_value(&mut self, path: &syn::ExprPath) -> Pattern {
        let name = names::last(&path.path);
        let is_initial = name.len() == 1 && names::is_associated(path);
        if name.contains(char::is_lowercase) || is_initial {
            Pattern::Data(name, Fields::Named(Vec::new()))
        } else {
            Pattern::Value(self.pattern_constant(path))
        }
    }

    fn bound(&mut self, bound: &Expr) -> Result<Value> {
        match names::bare(bound) {
            Expr::Lit(written) => {
                let (negative, literal) = literal::value(&written.lit)?;
                Ok(Value::Literal { negative, literal })
            }
            constant => Ok(self.pattern_constant(constant)),
        }
    }

    fn pattern_constant(&mut self, constant: impl ToTokens) -> Value {
        let (slot, _, copy) = self.facts.constant(constant);
        self.preamble.extend(quote!(let _ = #copy;));
        Value::Constant(slot)
    }
}

fn is_rest(pattern: &Pat) -> bool {
    match pattern {
        Pat::Ident(name) => name.subpat.as_ref().is_some_and(|(_, inner)| is_rest(inner)),
        other => matches!(other, Pat::Rest(_)),
    }
}
