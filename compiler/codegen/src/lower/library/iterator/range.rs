//! Ranges of integers, as iterators.

use super::End;
use super::size::Size;
use crate::ir::{Expr, Label};
use crate::lower::Flow;
use crate::lower::frame::Frame;
use crate::lower::types::scalar;
use crate::lower::value::{
    TypedPlace, Value, add, at_most, both, equal, index, less, lesser, subtract,
};
use isokern_core::__private::{Primitive, RangeKind};

impl Frame<'_> {
    pub(super) fn advance_range(
        &mut self,
        kind: RangeKind,
        range: &TypedPlace,
        end: End,
        done: Label,
    ) -> Flow<Value> {
        let start = range.field(0);
        let Some(ty) = start.ty.as_primitive() else {
            return self.internal("a range is not of integers");
        };
        let one = Value::literal(ty, 1).expr;
        let (moved, step): (_, fn(Expr, Expr) -> Expr) =
            if end == End::Front { (start.clone(), add) } else { (range.field(1), subtract) };
        match kind {
            RangeKind::From => self.check_room(range, index(1))?,
            RangeKind::Inclusive => {
                let (last, exhausted) = (range.field(1), range.field(2));
                self.leave_unless(
                    both(exhausted.expr().inverted(), at_most(start.expr(), last.expr())),
                    done,
                )?;
                let item = self.settle(moved.read());
                self.set(&exhausted, equal(start.expr(), last.expr()));
                self.set(
                    &moved,
                    Expr::select(exhausted.expr(), moved.expr(), step(moved.expr(), one)),
                );
                return Ok(item);
            }
            _ => self.leave_unless(less(start.expr(), range.field(1).expr()), done)?,
        }
        let before = (end == End::Front).then(|| self.settle(moved.read()));
        self.set(&moved, step(moved.expr(), one));
        Ok(before.unwrap_or_else(|| self.settle(moved.read())))
    }

    pub(super) fn size_of_range(&mut self, kind: RangeKind, range: &TypedPlace) -> Flow<Size> {
        Ok(match kind {
            RangeKind::From => Size::at_least(index(u64::MAX)),
            RangeKind::Inclusive => {
                let count = add(self.distance(range)?, index(1));
                let count = self.settle_count(Expr::select(has_items(range), count, index(0)));
                if range.field(0).ty.as_primitive().is_some_and(|ty| scalar(ty).bits() < 64) {
                    return Ok(Size::exactly(count));
                }
                let is_whole = both(has_items(range), equal(count.clone(), index(0)));
                let count = Expr::select(is_whole.clone(), index(u64::MAX), count);
                Size { is_bounded: is_whole.inverted(), ..Size::exactly(count) }
            }
            _ => {
                let has_items = less(range.field(0).expr(), range.field(1).expr());
                Size::exactly(Expr::select(has_items, self.distance(range)?, index(0)))
            }
        })
    }

    /// From a range's start to its end, which is not below it.
    fn distance(&mut self, range: &TypedPlace) -> Flow<Expr> {
        let start = self.cast(range.field(0).read(), Primitive::Usize)?;
        Ok(subtract(self.cast(range.field(1).read(), Primitive::Usize)?.expr, start.expr))
    }

    /// Checks that the start of an open range can grow by `count`, if overflow is checked.
    fn check_room(&mut self, range: &TypedPlace, count: Expr) -> Flow<()> {
        let start = range.field(0);
        if let Some(ty) = start.ty.as_primitive().map(scalar).filter(|_| self.checks_overflow) {
            let start = self.cast(start.read(), Primitive::Usize)?.expr;
            let room = subtract(index(ty.mask() >> u32::from(ty.is_signed())), start);
            self.check(at_most(count, room), "attempt to add with overflow");
        }
        Ok(())
    }

    /// Drops up to `count` items.
    pub(super) fn shorten(
        &mut self,
        kind: RangeKind,
        range: &TypedPlace,
        mut count: Expr,
        end: End,
    ) -> Flow<()> {
        let moved = range.field(usize::from(end == End::Back));
        let Some(ty) = moved.ty.as_primitive() else {
            return self.internal("a range is not of integers");
        };
        match kind {
            RangeKind::From => self.check_room(range, count.clone())?,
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

fn has_items(inclusive: &TypedPlace) -> Expr {
    both(
        inclusive.field(2).expr().inverted(),
        at_most(inclusive.field(0).expr(), inclusive.field(1).expr()),
    )
}
