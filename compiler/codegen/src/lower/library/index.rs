//! Indexing an array or a slice, by a position or a range.

use crate::ir::Expr;
use crate::lower::Flow;
use crate::lower::frame::{Complaint, Frame};
use crate::lower::types::{Kind, Ty};
use crate::lower::value::{TypedPlace, Value, add, at_most, both, index, less, subtract};
use isokern_core::__private::RangeKind;

/// What must hold for an index to be in bounds, each with the message if it does not.
type Conditions = Vec<(Expr, Complaint)>;

// In `core`'s words.
const OUTSIDE: &str = "index out of bounds: the len is {len} but the index is {index}";
const START_OUTSIDE: &str = "range start index {start} out of range for slice of length {len}";
const END_OUTSIDE: &str = "range end index {end} out of range for slice of length {len}";
const BACKWARDS: &str = "slice index starts at {start} but ends at {end}";

impl Frame<'_> {
    pub fn index(&mut self, sequence: &TypedPlace, position: Value) -> Flow<TypedPlace> {
        let (part, conditions) = self.select(sequence, position)?;
        if self.compiler.checks_indices {
            conditions.into_iter().for_each(|(holds, message)| self.check_with(holds, message));
        }
        Ok(part)
    }

    pub(super) fn get(
        &mut self,
        sequence: &TypedPlace,
        position: Value,
        mutable: bool,
    ) -> Flow<Value> {
        let (part, conditions) = self.select(sequence, position)?;
        let found = self.borrow(&part, mutable);
        let (found, inside) =
            (self.some(found), conditions.into_iter().map(|it| it.0).fold(Expr::TRUE, both));
        let missing = self.zero(&found.ty);
        Ok(Value { ty: found.ty, expr: Expr::select(inside, found.expr, missing.expr) })
    }

    /// The part that an index names, if the conditions hold.
    pub(super) fn select(
        &mut self,
        sequence: &TypedPlace,
        position: Value,
    ) -> Flow<(TypedPlace, Conditions)> {
        let len = sequence.length();
        if position.ty == Ty::USIZE {
            let position = self.settle(position).expr;
            let inside = match (&position, &len) {
                (Expr::Literal(_, position), Expr::Literal(_, len)) if position < len => Expr::TRUE,
                _ => less(position.clone(), len.clone()),
            };
            let complaint = Complaint::of(OUTSIDE, [len, position.clone()]);
            return Ok((sequence.element(position), vec![(inside, complaint)]));
        }

        let Some(&Kind::Range(kind)) = position.ty.as_data().map(|data| &data.kind) else {
            return self.refuse(format!(
                "device code indexes by `usize` or a range, not by `{}`",
                position.ty
            ));
        };
        let range = self.temporary(position);
        let bound = |position| range.field(position).expr();
        let (start, end) = match kind {
            RangeKind::HalfOpen | RangeKind::Inclusive => (Some(bound(0)), Some(bound(1))),
            RangeKind::From => (Some(bound(0)), None),
            RangeKind::To | RangeKind::ToInclusive => (None, Some(bound(0))),
            RangeKind::Full => (None, None),
        };
        let mut conditions = Vec::new();
        if let Some(start) = &start {
            let complaint = Complaint::of(START_OUTSIDE, [start.clone(), len.clone()]);
            conditions.push((at_most(start.clone(), len.clone()), complaint));
        }
        let end = end.map(|end| {
            let inclusive = matches!(kind, RangeKind::Inclusive | RangeKind::ToInclusive);
            let inside = if inclusive { less } else { at_most }(end.clone(), len.clone());
            conditions.push((inside, Complaint::of(END_OUTSIDE, [end.clone(), len.clone()])));
            let end = if inclusive { add(end, index(1)) } else { end };
            if let Some(start) = &start {
                let complaint = Complaint::of(BACKWARDS, [start.clone(), end.clone()]);
                conditions.push((at_most(start.clone(), end.clone()), complaint));
            }
            end
        });
        let (start, end) = (start.unwrap_or(index(0)), end.unwrap_or(len));
        Ok((sequence.subslice(start.clone(), subtract(end, start)), conditions))
    }
}
