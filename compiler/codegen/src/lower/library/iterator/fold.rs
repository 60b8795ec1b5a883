//! Consumes a whole iterator. Most adaptors leave that to the one beneath, and so to a user's own
//! `fold`, `count` or `last`.

use super::properties::{adaptor_of, has_trusted_length, sources};
use super::{End, Form, is_positive, range_kind};
use crate::ir::Label;
use crate::lower::Flow;
use crate::lower::frame::Frame;
use crate::lower::types::{Ty, scalar};
use crate::lower::value::{TypedPlace, Value, add, index, subtract};
use isokern_core::__private::{Adaptor, FoldStep, Primitive, RangeKind, Way};
use isokern_syntax::BinaryOp;

/// A `fold` in progress.
#[derive(Clone, Copy)]
struct Folding<'a> {
    end: End,
    so_far: &'a TypedPlace,
    function: &'a TypedPlace,
    /// The method that was called, while the adaptors pass that on and not `fold`.
    shortcut: Option<&'static str>,
}

impl Frame<'_> {
    /// `count`, `last`, `sum`, `product` and `for_each`.
    pub(in crate::lower::library) fn consume(
        &mut self,
        step: FoldStep,
        arguments: Vec<Value>,
        result: &Ty,
    ) -> Flow<Value> {
        let method = match step {
            FoldStep::Count => "count",
            FoldStep::Last => "last",
            FoldStep::Sum => "sum",
            FoldStep::Product => "product",
            _ => "for_each",
        };
        if let Some(value) = self.call_override(method, &arguments)? {
            return Ok(value);
        }
        let state = self.temporary(arguments[0].clone());
        if let Some(value) = self.without_a_loop(step, &state)? {
            return Ok(value);
        }
        // In an override the result has no type yet, but numbers add up only to their own.
        let number = match result {
            Ty::Unknown if matches!(step, FoldStep::Sum | FoldStep::Product) => {
                self.item_type(&state.ty)?.peeled().as_primitive()
            }
            _ => result.as_primitive(),
        };
        let start = match (step, number) {
            (FoldStep::Count, _) => Value::count(index(0)),
            (FoldStep::Last, _) => {
                let item = self.item_type(&state.ty)?;
                self.zero(&item.option())
            }
            // For floats this is `-0.0`, the only zero that changes nothing when added.
            (FoldStep::Sum, Some(ty)) => {
                Value::literal(ty, u64::from(scalar(ty).is_float()) << (scalar(ty).bits() - 1))
            }
            (FoldStep::Product, Some(Primitive::F32)) => {
                Value::literal(Primitive::F32, 1f32.to_bits().into())
            }
            (FoldStep::Product, Some(Primitive::F64)) => {
                Value::literal(Primitive::F64, 1f64.to_bits())
            }
            (FoldStep::Product, Some(ty)) => Value::literal(ty, 1),
            _ => self.unit(),
        };
        let so_far = self.local(Some(method).filter(|_| step != FoldStep::Each), &start.ty);
        self.set(&so_far, start.expr);
        let function = self.adapt(Adaptor::Step(step), arguments[1..].to_vec())?;
        let function = &self.temporary(function);
        let shortcut = matches!(step, FoldStep::Count | FoldStep::Last).then_some(method);
        self.fold(&state, Folding { end: End::Front, so_far: &so_far, function, shortcut })?;
        Ok(so_far.read())
    }

    /// A range may be too long to walk through.
    fn without_a_loop(&mut self, step: FoldStep, state: &TypedPlace) -> Flow<Option<Value>> {
        let adaptor = adaptor_of(&state.ty);
        let is_finite_range = range_kind(&state.ty).is_some_and(|kind| kind != RangeKind::From);
        match step {
            FoldStep::Count | FoldStep::Last if adaptor == Some(Adaptor::Repeat) => {
                self.fail("iterator is infinite")
            }
            FoldStep::Count if self.is_inert(&state.ty) && has_trusted_length(&state.ty) => {
                let size = self.size(state)?;
                self.check(size.is_bounded, "count overflowed usize");
                Ok(Some(Value::count(size.least)))
            }
            FoldStep::Last if is_finite_range || adaptor == Some(Adaptor::Elements) => self
                .as_option(|frame, done| frame.advance(state, End::Back, Way::Next, done))
                .map(Some),
            _ => Ok(None),
        }
    }

    /// What `core`'s iterators have in place of a provided method, if the model would not do.
    pub(in crate::lower::library) fn adaptors_own(
        &mut self,
        method: &str,
        arguments: &[Value],
    ) -> Flow<Option<Value>> {
        let is_finite_range =
            range_kind(&arguments[0].ty).is_some_and(|kind| kind != RangeKind::From);
        match (method, arguments) {
            ("fold", [items, start, function])
                if self.folds_itself(&items.ty, End::Front, None)? =>
            {
                let [state, so_far, function] =
                    [items, start, function].map(|it| self.temporary(it.clone()));
                let folding = Folding {
                    end: End::Front,
                    so_far: &so_far,
                    function: &function,
                    shortcut: None,
                };
                self.fold(&state, folding).map(|()| Some(so_far.read()))
            }
            ("find" | "rfind", [items, predicate]) => {
                let (state, predicate) =
                    (self.follow(items.clone()), self.temporary(predicate.clone()));
                self.own_find(
                    &state,
                    if method == "find" { End::Front } else { End::Back },
                    &predicate,
                )
            }
            ("min" | "max", [range]) if is_finite_range => {
                let range = self.temporary(range.clone());
                let end = if method == "min" { End::Front } else { End::Back };
                self.as_option(|frame, done| frame.advance(&range, end, Way::Next, done)).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// Calls the user's `find` or `rfind`, if `core` would.
    pub(super) fn own_find(
        &mut self,
        state: &TypedPlace,
        end: End,
        predicate: &TypedPlace,
    ) -> Flow<Option<Value>> {
        match adaptor_of(&state.ty) {
            Some(Adaptor::Rev) => self.own_find(&state.field(0), end.opposite(), predicate),
            Some(_) => self.refuse_own_find(&state.ty, end).map(|()| None),
            None => {
                let predicate = self.borrow(predicate, true);
                self.own_method(end.pick("find", "rfind"), state, Some(predicate))
            }
        }
    }

    pub(super) fn refuse_own_find(&mut self, ty: &Ty, end: End) -> Flow<()> {
        let method = end.pick("find", "rfind");
        match adaptor_of(ty) {
            Some(Adaptor::Rev) => self.refuse_own_find(&sources(ty)[0], end.opposite()),
            Some(Adaptor::Chain | Adaptor::Fuse) => {
                sources(ty).iter().try_for_each(|source| self.refuse_own_find(source, end))
            }
            None if self.overrides(method, &ty.reference(true))? => self.refuse(format!(
                "device code cannot call the `{method}` of `{ty}` through `chain`, `fuse` or \
                 `skip_while`; put `by_ref()` before the adaptor, or remove the override"
            )),
            _ => Ok(()),
        }
    }

    /// Whether folding it comes down to a user's override.
    fn folds_itself(&mut self, ty: &Ty, end: End, shortcut: Option<&'static str>) -> Flow<bool> {
        match self.form(ty)? {
            Form::User => {
                let has_shortcut = shortcut.map_or(Ok(false), |it| self.overrides(it, ty))?;
                Ok(has_shortcut || self.overrides(end.pick("fold", "rfold"), ty)?)
            }
            Form::Adaptor(adaptor) if passes_on_fold(adaptor, end) => {
                let end = if adaptor == Adaptor::Rev { end.opposite() } else { end };
                let shortcut = shortcut.filter(|method| passes_on(adaptor, method));
                sources(ty).iter().try_fold(false, |found, source| {
                    Ok(found || self.folds_itself(source, end, shortcut)?)
                })
            }
            _ => Ok(false),
        }
    }

    fn fold(&mut self, state: &TypedPlace, folding: Folding<'_>) -> Flow<()> {
        if !self.folds_itself(&state.ty, folding.end, folding.shortcut)? {
            return self.repeat(|frame, done| {
                let item = frame.advance(state, folding.end, Way::Fold, done)?;
                frame.feed(folding, item)
            });
        }
        let Some(adaptor) = adaptor_of(&state.ty) else { return self.fold_by_user(state, folding) };
        let shortcut = folding.shortcut.filter(|method| passes_on(adaptor, method));
        self.scope(|frame, done| {
            frame.fold_adaptor(adaptor, state, Folding { shortcut, ..folding }, done)
        })
    }

    fn feed(&mut self, folding: Folding<'_>, item: Value) -> Flow<()> {
        let folded = self.call_value(folding.function, vec![folding.so_far.read(), item])?;
        self.store(folding.so_far, folded)
    }

    fn fold_by_user(&mut self, state: &TypedPlace, folding: Folding<'_>) -> Flow<()> {
        let Folding { end, so_far, function, shortcut } = folding;
        if let Some(method) = shortcut
            && let Some(found) = self.call_override(method, &[state.read()])?
        {
            return match method {
                "count" => self.store(so_far, Value::count(add(so_far.expr(), found.expr))),
                _ => self.scope(|frame, none| {
                    let last = frame.unwrap_or_leave(found, none)?;
                    frame.feed(folding, last)
                }),
            };
        }
        let arguments = [state.read(), so_far.read(), self.borrow(function, true)];
        match self.call_override(end.pick("fold", "rfold"), &arguments)? {
            Some(folded) => self.store(so_far, folded),
            None => self.internal("an override of `fold` was expected"),
        }
    }

    fn fold_adaptor(
        &mut self,
        adaptor: Adaptor,
        state: &TypedPlace,
        folding: Folding<'_>,
        done: Label,
    ) -> Flow<()> {
        use Adaptor::{
            Chain, Enumerate, Flatten, FlattenArrays, Fuse, Peekable, Rev, Skip, SkipWhile, Take,
        };
        let (inner, end) = (state.field(0), folding.end);
        match adaptor {
            Rev => return self.fold(&inner, Folding { end: end.opposite(), ..folding }),
            Chain => {
                return end.pick([0, 1], [1, 0]).into_iter().try_for_each(|side| {
                    let has_items = state.field(2 + side).expr().inverted();
                    self.when(has_items, |frame| frame.fold(&state.field(side), folding))
                });
            }
            Fuse => self.leave_unless(state.field(1).expr().inverted(), done)?,
            Skip => self.drop_items(&inner, end, state.field(1).expr(), done)?,
            Take => {
                self.leave_unless(is_positive(state.field(1).expr()), done)?;
                let surplus = self.surplus(state)?;
                self.drop_items(&inner, end, surplus, done)?;
            }
            Peekable | SkipWhile => {
                let flag = state.field(2).expr();
                let has_own = if adaptor == Peekable { flag } else { flag.inverted() };
                self.when(has_own, |frame| {
                    let item = frame.advance(state, end, Way::Next, done)?;
                    frame.feed(folding, item)
                })?;
            }
            Flatten | FlattenArrays => {
                let current = state.field(1);
                if let Some(method) = folding.shortcut
                    && self.folds_itself(&current.ty, end, Some(method))?
                {
                    return self.refuse(format!(
                        "device code cannot call a user's `{method}` through `flatten`; write `fold`"
                    ));
                }
                let folding = Folding { shortcut: None, ..folding };
                self.when(state.field(2).expr(), |frame| frame.fold(&current, folding))?;
                return self.fold_through(FoldStep::Through, state, folding);
            }
            Enumerate if end == End::Back => {
                let (count, len) = (state.field(1), self.remaining(&inner)?);
                self.set(&count, add(count.expr(), len));
                return self.fold_through(FoldStep::CountDown, state, folding);
            }
            _ => return self.fold_through(FoldStep::Through, state, folding),
        }
        self.fold(&inner, folding)
    }

    /// Folds the iterator beneath, with a closure that does the adaptor's work.
    fn fold_through(
        &mut self,
        step: FoldStep,
        state: &TypedPlace,
        folding: Folding<'_>,
    ) -> Flow<()> {
        let captures = vec![self.borrow(state, true), self.borrow(folding.function, true)];
        let function = self.adapt(Adaptor::Step(step), captures)?;
        let function = &self.temporary(function);
        self.fold(&state.field(0), Folding { function, ..folding })
    }

    /// Calls a closure that stands for one of `core`'s.
    pub fn call_step(
        &mut self,
        step: FoldStep,
        closure: &TypedPlace,
        arguments: Vec<Value>,
    ) -> Flow<Value> {
        let Ok([so_far, item]) = <[Value; 2]>::try_from(arguments) else {
            return self.internal("the closure of a `fold` takes two arguments");
        };
        match step {
            FoldStep::Count => Ok(Value::count(add(so_far.expr, index(1)))),
            FoldStep::Last => Ok(self.some(item)),
            FoldStep::Each => self.call_value(&closure.field(0), vec![item]),
            FoldStep::Sum | FoldStep::Product => {
                let (Some(so_far), Some(item)) = (self.as_scalar(&so_far), self.as_scalar(&item))
                else {
                    return self.internal("numbers were expected");
                };
                let op = if step == FoldStep::Sum { BinaryOp::Add } else { BinaryOp::Mul };
                Ok(self.arithmetic_checked_if(self.checks_overflow, op, so_far, item))
            }
            FoldStep::Through | FoldStep::CountDown => {
                let (so_far, item) = (self.temporary(so_far), self.settle(item));
                let (state, function) = (self.follow(closure.field(0).read()), &closure.field(1));
                let folding =
                    Folding { end: End::Front, so_far: &so_far, function, shortcut: None };
                self.scope(|frame, none| frame.pass_through(step, &state, item, folding, none))?;
                Ok(so_far.read())
            }
        }
    }

    fn pass_through(
        &mut self,
        step: FoldStep,
        state: &TypedPlace,
        item: Value,
        folding: Folding<'_>,
        none: Label,
    ) -> Flow<()> {
        let item = match adaptor_of(&state.ty) {
            Some(Adaptor::Flatten | Adaptor::FlattenArrays) => {
                let items = self.iterator_over(item)?;
                let items = self.temporary(items);
                return self.fold(&items, folding);
            }
            Some(_) if step == FoldStep::CountDown => {
                let count = state.field(1);
                self.set(&count, subtract(count.expr(), index(1)));
                self.tuple(vec![count.read(), item])
            }
            Some(adaptor) => self.transform(adaptor, state, item, none)?,
            None => return self.internal("an adaptor was expected"),
        };
        let item = self.settle_item(item)?;
        self.feed(folding, item)
    }
}

/// Whether its `fold`, or its `rfold`, calls that of the iterator beneath.
fn passes_on_fold(adaptor: Adaptor, end: End) -> bool {
    use Adaptor::*;
    match adaptor {
        Map | Inspect | Filter | FilterMap | Enumerate | Copied | Cloned | Rev | Chain | Fuse => {
            true
        }
        Skip | SkipWhile | Peekable | Flatten | FlattenArrays => end == End::Front,
        Take => end == End::Back,
        _ => false,
    }
}

/// The same for `count` and `last`.
fn passes_on(adaptor: Adaptor, method: &str) -> bool {
    use Adaptor::*;
    matches!(adaptor, Copied | Skip | Chain | Fuse | Peekable | Flatten | FlattenArrays)
        || (adaptor == Enumerate && method == "count")
}
