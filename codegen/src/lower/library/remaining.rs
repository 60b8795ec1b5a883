//! Counts the items that an iterator has left, and passes over some.

use super::iterate::End;
use crate::ir::{BinaryOp, Expr, Label};
use crate::lower::Flow;
use crate::lower::frame::Frame;
use crate::lower::types::{Kind, Ty, scalar};
use crate::lower::value::{Place, Value, add, at_most, both, equal, index, less, lesser, subtract};
use isokern_core::__private::{Adaptor, Primitive, RangeKind};

impl Frame<'_> {
    /// `ExactSizeIterator::len`, settled.
    pub(super) fn remaining(&mut self, iterator: &Place) -> Flow<Expr> {
        let state = &self.peel(iterator.clone());
        let count = match (&state.ty, range_kind(&state.ty)) {
            (_, Some(RangeKind::HalfOpen)) => Expr::select(
                less(state.field(0).expr(), state.field(1).expr()),
                self.distance(state)?,
                index(0),
            ),
            (_, Some(RangeKind::Inclusive)) => {
                Expr::select(has_items(state), add(self.distance(state)?, index(1)), index(0))
            }
            (Ty::Iterator(adaptor, _), _) => self.remaining_of_adaptor(*adaptor, state)?,
            (other, _) => {
                return self
                    .refuse(format!("device code cannot tell the length of `{other}`; count it"));
            }
        };
        Ok(self.settle(Value::count(count)).expr)
    }

    fn remaining_of_adaptor(&mut self, adaptor: Adaptor, state: &Place) -> Flow<Expr> {
        if is_counted(adaptor) {
            return self.remaining(&state.field(1));
        }
        let inner = self.remaining(&state.field(0))?;
        Ok(match adaptor {
            Adaptor::Zip => lesser(inner, self.remaining(&state.field(1))?),
            Adaptor::Take => lesser(inner, state.field(1).expr()),
            Adaptor::Skip => subtract(inner.clone(), lesser(inner, state.field(1).expr())),
            Adaptor::StepBy => {
                let steps = |count| {
                    Expr::binary(BinaryOp::Divide, count, add(state.field(1).expr(), index(1)))
                };
                let with_first = add(steps(subtract(inner.clone(), index(1))), index(1));
                Expr::select(
                    both(state.field(2).expr(), less(index(0), inner.clone())),
                    with_first,
                    steps(inner),
                )
            }
            // rustc has checked that the others keep the length.
            _ => inner,
        })
    }

    /// From a range's start to its end, which is not below it.
    fn distance(&mut self, range: &Place) -> Flow<Expr> {
        let start = self.cast(range.field(0).read(), Primitive::Usize)?;
        Ok(subtract(self.cast(range.field(1).read(), Primitive::Usize)?.expr, start.expr))
    }

    /// Passes over the items that `step_by`, `take` or `skip` leaves out before its next one.
    pub(super) fn pass_over(
        &mut self,
        adaptor: Adaptor,
        state: &Place,
        end: End,
        done: Label,
    ) -> Flow<()> {
        let (inner, count) = (state.field(0), state.field(1));
        match (adaptor, end) {
            (Adaptor::StepBy, End::Front) => {
                let (first, gap) =
                    (state.field(2), Expr::select(state.field(2).expr(), index(0), count.expr()));
                self.discard(&inner, gap, end)?;
                self.set(&first, Expr::FALSE);
            }
            (Adaptor::StepBy, End::Back) => {
                let step = add(count.expr(), index(1));
                let over = Expr::binary(BinaryOp::Remainder, self.remaining(&inner)?, step);
                let with_first = Expr::select(
                    equal(over.clone(), index(0)),
                    count.expr(),
                    subtract(over.clone(), index(1)),
                );
                self.discard(&inner, Expr::select(state.field(2).expr(), with_first, over), end)?;
            }
            (Adaptor::Take, _) => {
                self.leave_unless(less(index(0), count.expr()), done)?;
                if end == End::Back {
                    self.trim_to(&inner, count.expr())?;
                }
                self.set(&count, subtract(count.expr(), index(1)));
            }
            (_, End::Front) => {
                self.discard(&inner, count.expr(), end)?;
                self.set(&count, index(0));
            }
            (_, End::Back) => {
                let left = self.remaining(state)?;
                self.leave_unless(less(index(0), left), done)?;
            }
        }
        Ok(())
    }

    /// Drops items from the back until no more than `count` are left.
    pub(super) fn trim_to(&mut self, iterator: &Place, count: Expr) -> Flow<()> {
        let left = self.remaining(iterator)?;
        self.discard(iterator, subtract(left.clone(), lesser(left, count)), End::Back)
    }

    /// Drops up to `count` items: at once where making them has no effects.
    fn discard(&mut self, iterator: &Place, count: Expr, end: End) -> Flow<()> {
        let (state, count) = (&self.peel(iterator.clone()), self.settle(Value::count(count)).expr);
        match (&state.ty, range_kind(&state.ty)) {
            (_, Some(kind)) => self.shorten(kind, state, count, end),
            (Ty::Iterator(adaptor, _), _) if is_counted(*adaptor) => {
                self.discard(&state.field(1), count, end)
            }
            (Ty::Iterator(Adaptor::Copied, _), _) => self.discard(&state.field(0), count, end),
            (Ty::Iterator(Adaptor::Rev, _), _) => self.discard(
                &state.field(0),
                count,
                if end == End::Front { End::Back } else { End::Front },
            ),
            (Ty::Iterator(Adaptor::Enumerate, _), _) if end == End::Front => {
                self.set(&state.field(1), add(state.field(1).expr(), count.clone()));
                self.discard(&state.field(0), count, end)
            }
            _ => self.scope(|frame, empty| {
                frame.count_up(count, |frame, _| frame.advance(state, end, empty).map(drop))
            }),
        }
    }

    fn shorten(&mut self, kind: RangeKind, range: &Place, mut count: Expr, end: End) -> Flow<()> {
        let moved = range.field(usize::from(end == End::Back));
        let Some(ty) = moved.ty.as_primitive() else {
            return self.internal("a range is not of integers");
        };
        match kind {
            RangeKind::From => {}
            RangeKind::Inclusive => {
                let (distance, exhausted) = (self.distance(range)?, range.field(2));
                let passed = Expr::select(
                    has_items(range),
                    lesser(count.clone(), distance.clone()),
                    index(0),
                );
                let passed = self.settle(Value::count(passed)).expr;
                self.set(
                    &exhausted,
                    Expr::select(has_items(range), less(distance, count), exhausted.expr()),
                );
                count = passed;
            }
            _ => count = lesser(count, self.remaining(range)?),
        }
        let count = Expr::Cast(scalar(ty), Box::new(count));
        self.set(&moved, if end == End::Front { add } else { subtract }(moved.expr(), count));
        Ok(())
    }
}

/// Whether the iterator counts off its items with a range.
fn is_counted(adaptor: Adaptor) -> bool {
    matches!(
        adaptor,
        Adaptor::Elements
            | Adaptor::Values
            | Adaptor::Chunks
            | Adaptor::ChunksExact
            | Adaptor::Windows
    )
}

fn range_kind(ty: &Ty) -> Option<RangeKind> {
    if let Kind::Range(kind) = ty.as_data()?.kind { Some(kind) } else { None }
}

fn has_items(inclusive: &Place) -> Expr {
    both(
        inclusive.field(2).expr().inverted(),
        at_most(inclusive.field(0).expr(), inclusive.field(1).expr()),
    )
}
