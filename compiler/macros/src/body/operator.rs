//! Operators, which may be overloaded.

use super::facts::Catcher;
use super::literal::Typing;
use super::{Known, Part, Walker, line};
use crate::names;
use crate::origin::quote;
use isokern_syntax::{BinaryOp, ExprKind, TypeRef, UnaryOp};
use proc_macro2::Span;
use syn::spanned::Spanned;
use syn::{BinOp, Error, Result, UnOp};

impl Walker<'_> {
    /// Catches the type of an operand, without moving or coercing it.
    pub fn catch(&mut self, operand: &mut Part) -> Catcher {
        if let Some(catcher) = operand.catcher {
            return catcher;
        }
        let (catcher, is_new) = self.facts.catcher_for(&operand.node);
        if is_new {
            let copy = &operand.copy;
            let caught = match operand.is_atom {
                true => quote!(*__place(#catcher, &#copy)),
                false => quote!(*__place(#catcher, &(#copy))),
            };
            (operand.copy, operand.is_atom) = (caught.into(), false);
        }
        catcher
    }

    fn overload(&mut self, name: &str, left: Catcher, right: Catcher, span: Span) {
        if self.generic || name.starts_with("Partial") {
            self.facts.offer(name, left, right);
        } else {
            self.facts.require(name, left, right, span);
        }
    }

    pub fn unary(&mut self, unary: &syn::ExprUnary, is_cast: bool) -> Result<Part> {
        let mut operand =
            if is_cast { self.cast_operand(&unary.expr) } else { self.operand(&unary.expr) }?;
        let (sign, span, mut known) = (unary.op, unary.op.span(), operand.known);
        let op = match sign {
            UnOp::Neg(_) => Some(UnaryOp::Neg),
            UnOp::Not(_) => Some(UnaryOp::Not),
            _ => None,
        };
        if let Some(op) = op.filter(|_| known != Known::Scalar && !self.context.model) {
            let catcher = self.catch(&mut operand);
            self.overload(&format!("{op:?}"), catcher, Catcher::Unit, span);
            known = Known::Nothing;
        }
        let (operand, copy) = operand.split();
        let kind = match op {
            Some(op) => ExprKind::Unary(op, operand),
            None => ExprKind::Deref(operand),
        };
        Ok(Part::new(line(span), kind, quote!(#sign #copy)).known(known))
    }

    pub fn binary(&mut self, binary: &syn::ExprBinary) -> Result<Part> {
        let (sign, operation) = (binary.op, operation(binary.op)?);
        let (mut left, mut right) = match operation {
            Some((BinaryOp::Shl | BinaryOp::Shr, _)) => {
                // A number can be shifted by any integer, so nothing steers the amount's type.
                let left = self.operand(&binary.left)?;
                let is_scalar = left.known == Known::Scalar;
                let typing = if is_scalar {
                    Typing::Fixed(TypeRef::Primitive("i32".into()))
                } else {
                    Typing::Asked
                };
                (left, self.typed(&binary.right, typing)?)
            }
            _ => self.peers(&binary.left, &binary.right)?,
        };
        let line = line(names::start(&binary.left));
        let (mut known, mut generic) = (Known::Scalar, Vec::new());
        if let Some((op, updates)) = operation
            && !(left.known == Known::Scalar && right.known == Known::Scalar)
        {
            if !self.context.model {
                let (first, second) = (self.catch(&mut left), self.catch(&mut right));
                if updates && self.generic {
                    generic.extend([first, second].map(|catcher| self.facts.type_in(catcher)));
                }
                let name = op.trait_name() + if updates { "Assign" } else { "" };
                self.overload(&name, first, second, sign.span());
            }
            known = if op.is_comparison() { Known::Scalar } else { Known::Nothing };
        }
        let ((left, left_copy), (right, right_copy)) = (left.split(), right.split());
        let kind = match operation {
            Some((op, false)) => ExprKind::Binary(op, left, right),
            Some((op, true)) => ExprKind::Update(op, left, right, generic),
            None if matches!(sign, BinOp::And(_)) => ExprKind::And(left, right),
            None => ExprKind::Or(left, right),
        };
        Ok(Part::new(line, kind, quote!(#left_copy #sign #right_copy)).known(known))
    }

    pub fn index(&mut self, index: &syn::ExprIndex) -> Result<Part> {
        let mut base = self.operand(&index.expr)?;
        let typing = if base.known.is_sequence() {
            Typing::Fixed(TypeRef::Primitive("usize".into()))
        } else {
            Typing::Asked
        };
        let mut position = self.typed(&index.index, typing)?;
        let is_built_in = base.known.is_sequence() && position.known != Known::Nothing;
        let known = match position.known {
            Known::Scalar => base.known.element(),
            _ if is_built_in => base.known,
            _ => Known::Nothing,
        };
        let mut has_own_index = None;
        if !is_built_in && !self.context.model {
            let (first, second) = (self.catch(&mut base), self.catch(&mut position));
            for name in ["Index", "IndexMut"] {
                self.facts.offer(name, first, second);
            }
            has_own_index = Some(self.ask_once(quote!(#first[#second]).to_string(), |walker| {
                walker.facts.push(quote!((#first, #second).__has_own_index()))
            }));
        }
        let ((base, base_copy), (position, copy)) = (base.split(), position.split());
        Ok(Part::new(
            line(names::start(&index.expr)),
            ExprKind::Index(base, position, has_own_index),
            quote!(#base_copy[#copy]),
        )
        .known(known))
    }

    pub fn attempt(&mut self, attempt: &syn::ExprTry) -> Result<Part> {
        let mut operand = self.expr(&attempt.expr)?;
        let (catcher, facts) = (self.catch(&mut operand), &mut self.facts);
        let result = self.result_slot.get_or_insert_with(|| facts.catcher());
        facts.push(quote!(__propagation(#catcher, #result).__offer()));
        self.leaves_early = true;
        let ((operand, copy), question) = (operand.split(), attempt.question_token);
        Ok(Part::new(line(question.span), ExprKind::Try(operand), quote!(#copy #question)))
    }
}

/// The operation, and whether it assigns. `&&` and `||` are control flow, and have none.
fn operation(sign: BinOp) -> Result<Option<(BinaryOp, bool)>> {
    macro_rules! table {
        ($($op:ident $($assign:ident)?),*) => {
            match sign {
                BinOp::And(_) | BinOp::Or(_) => Ok(None),
                $(
                    BinOp::$op(_) => Ok(Some((BinaryOp::$op, false))),
                    $(BinOp::$assign(_) => Ok(Some((BinaryOp::$op, true))),)?
                )*
                _ => Err(Error::new_spanned(sign, "device code cannot use this operator")),
            }
        };
    }
    table!(
        Add AddAssign, Sub SubAssign, Mul MulAssign, Div DivAssign, Rem RemAssign,
        BitAnd BitAndAssign, BitOr BitOrAssign, BitXor BitXorAssign, Shl ShlAssign, Shr ShrAssign,
        Eq, Ne, Lt, Le, Gt, Ge
    )
}
