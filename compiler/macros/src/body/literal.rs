//! Literals and casts.

use super::{Known, Part, Walker, known, line, refuse_types};
use crate::names;
use crate::origin::quote;
use crate::tokens::Fragment;
use isokern_syntax::{ExprKind, Literal, TypeRef, UnaryOp};
use proc_macro2::TokenTree;
use syn::visit::Visit;
use syn::{Error, Expr, Lit, Result, Stmt};

/// Where the type of a number without a suffix comes from.
pub enum Typing {
    /// From rustc, through a slot.
    Asked,
    /// From the cast around it. A slot would hide from rustc what it is cast to.
    Cast,
    /// From the parameter that it is passed to, or from the other operand.
    Expected,
    Fixed(TypeRef),
}

impl Walker<'_> {
    /// Spares a slot if the expression is a number.
    pub fn typed(&mut self, expr: &Expr, typing: Typing) -> Result<Part> {
        match number(expr) {
            Some(written) => self.literal(written, typing),
            None => self.operand(expr),
        }
    }

    /// If the value is known to be the primitive `ty`, so is each number that a branch ends in.
    pub fn expr_of(&mut self, expr: &Expr, ty: Option<&TypeRef>) -> Result<Part> {
        let Some(fixed) = ty else { return self.expr(expr) };
        match expr {
            Expr::If(branch) => self.branch(branch, ty),
            Expr::Match(selection) => self.selection(selection, ty),
            Expr::Block(syn::ExprBlock { label: None, block, .. }) => self.block_of(block, ty),
            _ => self.typed(expr, Typing::Fixed(fixed.clone())),
        }
    }

    /// Two operands that have the same primitive type if they are scalars.
    pub fn peers(&mut self, left: &Expr, right: &Expr) -> Result<(Part, Part)> {
        let beside = |other: &Part| match other.known {
            Known::Scalar => Typing::Expected,
            _ => Typing::Asked,
        };
        if number(left).is_some() && number(right).is_none() {
            let right = self.operand(right)?;
            return Ok((self.typed(left, beside(&right))?, right));
        }
        let left = self.operand(left)?;
        let right = self.typed(right, beside(&left))?;
        Ok((left, right))
    }

    pub fn literal(&mut self, written: &Lit, typing: Typing) -> Result<Part> {
        let line = line(written.span());
        match written {
            Lit::Str(text) => {
                return Ok(Part::new(line, ExprKind::Text(text.value()), quote!(#text)));
            }
            Lit::ByteStr(_) => return Ok(self.constant(written, "bytes", written.span())),
            _ => {}
        }
        let (negative, literal) = value(written)?;
        let mut caught = None;
        let ty = match (written, written.suffix(), typing) {
            (Lit::Bool(_), ..) => TypeRef::Primitive("bool".into()),
            (Lit::Byte(_), ..) => TypeRef::Primitive("u8".into()),
            (_, "", Typing::Cast) => TypeRef::Inferred,
            (_, "", Typing::Expected) => TypeRef::Expected,
            (_, "", Typing::Fixed(ty)) => ty,
            (_, "", Typing::Asked) => {
                let (slot, catcher) = self.facts.primitive_type();
                caught = Some(catcher);
                TypeRef::SlotId(slot)
            }
            (_, suffix, _) => TypeRef::Primitive(suffix.into()),
        };
        let copy: Fragment = match (caught, written) {
            (Some(catcher), _) => quote!(__is(#catcher, #written)).into(),
            (None, Lit::Int(integer)) if !negative => TokenTree::from(integer.token()).into(),
            (None, _) => quote!(#written).into(),
        };
        let mut part = Part::new(line, ExprKind::Literal(literal, ty), copy);
        if negative {
            part = Part::new(line, ExprKind::Unary(UnaryOp::Neg, Box::new(part.node)), part.copy);
        }
        Ok(Part { catcher: caught, ..part.known(Known::Scalar) })
    }

    pub fn cast(&mut self, cast: &syn::ExprCast) -> Result<Part> {
        refuse_types(|refuser| refuser.visit_type(&cast.ty))?;
        let ((operand, copy), target) = (self.cast_operand(&cast.expr)?.split(), &cast.ty);
        let (line, copy) = (operand.line, quote!(#copy as #target));
        Ok(if let Some(ty) = known::primitive(target) {
            Part::new(line, ExprKind::Cast(operand, ty), copy).known(Known::Scalar)
        } else {
            let (slot, catcher) = self.facts.any_type();
            Part::new(
                line,
                ExprKind::Cast(operand, TypeRef::SlotId(slot)),
                quote!(__is(#catcher, #copy)),
            )
        })
    }

    /// rustc carries a cast's type down to a literal through signs and blocks.
    pub fn cast_operand(&mut self, operand: &Expr) -> Result<Part> {
        match names::bare(operand) {
            Expr::Lit(literal) => self.literal(&literal.lit, Typing::Cast),
            Expr::Unary(unary) if !matches!(unary.op, syn::UnOp::Deref(_)) => {
                self.unary(unary, true)
            }
            Expr::Block(syn::ExprBlock { label: None, block, .. })
                if matches!(block.stmts.last(), Some(Stmt::Expr(_, None))) =>
            {
                self.statements(block, Self::cast_operand)
            }
            other => self.operand(other),
        }
    }
}

/// A number without a sign.
fn number(expr: &Expr) -> Option<&Lit> {
    let Expr::Lit(syn::ExprLit { lit, .. }) = names::bare(expr) else { return None };
    let digits = match lit {
        Lit::Int(integer) => integer.base10_digits(),
        Lit::Float(float) => float.base10_digits(),
        _ => return None,
    };
    (!digits.starts_with('-')).then_some(lit)
}

/// The sign and the magnitude. Only a literal that another macro wrote can have a sign.
pub fn value(written: &Lit) -> Result<(bool, Literal)> {
    let digits = match written {
        Lit::Bool(truth) => return Ok((false, Literal::Bool(truth.value))),
        Lit::Byte(byte) => return Ok((false, Literal::Integer(byte.value().into()))),
        Lit::Int(integer) => integer.base10_digits(),
        Lit::Float(float) => float.base10_digits(),
        Lit::Char(_) => {
            return Err(Error::new(
                written.span(),
                "device code has no `char`; write a byte, as in `b'a'`",
            ));
        }
        _ => {
            return Err(Error::new(
                written.span(),
                "device code has no strings; use an array of bytes",
            ));
        }
    };
    let magnitude = digits.trim_start_matches('-');
    let literal = if matches!(written, Lit::Float(_)) || written.suffix().starts_with('f') {
        Literal::Float(magnitude.into())
    } else {
        let fitting = magnitude.parse().ok().filter(|_| !written.suffix().ends_with("128"));
        let too_wide = || Error::new(written.span(), "device code has integers of up to 64 bits");
        Literal::Integer(fitting.ok_or_else(too_wide)?)
    };
    Ok((digits.starts_with('-'), literal))
}
