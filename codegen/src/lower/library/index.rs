//! Indexing an array or a slice, by a position or a range.

use crate::ir::Expr;
use crate::lower::Flow;
use crate::lower::frame::Frame;
use crate::lower::types::{Kind, Ty};
use crate::lower::value::{Place, Value, add, at_most, both, index, less, subtract};
use isokern_core::__private::RangeKind;

/// What must hold for an index to be in bounds, each with the message if it does not.
type Conditions = Vec<(Expr, &'static str)>;

impl Frame<'_> {
    pub fn index(&mut self, sequence: &Place, position: Value) -> Flow<Place> {
        let (part, conditions) = self.select(sequence, position)?;
        if self.compiler.checks_indices {
            conditions.into_iter().for_each(|(holds, message)| self.check(holds, message));
        }
        Ok(part)
    }

    pub(super) fn get(&mut self, sequence: &Place, position: Value, mutable: bool) -> Flow<Value> {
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
        sequence: &Place,
        position: Value,
    ) -> Flow<(Place, Conditions)> {
        let len = sequence.length();
        if position.ty == Ty::USIZE {
            let position = self.settle(position).expr;
            let inside = match (&position, &len) {
                (Expr::Literal(_, position), Expr::Literal(_, len)) if position < len => Expr::TRUE,
                _ => less(position.clone(), len),
            };
            return Ok((sequence.element(position), vec![(inside, "index out of bounds")]));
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
            conditions
                .push((at_most(start.clone(), len.clone()), "range start index out of range"));
        }
        let end = end.map(|end| {
            let inclusive = matches!(kind, RangeKind::Inclusive | RangeKind::ToInclusive);
            let inside = if inclusive { less } else { at_most }(end.clone(), len.clone());
            let end = if inclusive { add(end, index(1)) } else { end };
            conditions.push((inside, "range end index out of range"));
            let ordered = start.clone().map(|start| at_most(start, end.clone()));
            conditions.extend(ordered.map(|holds| (holds, "slice index starts after its end")));
            end
        });
        let (start, end) = (start.unwrap_or(index(0)), end.unwrap_or(len));
        Ok((sequence.subslice(start.clone(), subtract(end, start)), conditions))
    }
}
