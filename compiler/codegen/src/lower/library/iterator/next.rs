//! Takes one item from an iterator.

use super::properties::{is_indexed, is_sealed};
use super::shared::Request;
use super::{End, Form, is_positive};
use crate::ir::{BinaryOp, Expr, Label};
use crate::lower::frame::Frame;
use crate::lower::types::Ty;
use crate::lower::value::{TypedPlace, Value, add, index, less, lesser, subtract};
use crate::lower::{Flow, Stop};
use isokern_core::__private::{Adaptor, Builtin, Way};

impl Frame<'_> {
    /// One round of a `for`.
    pub fn next(&mut self, iterator: &TypedPlace, done: Label) -> Flow<Value> {
        let way = match self.source.builtin {
            Some(Builtin::Provided(way)) => way,
            _ => Way::Next,
        };
        self.advance(iterator, End::Front, way, done)
    }

    /// The item is settled: taking another does not change it.
    pub(in crate::lower::library) fn advance(
        &mut self,
        state: &TypedPlace,
        end: End,
        way: Way,
        done: Label,
    ) -> Flow<Value> {
        let way = if way == Way::Indexed || self.shows_way(&state.ty) { way } else { Way::Next };
        let item = match self.form(&state.ty)? {
            Form::Lent => self.advance(&self.follow(state.read()), end, unfolded(way), done)?,
            Form::Range(kind) => self.advance_range(kind, state, end, done)?,
            Form::Adaptor(adaptor) => {
                match self.call_shared(Request::Next(end, way), state, index(0))? {
                    Some(option) => self.unwrap_or_leave(option, done)?,
                    None => self.advance_adaptor(adaptor, state, end, way, done)?,
                }
            }
            Form::User if state.ty == Ty::Unknown => return self.unreachable(),
            Form::User => {
                let Some(option) = self.own_method(end.pick("next", "next_back"), state, None)?
                else {
                    return self.unmarked(end.pick("Iterator", "DoubleEndedIterator"), &state.ty);
                };
                self.unwrap_or_leave(option, done)?
            }
        };
        self.settle_item(item)
    }

    pub(super) fn advance_adaptor(
        &mut self,
        adaptor: Adaptor,
        state: &TypedPlace,
        end: End,
        way: Way,
        done: Label,
    ) -> Flow<Value> {
        use Adaptor::*;
        let inner = state.field(0);
        match adaptor {
            Elements | Values | Chunks | ChunksExact | Windows => {
                let position = self.advance(&state.field(1), end, way, done)?.expr;
                Ok(self.piece(adaptor, state, position))
            }
            Rev => self.advance(&inner, end.opposite(), way, done),
            Map | Inspect | Copied | Cloned => {
                let item = self.advance(&inner, end, way, done)?;
                self.transform(adaptor, state, item, done)
            }
            Enumerate => {
                let item = self.advance(&inner, end, way, done)?;
                self.number(state, end, item)
            }
            MapWhile | Scan | TakeWhile => {
                if adaptor == TakeWhile {
                    self.leave_unless(state.field(2).expr().inverted(), done)?;
                }
                let item = self.advance(&inner, end, unfolded(way), done)?;
                self.transform(adaptor, state, item, done)
            }
            SkipWhile if way == Way::Fold => self.choose(
                state.field(2).expr(),
                |frame| frame.advance(&inner, end, way, done),
                |frame| frame.advance_filter(adaptor, state, end, Way::Next, done),
            ),
            Filter | FilterMap | SkipWhile => self.advance_filter(adaptor, state, end, way, done),
            StepBy => self.advance_step_by(state, end, way, done),
            Take => self.advance_take(state, end, way, done),
            Skip => self.advance_skip(state, end, way, done),
            Zip => self.advance_zip(state, end, way, done),
            Chain => self.chained(state, end, done, |frame, side, _, empty| {
                frame.advance(side, end, way, empty)
            }),
            Fuse => self.fused(state, done, |frame, empty| frame.advance(&inner, end, way, empty)),
            Cycle => self.or_else(
                |frame, empty| frame.advance(&inner, end, unfolded(way), empty),
                |frame| {
                    frame.restart(state)?;
                    frame.advance(&inner, end, unfolded(way), done)
                },
            ),
            Peekable | Flatten | FlattenArrays if end == End::Back => self.forwards_only(adaptor),
            Peekable => self.choose(
                state.field(2).expr(),
                |frame| frame.take_peeked(state, done),
                |frame| frame.advance(&inner, end, way, done),
            ),
            Flatten | FlattenArrays => self.flattened(state, way, done, |frame, current, empty| {
                frame.advance(current, end, way, empty)
            }),
            Once | Successors => {
                let (taken, none) = (self.temporary(inner.read()), self.zero(&inner.ty));
                self.set(&inner, none.expr);
                let item = self.unwrap_or_leave(taken.read(), done)?;
                if adaptor == Successors {
                    let successor = self.show_item(state, &item)?;
                    self.store(&inner, successor)?;
                }
                Ok(item)
            }
            Repeat => self.clone_of(&inner),
            FromFn => {
                let option = self.call_value(&inner, Vec::new())?;
                self.unwrap_or_leave(option, done)
            }
            FlatMap | Step(_) => self.internal(format!("`{adaptor:?}` is not an iterator's state")),
        }
    }

    /// The item at a position of an iterator over an array or a slice.
    fn piece(&mut self, adaptor: Adaptor, state: &TypedPlace, position: Expr) -> Value {
        let elements = state.field(0);
        if adaptor == Adaptor::Values {
            return elements.element(position).read();
        }
        let (mutable, elements) =
            (elements.ty.is_mutable_reference(), self.follow(elements.read()));
        if adaptor == Adaptor::Elements {
            return self.borrow(&elements.element(position), mutable);
        }
        let size = state.field(2).expr();
        let start = if adaptor == Adaptor::Windows {
            position
        } else {
            Expr::binary(BinaryOp::Multiply, position, size.clone())
        };
        let len = if adaptor == Adaptor::Chunks {
            lesser(size, subtract(elements.length(), start.clone()))
        } else {
            size
        };
        self.borrow(&elements.subslice(start, len), mutable)
    }

    /// What an adaptor makes of one item from beneath. It jumps to `none` if it makes nothing.
    pub(super) fn transform(
        &mut self,
        adaptor: Adaptor,
        state: &TypedPlace,
        item: Value,
        none: Label,
    ) -> Flow<Value> {
        match adaptor {
            Adaptor::Map => return self.call_value(&state.field(1), vec![item]),
            Adaptor::Copied => return Ok(self.follow(item).read()),
            Adaptor::Cloned => return self.clone_of(&self.follow(item)),
            Adaptor::Enumerate => return self.number(state, End::Front, item),
            Adaptor::FilterMap | Adaptor::MapWhile | Adaptor::Scan => {
                let own = (adaptor == Adaptor::Scan).then(|| self.borrow(&state.field(2), true));
                let option =
                    self.call_value(&state.field(1), own.into_iter().chain([item]).collect())?;
                return self.unwrap_or_leave(option, none);
            }
            Adaptor::Filter => {
                let holds = self.show_item(state, &item)?.expr;
                self.leave_unless(holds, none)?;
            }
            Adaptor::TakeWhile => {
                let (holds, finished) = (self.show_item(state, &item)?.expr, state.field(2));
                self.set(&finished, holds.inverted());
                self.leave_unless(finished.expr().inverted(), none)?;
            }
            Adaptor::SkipWhile => self.when(state.field(2).expr().inverted(), |frame| {
                let skips = frame.show_item(state, &item)?.expr;
                frame.leave_unless(skips.inverted(), none)?;
                frame.set(&state.field(2), Expr::TRUE);
                Ok(())
            })?,
            Adaptor::Inspect => drop(self.show_item(state, &item)?),
            _ => return self.internal(format!("`{adaptor:?}` does not work item by item")),
        }
        Ok(item)
    }

    /// Calls an adaptor's closure with a reference to an item.
    fn show_item(&mut self, state: &TypedPlace, item: &Value) -> Flow<Value> {
        let item = self.temporary(item.clone());
        let reference = self.borrow(&item, false);
        self.call_value(&state.field(1), vec![reference])
    }

    /// Pairs the item that `enumerate` has just taken with its index.
    pub(super) fn number(&mut self, state: &TypedPlace, end: End, item: Value) -> Flow<Value> {
        let count = state.field(1);
        let position = match end {
            End::Front => count.expr(),
            End::Back => add(count.expr(), self.remaining(&state.field(0))?),
        };
        let position = self.settle(Value::count(position));
        if end == End::Front {
            self.set(&count, add(count.expr(), index(1)));
        }
        Ok(self.tuple(vec![position, item]))
    }

    fn advance_filter(
        &mut self,
        adaptor: Adaptor,
        state: &TypedPlace,
        end: End,
        way: Way,
        done: Label,
    ) -> Flow<Value> {
        let (inner, function) = (state.field(0), state.field(1));
        let own = match (adaptor, way) {
            (Adaptor::SkipWhile, _) => {
                return self
                    .refuse_own_find(&inner.ty, end)
                    .and_then(|()| self.search(adaptor, state, end, Way::Search, done));
            }
            (Adaptor::Filter, Way::Next) => self.own_find(&inner, end, &function)?,
            (_, Way::Next) if end == End::Front => {
                let function = self.borrow(&function, true);
                self.own_method("find_map", &inner, Some(function))?
            }
            _ => None,
        };
        match own {
            Some(option) => self.unwrap_or_leave(option, done),
            None => self.search(
                adaptor,
                state,
                end,
                if way == Way::Fold { way } else { Way::Search },
                done,
            ),
        }
    }

    /// Takes items until the adaptor makes something of one.
    fn search(
        &mut self,
        adaptor: Adaptor,
        state: &TypedPlace,
        end: End,
        way: Way,
        done: Label,
    ) -> Flow<Value> {
        let mut found = None;
        self.repeat(|frame, accepted| {
            frame.scope(|frame, rejected| {
                let item = frame.advance(&state.field(0), end, way, done)?;
                found = Some(frame.transform(adaptor, state, item, rejected)?);
                frame.leave(accepted)
            })
        })?;
        found.ok_or(Stop::Diverged)
    }

    fn advance_step_by(
        &mut self,
        state: &TypedPlace,
        end: End,
        way: Way,
        done: Label,
    ) -> Flow<Value> {
        let (inner, gap, first) = (state.field(0), state.field(1).expr(), state.field(2));
        if end == End::Back {
            let over = self.beyond_last_step(state)?;
            return self.nth(&inner, end, over, done);
        }
        if way == Way::Next || is_sealed(&inner.ty) {
            let gap = self.settle_count(Expr::select(first.expr(), index(0), gap));
            self.set(&first, Expr::FALSE);
            return self.nth(&inner, end, gap, done);
        }
        self.choose(
            first.expr(),
            |frame| {
                frame.set(&first, Expr::FALSE);
                frame.advance(&inner, end, Way::Next, done)
            },
            |frame| frame.nth(&inner, end, gap, done),
        )
    }

    fn advance_take(&mut self, state: &TypedPlace, end: End, way: Way, done: Label) -> Flow<Value> {
        let (inner, count) = (state.field(0), state.field(1));
        let end = Self::end_of_take(state, end);
        self.leave_unless(is_positive(count.expr()), done)?;
        let fewer = subtract(count.expr(), index(1));
        match (end, way) {
            (End::Front, Way::Next) => {
                self.set(&count, fewer);
                self.advance(&inner, end, way, done)
            }
            (End::Front, _) => {
                let by_index = way == Way::Fold && is_indexed(&inner.ty);
                if by_index {
                    self.confirm_shortcuts()?;
                    let left = self.remaining(&inner)?;
                    self.leave_unless(is_positive(left), done)?;
                }
                let way = if by_index { Way::Indexed } else { Way::Search };
                let item = self.advance(&inner, end, way, done)?;
                self.set(&count, fewer);
                Ok(item)
            }
            (End::Back, Way::Next) => {
                let surplus = self.surplus(state)?;
                self.set(&count, fewer);
                self.nth(&inner, end, surplus, done)
            }
            (End::Back, _) => {
                let surplus = self.surplus(state)?;
                self.drop_items(&inner, end, surplus, done)?;
                self.advance(&inner, end, way, done)
            }
        }
    }

    fn advance_skip(&mut self, state: &TypedPlace, end: End, way: Way, done: Label) -> Flow<Value> {
        let (inner, count) = (state.field(0), state.field(1));
        if way == Way::Indexed {
            return self.fetch_from_skip(state, end, done);
        }
        if end == End::Back {
            let left = self.remaining(state)?;
            self.leave_unless(is_positive(left), done)?;
            return self.advance(&inner, end, unfolded(way), done);
        }
        let skipped = self.settle_count(count.expr());
        self.set(&count, index(0));
        match way {
            Way::Next if is_sealed(&inner.ty) => self.nth(&inner, end, skipped, done),
            Way::Next => self.choose(
                less(index(0), skipped.clone()),
                |frame| frame.nth(&inner, end, skipped, done),
                |frame| frame.advance(&inner, end, way, done),
            ),
            _ => {
                self.drop_items(&inner, end, skipped, done)?;
                self.advance(&inner, end, way, done)
            }
        }
    }

    /// Takes from the side of a chain that is at `end`, or else from the other. `take` is told
    /// whether it has the first.
    pub(super) fn chained(
        &mut self,
        state: &TypedPlace,
        end: End,
        done: Label,
        take: impl Fn(&mut Self, &TypedPlace, bool, Label) -> Flow<Value>,
    ) -> Flow<Value> {
        let (near, far) = end.pick((0, 1), (1, 0));
        let from = |frame: &mut Self, side: usize, empty: Label| {
            frame.leave_unless(state.field(2 + side).expr().inverted(), empty)?;
            take(frame, &state.field(side), side == near, empty)
        };
        self.or_else(
            |frame, empty| from(frame, near, empty),
            |frame| {
                frame.set(&state.field(2 + near), Expr::TRUE);
                from(frame, far, done)
            },
        )
    }

    /// Takes from beneath `fuse`, unless that has once had no item.
    pub(super) fn fused(
        &mut self,
        state: &TypedPlace,
        done: Label,
        take: impl FnOnce(&mut Self, Label) -> Flow<Value>,
    ) -> Flow<Value> {
        if self.is_fused(&state.field(0).ty)? {
            return take(self, done);
        }
        let ended = state.field(1);
        self.leave_unless(ended.expr().inverted(), done)?;
        self.set(&ended, Expr::TRUE);
        let item = take(self, done)?;
        self.set(&ended, Expr::FALSE);
        Ok(item)
    }

    /// Takes from the current iterator of `flatten`, and moves on to the next while that fails.
    pub(super) fn flattened(
        &mut self,
        state: &TypedPlace,
        way: Way,
        done: Label,
        take: impl FnOnce(&mut Self, &TypedPlace, Label) -> Flow<Value>,
    ) -> Flow<Value> {
        let (current, has_current) = (state.field(1), state.field(2));
        let mut found = None;
        self.repeat(|frame, taken| {
            frame.scope(|frame, empty| {
                frame.leave_unless(has_current.expr(), empty)?;
                found = Some(take(frame, &current, empty)?);
                frame.leave(taken)
            })?;
            frame.set(&has_current, Expr::FALSE);
            let items = frame.advance(&state.field(0), End::Front, way, done)?;
            let items = frame.iterator_over(items)?;
            frame.store(&current, items)?;
            frame.set(&has_current, Expr::TRUE);
            Ok(())
        })?;
        found.ok_or(Stop::Diverged)
    }

    /// Begins another round of `cycle`.
    pub(super) fn restart(&mut self, state: &TypedPlace) -> Flow<()> {
        let round = self.clone_of(&state.field(1))?;
        self.store(&state.field(0), round)
    }

    pub(super) fn take_peeked(&mut self, state: &TypedPlace, done: Label) -> Flow<Value> {
        self.set(&state.field(2), Expr::FALSE);
        self.unwrap_or_leave(state.field(1).read(), done)
    }
}

/// The way of an iterator whose `fold` may have to stop early.
fn unfolded(way: Way) -> Way {
    if way == Way::Fold { Way::Search } else { way }
}
