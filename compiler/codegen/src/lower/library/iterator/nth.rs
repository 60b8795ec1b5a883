//! Passes over items: `nth`, and the step before it that users cannot override.

use super::properties::{adaptor_of, is_counted, is_indexed, is_single};
use super::shared::Request;
use super::size::{saturating_add, saturating_mul, saturating_sub};
use super::{End, Form, is_positive, range_kind};
use crate::ir::{BinaryOp, Expr, Label};
use crate::lower::frame::Frame;
use crate::lower::value::{
    TypedPlace, Value, add, at_most, both, either, equal, index, less, lesser, subtract,
};
use crate::lower::{Flow, Stop};
use isokern_core::__private::{Adaptor, RangeKind, Way};

impl Frame<'_> {
    /// A call of `nth` or `nth_back`.
    pub(in crate::lower::library) fn nth_option(
        &mut self,
        reference: Value,
        end: End,
        n: Expr,
    ) -> Flow<Value> {
        let (n, state) = (self.settle_count(n), self.follow(reference));
        self.close_if_reversed(&state, end)?;
        self.as_option(|frame, done| frame.nth(&state, end, n, done))
    }

    /// The item is settled.
    pub(super) fn nth(
        &mut self,
        state: &TypedPlace,
        end: End,
        n: Expr,
        done: Label,
    ) -> Flow<Value> {
        let n = self.settle_count(n);
        let item = match self.form(&state.ty)? {
            Form::Lent => {
                let lent = self.follow(state.read());
                self.close_if_reversed(&lent, end)?;
                self.nth(&lent, end, n, done)?
            }
            Form::Range(kind) => {
                self.shorten(kind, state, n, end)?;
                self.advance_range(kind, state, end, done)?
            }
            Form::Adaptor(adaptor) => {
                match self.call_shared(Request::Nth(end), state, n.clone())? {
                    Some(option) => self.unwrap_or_leave(option, done)?,
                    None => self.nth_of_adaptor(adaptor, state, end, n, done)?,
                }
            }
            Form::User => {
                let method = end.pick("nth", "nth_back");
                match self.own_method(method, state, Some(Value::count(n.clone())))? {
                    Some(option) => self.unwrap_or_leave(option, done)?,
                    None => self.step_to(state, end, n, done)?,
                }
            }
        };
        self.settle_item(item)
    }

    /// `nth` makes the bounds of an empty range equal, which shows if the range was lent.
    fn close_if_reversed(&mut self, range: &TypedPlace, end: End) -> Flow<()> {
        if range_kind(&range.ty) != Some(RangeKind::HalfOpen) {
            return Ok(());
        }
        let (near, far) = end.pick((0, 1), (1, 0));
        self.when(less(range.field(1).expr(), range.field(0).expr()), |frame| {
            frame.set(&range.field(near), range.field(far).expr());
            Ok(())
        })
    }

    /// Drops `count` items with one `nth`, unless that is none.
    pub(super) fn drop_items(
        &mut self,
        state: &TypedPlace,
        end: End,
        count: Expr,
        done: Label,
    ) -> Flow<()> {
        self.when(is_positive(count.clone()), |frame| {
            frame.nth(state, end, subtract(count, index(1)), done).map(drop)
        })
    }

    /// `nth` by calls of `next`.
    fn step_to(&mut self, state: &TypedPlace, end: End, n: Expr, done: Label) -> Flow<Value> {
        let left = self.temporary(Value::count(n));
        let mut item = None;
        self.repeat(|frame, found| {
            item = Some(frame.advance(state, end, Way::Next, done)?);
            frame.leave_unless(is_positive(left.expr()), found)?;
            frame.set(&left, subtract(left.expr(), index(1)));
            Ok(())
        })?;
        item.ok_or(Stop::Diverged)
    }

    pub(super) fn nth_of_adaptor(
        &mut self,
        adaptor: Adaptor,
        state: &TypedPlace,
        end: End,
        n: Expr,
        done: Label,
    ) -> Flow<Value> {
        use Adaptor::*;
        let inner = state.field(0);
        match (adaptor, end) {
            _ if is_counted(adaptor) => {
                self.shorten(RangeKind::HalfOpen, &state.field(1), n, end)?;
                self.advance(state, end, Way::Next, done)
            }
            (Rev, _) => self.nth(&inner, end.opposite(), n, done),
            (Fuse, _) => self.fused(state, done, |frame, empty| frame.nth(&inner, end, n, empty)),
            (Copied, End::Front) => {
                let item = self.nth(&inner, end, n, done)?;
                self.transform(adaptor, state, item, done)
            }
            (Enumerate, _) => {
                let (item, count) = (self.nth(&inner, end, n.clone(), done)?, state.field(1));
                if end == End::Front {
                    if self.checks_overflow {
                        let room = subtract(index(u64::MAX), count.expr());
                        self.check(less(n.clone(), room), "attempt to add with overflow");
                    }
                    self.set(&count, add(count.expr(), n));
                }
                self.number(state, end, item)
            }
            (Skip, End::Front) => self.nth_of_skip(state, n, done),
            (Skip, End::Back) => {
                let left = self.remaining(state)?;
                self.nth_within(&inner, end, n, left, done)
            }
            (Take, _) => self.nth_of_take(state, end, n, done),
            (StepBy, End::Front) => self.nth_of_step_by(state, n, done),
            (StepBy, End::Back) => {
                let whole =
                    self.settle_count(saturating_mul(n, add(state.field(1).expr(), index(1))));
                let over = self.beyond_last_step(state)?;
                self.nth(&inner, end, saturating_add(whole, over), done)
            }
            (Chain, _) => {
                let left = self.temporary(Value::count(n));
                self.chained(state, end, done, |frame, side, is_first, empty| {
                    if !is_first {
                        return frame.nth(side, end, left.expr(), empty);
                    }
                    frame.pass_all(side, end, &left, empty)?;
                    frame.advance(side, end, Way::Next, empty)
                })
            }
            (Peekable, End::Front) => {
                let left = self.temporary(Value::count(n));
                self.or_else(
                    |frame, further| {
                        frame.leave_unless(state.field(2).expr(), further)?;
                        let item = frame.take_peeked(state, done)?;
                        frame.when(is_positive(left.expr()), |frame| {
                            frame.set(&left, subtract(left.expr(), index(1)));
                            frame.leave(further)
                        })?;
                        Ok(item)
                    },
                    |frame| frame.nth(&inner, end, left.expr(), done),
                )
            }
            _ if self.jumps(adaptor, state) || self.shows_way(&state.ty) => {
                let left = self.temporary(Value::count(n));
                self.pass_all(state, end, &left, done)?;
                self.advance(state, end, Way::Next, done)
            }
            _ => self.step_to(state, end, n, done),
        }
    }

    /// `nth` among the first `limit` items. Beyond them, it drops them all.
    fn nth_within(
        &mut self,
        state: &TypedPlace,
        end: End,
        n: Expr,
        limit: Expr,
        done: Label,
    ) -> Flow<Value> {
        self.leave_unless(is_positive(limit.clone()), done)?;
        let item =
            self.nth(state, end, lesser(n.clone(), subtract(limit.clone(), index(1))), done)?;
        self.leave_unless(less(n, limit), done)?;
        Ok(item)
    }

    fn nth_of_skip(&mut self, state: &TypedPlace, n: Expr, done: Label) -> Flow<Value> {
        let (inner, count) = (state.field(0), state.field(1));
        let skipped = self.temporary(count.read());
        self.set(&count, index(0));
        // What has indices has no more items than a sum that saturates.
        if !is_indexed(&inner.ty) {
            self.when(less(subtract(index(u64::MAX), n.clone()), skipped.expr()), |frame| {
                frame.nth(&inner, End::Front, subtract(skipped.expr(), index(1)), done)?;
                frame.set(&skipped, index(0));
                Ok(())
            })?;
        }
        self.nth(&inner, End::Front, saturating_add(skipped.expr(), n), done)
    }

    fn nth_of_take(&mut self, state: &TypedPlace, end: End, n: Expr, done: Label) -> Flow<Value> {
        let (inner, count) = (state.field(0), state.field(1));
        let limit = self.settle_count(count.expr());
        let is_within = less(n.clone(), limit.clone());
        let fewer = subtract(subtract(limit.clone(), n.clone()), index(1));
        if Self::end_of_take(state, end) == End::Front {
            self.set(&count, Expr::select(is_within, fewer, index(0)));
            return self.nth_within(&inner, End::Front, n, limit, done);
        }
        let len = self.remaining(&inner)?;
        self.leave_unless(either(is_within.clone(), is_positive(len.clone())), done)?;
        self.set(&count, Expr::select(is_within.clone(), fewer, limit.clone()));
        let position = add(saturating_sub(len.clone(), limit), n);
        let position = Expr::select(is_within.clone(), position, subtract(len, index(1)));
        let item = self.nth(&inner, end, position, done)?;
        self.leave_unless(is_within, done)?;
        Ok(item)
    }

    fn nth_of_step_by(&mut self, state: &TypedPlace, n: Expr, done: Label) -> Flow<Value> {
        let (inner, gap, first) = (state.field(0), state.field(1).expr(), state.field(2));
        let left = self.temporary(Value::count(n));
        let from_first = |frame: &mut Self, further| {
            frame.leave_unless(first.expr(), further)?;
            frame.set(&first, Expr::FALSE);
            let item = frame
                .as_option(|frame, none| frame.advance(&inner, End::Front, Way::Next, none))?;
            frame.when(is_positive(left.expr()), |frame| {
                frame.set(&left, subtract(left.expr(), index(1)));
                frame.leave(further)
            })?;
            frame.unwrap_or_leave(item, done)
        };
        self.or_else(from_first, |frame| {
            // It takes several jumps if their sum would overflow.
            let step = add(gap.clone(), index(1));
            let most =
                subtract(Expr::binary(BinaryOp::Divide, index(u64::MAX), step.clone()), index(1));
            let mut item = None;
            frame.repeat(|frame, found| {
                let steps = frame.settle_count(lesser(left.expr(), most));
                let jump = add(Expr::binary(BinaryOp::Multiply, steps.clone(), step), gap);
                item = Some(frame.nth(&inner, End::Front, jump, done)?);
                frame.leave_unless(less(steps.clone(), left.expr()), found)?;
                frame.set(&left, subtract(subtract(left.expr(), steps), index(1)));
                Ok(())
            })?;
            item.ok_or(Stop::Diverged)
        })
    }

    /// How many items lie behind the last one that `step_by` gives.
    pub(super) fn beyond_last_step(&mut self, state: &TypedPlace) -> Flow<Expr> {
        let (len, gap) = (self.remaining(&state.field(0))?, state.field(1).expr());
        let over =
            self.settle_count(Expr::binary(BinaryOp::Remainder, len, add(gap.clone(), index(1))));
        let with_first =
            Expr::select(equal(over.clone(), index(0)), gap, subtract(over.clone(), index(1)));
        Ok(self.settle_count(Expr::select(state.field(2).expr(), with_first, over)))
    }

    /// How many items lie behind the last one that `take` gives.
    pub(super) fn surplus(&mut self, state: &TypedPlace) -> Flow<Expr> {
        let len = self.remaining(&state.field(0))?;
        Ok(self.settle_count(saturating_sub(len, state.field(1).expr())))
    }

    /// Both ends of `repeat(..).take(..)` are its front.
    pub(super) fn end_of_take(state: &TypedPlace, end: End) -> End {
        if adaptor_of(&state.field(0).ty) == Some(Adaptor::Repeat) { End::Front } else { end }
    }

    /// Whether it can pass over items without making them, though it has no `nth` of its own.
    fn jumps(&self, adaptor: Adaptor, state: &TypedPlace) -> bool {
        use Adaptor::*;
        matches!(adaptor, Copied | Cycle | Flatten | FlattenArrays | Repeat)
            || (self.is_inert(&state.ty) && is_indexed(&state.ty))
    }

    /// Passes over as many items as `left` says, or counts those off that there are and jumps.
    fn pass_all(
        &mut self,
        state: &TypedPlace,
        end: End,
        left: &TypedPlace,
        short: Label,
    ) -> Flow<()> {
        let missing = self.pass_over(state, end, left.expr())?;
        self.set(left, missing);
        self.leave_unless(equal(left.expr(), index(0)), short)
    }

    /// Drops up to `n` items, with no user's `nth`. Gives how many were missing, settled.
    pub(super) fn pass_over(&mut self, state: &TypedPlace, end: End, n: Expr) -> Flow<Expr> {
        let n = self.settle_count(n);
        let missing = match self.form(&state.ty)? {
            Form::Lent => self.pass_over(&self.follow(state.read()), end, n)?,
            Form::Range(kind) => {
                let size = self.size(state)?;
                self.shorten(kind, state, n.clone(), end)?;
                saturating_sub(n, size.least)
            }
            Form::Adaptor(adaptor) => {
                match self.call_shared(Request::Pass(end), state, n.clone())? {
                    Some(missing) => missing.expr,
                    None => self.pass_over_adaptor(adaptor, state, end, n)?,
                }
            }
            Form::User => self.pass_one_by_one(state, end, n)?,
        };
        Ok(self.settle_count(missing))
    }

    fn pass_one_by_one(&mut self, state: &TypedPlace, end: End, n: Expr) -> Flow<Expr> {
        let left = self.temporary(Value::count(n));
        self.repeat(|frame, done| {
            frame.leave_unless(is_positive(left.expr()), done)?;
            frame.advance(state, end, end.pick(Way::Search, Way::Next), done)?;
            frame.set(&left, subtract(left.expr(), index(1)));
            Ok(())
        })?;
        Ok(left.expr())
    }

    pub(super) fn pass_over_adaptor(
        &mut self,
        adaptor: Adaptor,
        state: &TypedPlace,
        end: End,
        n: Expr,
    ) -> Flow<Expr> {
        use Adaptor::*;
        let inner = state.field(0);
        let left = self.temporary(Value::count(n.clone()));
        match (adaptor, end) {
            _ if is_counted(adaptor) => return self.pass_over(&state.field(1), end, n),
            (Rev, _) => return self.pass_over(&inner, end.opposite(), n),
            (Copied, _) | (Enumerate, End::Back) => return self.pass_over(&inner, end, n),
            (Repeat, _) => return Ok(index(0)),
            (Enumerate, End::Front) => {
                let (missing, count) = (self.pass_over(&inner, end, n.clone())?, state.field(1));
                self.set(&count, add(count.expr(), subtract(n, missing.clone())));
                return Ok(missing);
            }
            (Skip, End::Front) => {
                let count = state.field(1);
                let asked = self.settle_count(saturating_add(count.expr(), n.clone()));
                let missing = self.pass_over(&inner, end, asked.clone())?;
                let passed = self.settle_count(subtract(asked, missing.clone()));
                self.set(&left, subtract(n, saturating_sub(passed.clone(), count.expr())));
                self.set(&count, saturating_sub(count.expr(), passed));
                if !is_indexed(&inner.ty) {
                    self.when(both(equal(missing, index(0)), is_positive(left.expr())), |frame| {
                        frame.scope(|frame, short| frame.pass_all(&inner, end, &left, short))
                    })?;
                }
            }
            (Skip, End::Back) => {
                let len = self.remaining(state)?;
                let missing = self.pass_over(&inner, end, lesser(len.clone(), n.clone()))?;
                if !self.is_inert(&inner.ty) {
                    self.check(
                        at_most(missing, index(0)),
                        "an iterator has fewer items than its `len`",
                    );
                }
                return Ok(saturating_sub(n, len));
            }
            (Take, _) => {
                let (count, end) = (state.field(1), Self::end_of_take(state, end));
                let (surplus, asked) = match end {
                    End::Front => (index(0), lesser(count.expr(), n.clone())),
                    End::Back => {
                        let surplus = self.surplus(state)?;
                        (surplus.clone(), saturating_add(surplus, n.clone()))
                    }
                };
                let asked = self.settle_count(asked);
                let missing = self.pass_over(&inner, end, asked.clone())?;
                let passed = self.settle_count(subtract(subtract(asked, missing), surplus));
                self.set(&count, subtract(count.expr(), passed.clone()));
                return Ok(subtract(n, passed));
            }
            (Chain, _) => self.scope(|frame, short| {
                let pass = |frame: &mut Self, side: &TypedPlace, _, short| {
                    frame.pass_all(side, end, &left, short).map(|()| frame.unit())
                };
                frame.chained(state, end, short, pass).map(drop)
            })?,
            (Flatten | FlattenArrays, End::Front) => self.scope(|frame, short| {
                if is_single(&state.field(1).ty) {
                    frame.leave_unless(is_positive(left.expr()), short)?;
                }
                let pass = |frame: &mut Self, current: &TypedPlace, short| {
                    frame.pass_all(current, end, &left, short).map(|()| frame.unit())
                };
                frame.flattened(state, Way::Search, short, pass).map(drop)
            })?,
            (Cycle, _) => {
                let is_fresh = self.temporary(Value::truth(Expr::FALSE));
                self.repeat(|frame, done| {
                    let missing = frame.pass_over(&inner, end, left.expr())?;
                    let is_empty = both(is_fresh.expr(), equal(missing.clone(), left.expr()));
                    frame.leave_unless(is_empty.inverted(), done)?;
                    frame.set(&left, missing);
                    frame.leave_unless(is_positive(left.expr()), done)?;
                    frame.set(&is_fresh, Expr::TRUE);
                    frame.restart(state)
                })?;
            }
            (Cloned | Zip | Fuse, _) if self.jumps(adaptor, state) => {
                let len = self.remaining(state)?;
                let passed = self.settle_count(lesser(len.clone(), n.clone()));
                match end {
                    End::Back => self.truncate(state, subtract(len, passed.clone()))?,
                    End::Front => {
                        for side in 0..1 + usize::from(adaptor == Zip) {
                            self.pass_over(&state.field(side), end, passed.clone())?;
                        }
                    }
                }
                return Ok(subtract(n, passed));
            }
            _ => return self.pass_one_by_one(state, end, n),
        }
        Ok(left.expr())
    }
}
