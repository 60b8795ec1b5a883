//! Takes an item from an iterator, or jumps if there is none, so that a `for` needs no `Option`.

use crate::ir::{BinaryOp, Expr, Label, Scalar, Statement};
use crate::lower::frame::{Frame, reached};
use crate::lower::types::{Kind, Ty};
use crate::lower::value::{Place, Value, add, at_most, both, equal, index, less, lesser, subtract};
use crate::lower::{Flow, Stop};
use isokern_core::__private::{Adaptor, RangeKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum End {
    Front,
    Back,
}

impl Frame<'_> {
    pub fn next(&mut self, iterator: &Place, done: Label) -> Flow<Value> {
        self.advance(iterator, End::Front, done)
    }

    pub(super) fn next_option(&mut self, iterator: &Place, end: End) -> Flow<Value> {
        let start = self.body.len();
        let mut result = None;
        self.scope(|frame, done| {
            let item = frame.advance(iterator, end, done)?;
            let some = frame.some(item);
            result = Some(frame.temporary(some));
            Ok(())
        })?;
        let Some(result) = result else { return Ok(self.zero(&Ty::Unknown.option())) };
        let none = self.zero(&result.ty);
        self.body.insert(start, Statement::Assign(result.at.clone(), none.expr));
        Ok(result.read())
    }

    /// The item is settled: taking another does not change it.
    pub(super) fn advance(&mut self, iterator: &Place, end: End, done: Label) -> Flow<Value> {
        let iterator = &self.peel(iterator.clone());
        let item = match &iterator.ty {
            Ty::Iterator(adaptor, _) => self.advance_adaptor(*adaptor, iterator, end, done)?,
            Ty::Data(data) => match data.kind {
                Kind::Range(kind) => return self.advance_range(kind, iterator, end, done),
                Kind::Option => {
                    let (taken, none) = (self.temporary(iterator.read()), self.zero(&iterator.ty));
                    self.set(iterator, none.expr);
                    self.unwrap_or_leave(taken.read(), done)?
                }
                _ => {
                    let (name, method) = if end == End::Front {
                        ("Iterator", "next")
                    } else {
                        ("DoubleEndedIterator", "next_back")
                    };
                    let reference = self.borrow(iterator, true);
                    let item = self.overloaded(name, method, &[reference])?;
                    self.unwrap_or_leave(item, done)?
                }
            },
            other => return self.internal(format!("`{other}` is not an iterator")),
        };
        if *item.ty.peeled() == Ty::Unknown { self.unreachable() } else { Ok(self.settle(item)) }
    }

    fn unwrap_or_leave(&mut self, option: Value, otherwise: Label) -> Flow<Value> {
        let option = self.temporary(option);
        self.leave_unless(equal(option.tag(), Expr::Literal(Scalar::U8, 1)), otherwise)?;
        Ok(option.field(0).read())
    }

    fn advance_range(
        &mut self,
        kind: RangeKind,
        range: &Place,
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
            RangeKind::From => {}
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

    fn advance_adaptor(
        &mut self,
        adaptor: Adaptor,
        state: &Place,
        end: End,
        done: Label,
    ) -> Flow<Value> {
        let inner = state.field(0);
        match adaptor {
            Adaptor::Elements
            | Adaptor::Values
            | Adaptor::Chunks
            | Adaptor::ChunksExact
            | Adaptor::Windows => {
                let position = self.advance(&state.field(1), end, done)?.expr;
                Ok(self.piece(adaptor, state, position))
            }
            Adaptor::Rev => {
                self.advance(&inner, if end == End::Front { End::Back } else { End::Front }, done)
            }
            Adaptor::StepBy | Adaptor::Take | Adaptor::Skip => {
                self.pass_over(adaptor, state, end, done)?;
                self.advance(&inner, end, done)
            }
            Adaptor::Enumerate => {
                let (item, count) = (self.advance(&inner, end, done)?, state.field(1));
                let position = if end == End::Front {
                    count.expr()
                } else {
                    add(count.expr(), self.remaining(&inner)?)
                };
                let position = self.settle(Value::count(position));
                if end == End::Front {
                    self.set(&count, add(count.expr(), index(1)));
                }
                Ok(self.tuple(vec![position, item]))
            }
            Adaptor::Zip => {
                let second = state.field(1);
                if end == End::Back {
                    let common = self.remaining(state)?;
                    self.trim_to(&inner, common.clone())?;
                    self.trim_to(&second, common)?;
                }
                let pair =
                    vec![self.advance(&inner, end, done)?, self.advance(&second, end, done)?];
                Ok(self.tuple(pair))
            }
            Adaptor::Chain => self.advance_chain(state, end, done),
            Adaptor::Map => {
                let item = self.advance(&inner, end, done)?;
                self.call_value(&state.field(1), vec![item])
            }
            Adaptor::Filter | Adaptor::FilterMap => self.advance_filter(adaptor, state, end, done),
            Adaptor::TakeWhile => {
                let finished = state.field(2);
                self.leave_unless(finished.expr().inverted(), done)?;
                let item = self.advance(&inner, end, done)?;
                let holds = self.ask(state, &item)?;
                self.set(&finished, holds.inverted());
                self.leave_unless(finished.expr().inverted(), done)?;
                Ok(item)
            }
            Adaptor::Copied | Adaptor::Cloned => {
                let reference = self.advance(&inner, end, done)?;
                let original = self.follow(reference);
                if adaptor == Adaptor::Copied {
                    Ok(original.read())
                } else {
                    self.clone_of(&original)
                }
            }
        }
    }

    /// The item at a position of an iterator over an array or a slice.
    fn piece(&mut self, adaptor: Adaptor, state: &Place, position: Expr) -> Value {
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

    /// Calls an adaptor's predicate.
    fn ask(&mut self, state: &Place, item: &Value) -> Flow<Expr> {
        let item = self.temporary(item.clone());
        let reference = self.borrow(&item, false);
        Ok(self.call_value(&state.field(1), vec![reference])?.expr)
    }

    fn advance_filter(
        &mut self,
        adaptor: Adaptor,
        state: &Place,
        end: End,
        done: Label,
    ) -> Flow<Value> {
        let mut found = None;
        self.repeat(|frame, accepted| {
            frame.scope(|frame, rejected| {
                let mut item = frame.advance(&state.field(0), end, done)?;
                if adaptor == Adaptor::Filter {
                    let holds = frame.ask(state, &item)?;
                    frame.leave_unless(holds, rejected)?;
                } else {
                    let mapped = frame.call_value(&state.field(1), vec![item])?;
                    item = frame.unwrap_or_leave(mapped, rejected)?;
                }
                found = Some(item);
                frame.leave(accepted)
            })
        })?;
        found.ok_or(Stop::Diverged)
    }

    fn advance_chain(&mut self, state: &Place, end: End, done: Label) -> Flow<Value> {
        let (near, far) = if end == End::Front { (0, 1) } else { (1, 0) };
        let mut item: Option<Place> = None;
        let mut take = |frame: &mut Self, side: usize, empty: Label| {
            frame.leave_unless(state.field(2 + side).expr().inverted(), empty)?;
            let value = frame.advance(&state.field(side), end, empty)?;
            let place = item.get_or_insert_with(|| frame.local(None, &value.ty));
            frame.store(place, value)
        };
        let taken = self.scope(|frame, found| {
            frame
                .scope(|frame, empty| take(frame, near, empty).and_then(|()| frame.leave(found)))?;
            frame.set(&state.field(2 + near), Expr::TRUE);
            take(frame, far, done)
        });
        reached(taken)?.and(item).map(|item| item.read()).ok_or(Stop::Diverged)
    }
}
