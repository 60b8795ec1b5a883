//! Assertions and printing.

use crate::ir::{self, Statement};
use crate::lower::frame::{Complaint, Frame};
use crate::lower::types::{Kind, Ty, scalar};
use crate::lower::value::{TypedPlace, Value, index};
use crate::lower::{Flow, Stop};
use crate::message::Style;
use isokern_core::__private::{Primitive, Spelling};
use isokern_syntax::{Expr, Piece};

impl Frame<'_> {
    pub(super) fn assertion(
        &mut self,
        condition: Option<&Expr>,
        values: &[Expr],
        pieces: &[Piece],
    ) -> Flow<Value> {
        let condition = condition.map(|condition| self.expr(condition)).transpose()?;
        let holds = condition.and_then(|it| self.as_scalar(&it)).map_or(ir::Expr::FALSE, |it| it.1);
        let fails = holds == ir::Expr::FALSE;
        let (mut evaluation, complaint) = self.nested(|frame| frame.complaint(values, pieces))?;
        match complaint {
            Some(complaint) if evaluation.is_empty() => self.check_with(holds, complaint),
            complaint => self.branch(
                holds,
                |_| Ok(()),
                |frame| {
                    frame.body.append(&mut evaluation);
                    complaint.into_iter().for_each(|it| frame.check_with(ir::Expr::FALSE, it));
                    Err(Stop::Diverged)
                },
            )?,
        }
        if fails { Err(Stop::Diverged) } else { Ok(self.unit()) }
    }

    /// A placeholder whose value a device cannot show stays as it is written.
    fn complaint(&mut self, values: &[Expr], pieces: &[Piece]) -> Flow<Complaint> {
        let mut places = Vec::new();
        for value in values {
            places.push(match self.nested(|frame| frame.place(value, false)) {
                Ok((evaluation, place)) => {
                    self.body.extend(evaluation);
                    Some(self.peel(place.ok_or(Stop::Diverged)?))
                }
                // A message is no reason to refuse a kernel.
                Err(_) => None,
            });
        }
        let mut complaint = Complaint::default();
        for piece in pieces {
            match piece {
                Piece::Text(text) => complaint.push_text(text),
                Piece::Value { position, written } => {
                    match (&places[*position], Style::of(written)) {
                        (Some(place), Some(style))
                            if scalar_count(&place.ty, &style)
                                .is_some_and(|count| count <= complaint.room()) =>
                        {
                            self.fill_in(place, written, &style, &mut complaint);
                        }
                        _ => complaint.push_text(&format!("{{{written}}}")),
                    }
                }
            }
        }
        Ok(complaint)
    }

    fn fill_in(&mut self, place: &TypedPlace, written: &str, style: &Style, to: &mut Complaint) {
        let place = self.peel(place.clone());
        let (open, parts, close): (_, Vec<_>, _) = match &place.ty {
            Ty::Primitive(primitive) => {
                return to.push_value(written, style.clone(), scalar(*primitive), place.expr());
            }
            Ty::Text(text) if style.kind.is_some() => return to.push_text(&format!("{text:?}")),
            Ty::Text(text) => return to.push_text(text),
            Ty::Array(_, len) => ("[", (0..*len).map(|i| place.element(index(i))).collect(), "]"),
            tuple => match tuple.fields().len() {
                1 => ("(", vec![place.field(0)], ",)"),
                count => ("(", (0..count).map(|i| place.field(i)).collect(), ")"),
            },
        };
        to.push_text(open);
        for (position, part) in parts.iter().enumerate() {
            to.push_text(if position == 0 { "" } else { ", " });
            self.fill_in(part, written, style, to);
        }
        to.push_text(close);
    }

    pub(super) fn print(&mut self, values: &[Expr], pieces: &[Piece]) -> Flow<Value> {
        let values = self.in_order(values.len(), |frame, i| frame.expr(&values[i]))?;
        let mut lowered = Vec::new();
        for piece in pieces {
            let (value, is_debug) = match piece {
                Piece::Value { position, written } => (&values[*position], written.ends_with('?')),
                Piece::Text(text) => {
                    lowered.push(ir::Piece::Text(text.clone()));
                    continue;
                }
            };
            match (&value.ty, self.as_scalar(value)) {
                (_, Some((ty, float))) if scalar(ty).is_float() => {
                    lowered.extend(self.spell(ty, float, is_debug)?);
                }
                (_, Some((_, value))) => lowered.push(ir::Piece::Value(value)),
                (Ty::Text(text), _) => lowered.push(ir::Piece::Text(text.to_string())),
                (ty, _) => {
                    return self.refuse(format!(
                        "a device prints numbers and `bool`, not `{ty}`; print its parts"
                    ));
                }
            }
        }
        self.body.push(Statement::Print(lowered));
        Ok(self.unit())
    }

    /// Each vendor's `printf` has its own idea of a float, so none is given one.
    fn spell(&mut self, ty: Primitive, float: ir::Expr, is_debug: bool) -> Flow<Vec<ir::Piece>> {
        let is_single = ty == Primitive::F32;
        let word = if is_single { Primitive::U32 } else { Primitive::U64 };
        let bits = Value {
            ty: Ty::Primitive(word),
            expr: ir::Expr::Bitcast(scalar(word), Box::new(float)),
        };
        let truth = |holds: bool| Value::literal(Primitive::Bool, holds.into());
        let arguments = [self.cast(bits, Primitive::U64)?, truth(is_single), truth(is_debug)];
        let function = self.compiler.source(Spelling::function())?;
        let spelling = self.call_overload(&function, &arguments)?;
        let spelling = self.temporary(spelling);
        let pair = |at| {
            [
                ir::Piece::Spelled(spelling.field(at).expr()),
                ir::Piece::Digits(spelling.field(at + 1).expr()),
            ]
        };
        Ok([0, 2, 4][..2 + usize::from(is_debug)].iter().copied().flat_map(pair).collect())
    }
}

/// How many values it takes to show one of this type. `None` if only its own `Debug` knows how.
fn scalar_count(ty: &Ty, style: &Style) -> Option<usize> {
    let of_part = |part: &Ty| scalar_count(part, style).map(|count| count.max(1));
    match ty.peeled() {
        Ty::Primitive(_) => Some(1),
        Ty::Text(_) => Some(0),
        _ if style.is_alternate => None,
        Ty::Array(element, len) => of_part(element)?.checked_mul(*len as usize),
        Ty::Data(data) if data.kind == Kind::Tuple => data.fields.iter().map(of_part).sum(),
        _ => None,
    }
}
