//! Makes iterators.

use super::{End, is_some};
use crate::ir::{BinaryOp, Expr};
use crate::lower::Flow;
use crate::lower::frame::Frame;
use crate::lower::types::{Kind, Ty};
use crate::lower::value::{TypedPlace, Value, add, equal, index, less, subtract};
use isokern_core::__private::{Adaptor, FoldStep, RangeKind, Way};

/// The fields of each iterator, in order.
pub fn state_names(adaptor: Adaptor) -> &'static [&'static str] {
    use Adaptor::*;
    match adaptor {
        Elements | Values => &["elements", "indices"],
        Chunks | ChunksExact | Windows => &["elements", "indices", "size"],
        Rev | Copied | Cloned => &["inner"],
        StepBy => &["inner", "gap", "first"],
        Enumerate | Take | Skip => &["inner", "count"],
        Zip => &["first", "second"],
        Chain => &["first", "second", "first_done", "second_done"],
        Map | Filter | FilterMap | Inspect | MapWhile | FlatMap => &["inner", "function"],
        TakeWhile | SkipWhile => &["inner", "function", "done"],
        Scan => &["inner", "function", "state"],
        Fuse => &["inner", "done"],
        Cycle => &["round", "original"],
        Peekable => &["inner", "peeked", "has_peeked"],
        Flatten | FlattenArrays => &["outer", "current", "has_current"],
        Once | Repeat => &["item"],
        Successors => &["item", "function"],
        FromFn | Step(FoldStep::Each) => &["function"],
        Step(_) => &["adaptor", "function"],
    }
}

