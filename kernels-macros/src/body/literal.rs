//! Literals and casts.

use super::{Known, Part, Walker, line, refuse_types};
use crate::names;
use isokern_syntax::{ExprKind, Literal, TypeRef, UnaryOp};
use quote::quote;
use syn::visit::Visit;
use syn::{Error, Expr, Lit, Result, Stmt};

impl Walker<'_> {
    /// The operand of a cast gets no slot, which would hide from rustc what it is cast to.
    pub fn literal(&mut self, written: &Lit, is_cast: bool) -> Result<Part> {
        let line = line(written.span());
        match written {
            Lit::Str(text) => {
                return Ok(Part::new(line, ExprKind::Text(text.value()), quote!(#text)));
            }
            Lit::ByteStr(_) => return Ok(self.constant(written, "bytes", written.span())),
            _ => {}
        }
        let (negative, literal) = value(written)?;
        let (ty, copy) = match (written, written.suffix()) {
            (Lit::Bool(_), _) => (TypeRef::Primitive("bool".into()), quote!(#written)),
            (Lit::Byte(_), _) => (TypeRef::Primitive("u8".into()), quote!(#written)),
            (_, "") if is_cast => (TypeRef::Inferred, quote!(#written)),
            (_, "") => {
                let (slot, catcher) = self.facts.primitive_type();
                (TypeRef::Slot(slot), quote!(#catcher.is(#written)))
            }
            (_, suffix) => (TypeRef::Primitive(suffix.into()), quote!(#written)),
        };
        let mut part = Part::new(line, ExprKind::Literal(literal, ty), copy);
        if negative {
            part = Part::new(line, ExprKind::Unary(UnaryOp::Neg, Box::new(part.node)), part.copy);
        }
        Ok(part.known(Known::Scalar))
    }

    pub fn cast(&mut self, cast: &syn::ExprCast) -> Result<Part> {
        refuse_types(|refuser| refuser.visit_type(&cast.ty))?;
        let ((operand, copy), target) = (self.cast_operand(&cast.expr)?.split(), &cast.ty);
        let (line, copy) = (operand.line, quote!(#copy as #target));
        Ok(if let Some(name) = names::primitive(target) {
            Part::new(line, ExprKind::Cast(operand, TypeRef::Primitive(name)), copy)
                .known(Known::Scalar)
        } else {
            let (slot, catcher) = self.facts.any_type();
            Part::new(
                line,
                ExprKind::Cast(operand, TypeRef::Slot(slot)),
                quote!(#catcher.is(#copy)),
            )
        })
    }

    /// rustc carries a cast's type down to a literal through signs and blocks.
    pub fn cast_operand(&mut self, operand: &Expr) -> Result<Part> {
        match names::bare(operand) {
            Expr::Lit(literal) => self.literal(&literal.lit, true),
            Expr::Unary(unary) if !matches!(unary.op, syn::UnOp::Deref(_)) => {
                self.unary(unary, true)
            }
            Expr::Block(syn::ExprBlock { label: None, block, .. })
                if matches!(block.stmts.last(), Some(Stmt::Expr(_, None))) =>
            {
                self.statements(block, Self::cast_operand)
            }
            other => self.expr(other),
        }
    }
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