impl Frame<'_> {
    /// `IntoIterator`.
    pub fn iterator_over(&mut self, items: Value) -> Flow<Value> {
        if items.ty.peeled().is_user() {
            return Ok(self
                .call_override("into_iter", std::slice::from_ref(&items))?
                .unwrap_or(items));
        }
        let subject = items.ty.target().unwrap_or(&items.ty).clone();
        match &subject {
            Ty::Array(..) if items.ty == subject => self.adapt(Adaptor::Values, vec![items]),
            Ty::Array(..) | Ty::Slice(_) => self.adapt(Adaptor::Elements, vec![items]),
            Ty::Data(data) if matches!(data.kind, Kind::Option | Kind::Result) => {
                let (is_lent, mutable) = (items.ty != subject, items.ty.is_mutable_reference());
                let whole = self.peel_value(items);
                let part = whole.field(0);
                let item = if is_lent { self.borrow(&part, mutable) } else { part.read() };
                let Value { ty, expr } = self.some(item);
                let has_item = whole.is_variant(data, usize::from(data.kind == Kind::Option));
                let expr = Expr::select(has_item, expr, self.zero(&ty).expr);
                self.adapt(Adaptor::Once, vec![Value { ty, expr }])
            }
            _ => Ok(items),
        }
    }

    /// The same, where the iterator's type may be met again. Over a reference to an array it is
    /// that of a slice's, so it must have the same form.
    pub(in crate::lower::library) fn nameable_iterator_over(
        &mut self,
        mut items: Value,
    ) -> Flow<Value> {
        if let Some(Ty::Array(element, _)) = items.ty.target() {
            let slice = element.slice().reference(items.ty.is_mutable_reference());
            items = self.coerce(items, &slice);
        }
        self.iterator_over(items)
    }

    pub(in crate::lower::library) fn adapt(
        &mut self,
        adaptor: Adaptor,
        arguments: Vec<Value>,
    ) -> Flow<Value> {
        use Adaptor::*;
        let mut state: Vec<_> =
            arguments.into_iter().map(|argument| self.settle(argument)).collect();
        if !matches!(adaptor, Step(_)) {
            self.confirm_overrides(&state)?;
        }
        let no = || Value::truth(Expr::FALSE);
        match adaptor {
            Elements | Values | Chunks | ChunksExact | Windows => {
                let count = self.piece_count(adaptor, &state);
                let bounds = vec![Value::count(index(0)), Value::count(count)];
                state.insert(1, self.range_of(RangeKind::HalfOpen, bounds));
            }
            StepBy => {
                self.check(
                    equal(state[1].expr.clone(), index(0)).inverted(),
                    "assertion failed: step != 0",
                );
                state[1].expr = subtract(state[1].expr.clone(), index(1));
                state.push(Value::truth(Expr::TRUE));
            }
            Enumerate => state.push(Value::count(index(0))),
            Zip => state[1] = self.nameable_iterator_over(state[1].clone())?,
            Chain => {
                state[1] = self.nameable_iterator_over(state[1].clone())?;
                state.extend([no(), no()]);
            }
            TakeWhile | SkipWhile | Fuse => state.push(no()),
            Scan => state.swap(1, 2),
            Cycle => {
                let first_round = self.temporary(state[0].clone());
                state.push(self.clone_of(&first_round)?);
            }
            Peekable => {
                let item = self.item_type(&state[0].ty)?;
                state.extend([self.zero(&item.option()), no()]);
            }
            Flatten | FlattenArrays => return self.flatten(state),
            FlatMap => {
                let mapped = self.adapt(Map, state)?;
                return self.flatten(vec![mapped]);
            }
            Rev | Copied | Cloned | Take | Skip | Map | Filter | FilterMap | Inspect | MapWhile => {
            }
            Once | Repeat | FromFn | Successors | Step(_) => {}
        }
        Ok(self.iterator_of(adaptor, state))
    }

    fn iterator_of(&mut self, adaptor: Adaptor, state: Vec<Value>) -> Value {
        let ty = Ty::Iterator(adaptor, state.iter().map(|field| field.ty.clone()).collect());
        self.compose(ty, state)
    }

    fn flatten(&mut self, outer: Vec<Value>) -> Flow<Value> {
        let outer = self.adapt(Adaptor::Fuse, outer)?;
        let item = self.item_type(&outer.ty)?;
        let inner = self.type_of(|frame| {
            let item = frame.zero(&item);
            frame.iterator_over(item)
        })?;
        let is_array = matches!(item.target().unwrap_or(&item), Ty::Array(..));
        let adaptor = if is_array { Adaptor::FlattenArrays } else { Adaptor::Flatten };
        let state = vec![outer, self.zero(&inner), Value::truth(Expr::FALSE)];
        Ok(self.iterator_of(adaptor, state))
    }

    pub(super) fn item_type(&mut self, iterator: &Ty) -> Flow<Ty> {
        let option = self.type_of(|frame| {
            let state = frame.local(None, iterator);
            frame.as_option(|frame, done| frame.advance(&state, End::Front, Way::Next, done))
        })?;
        Ok(option.fields().pop().unwrap_or(Ty::Unknown))
    }

    /// `Peekable::peek`.
    pub(in crate::lower::library) fn peek(&mut self, state: &TypedPlace) -> Flow<Value> {
        let (item, has_peeked) = (state.field(1), state.field(2));
        self.when(has_peeked.expr().inverted(), |frame| {
            let next = frame.as_option(|frame, done| {
                frame.advance(&state.field(0), End::Front, Way::Next, done)
            })?;
            frame.set(&has_peeked, Expr::TRUE);
            frame.store(&item, next)
        })?;
        self.as_option(|frame, none| {
            frame.leave_unless(is_some(&item), none)?;
            Ok(frame.borrow(&item.field(0), false))
        })
    }

    /// The elements that `chunks_exact` leaves over.
    pub(in crate::lower::library) fn remainder(&self, chunks: &TypedPlace) -> TypedPlace {
        let elements = self.follow(chunks.field(0).read());
        let over = Expr::binary(BinaryOp::Remainder, elements.length(), chunks.field(2).expr());
        elements.subslice(subtract(elements.length(), over.clone()), over)
    }

    /// How many items an iterator over an array or a slice has. It counts them off with a range.
    fn piece_count(&mut self, adaptor: Adaptor, arguments: &[Value]) -> Expr {
        let len = match &arguments[0].ty {
            Ty::Array(_, len) => index(*len),
            _ => self.follow(arguments[0].clone()).length(),
        };
        let Some(size) = arguments.get(1).map(|size| size.expr.clone()) else { return len };
        let message = if adaptor == Adaptor::Windows {
            "window size must be non-zero"
        } else {
            "chunk size must be non-zero"
        };
        self.check(equal(size.clone(), index(0)).inverted(), message);
        let divided = |len| Expr::binary(BinaryOp::Divide, len, size.clone());
        match adaptor {
            Adaptor::Windows => Expr::select(
                less(len.clone(), size.clone()),
                index(0),
                add(subtract(len, size), index(1)),
            ),
            Adaptor::Chunks => {
                let rounded_up = add(divided(subtract(len.clone(), index(1))), index(1));
                Expr::select(equal(len, index(0)), index(0), rounded_up)
            }
            _ => divided(len),
        }
    }
}
