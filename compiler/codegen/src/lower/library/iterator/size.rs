//! Counts the items that an iterator has left: `size_hint` and `len`.

use super::properties::{has_trusted_length, is_sealed, is_single};
use super::shared::Request;
use super::{Form, is_positive, is_some};
use crate::ir::{BinaryOp, Expr, Scalar};
use crate::lower::Flow;
use crate::lower::frame::Frame;
use crate::lower::types::Ty;
use crate::lower::value::{
    TypedPlace, Value, add, at_most, both, either, equal, index, lesser, subtract,
};
use isokern_core::__private::Adaptor;

/// A `size_hint`.
#[derive(Clone)]
pub struct Size {
    pub least: Expr,
    /// `usize::MAX` unless it is bounded.
    pub most: Expr,
    pub is_bounded: Expr,
}

impl Size {
    pub fn exactly(count: Expr) -> Self {
        Self { least: count.clone(), most: count, is_bounded: Expr::TRUE }
    }

    pub fn at_least(least: Expr) -> Self {
        Self { least, most: index(u64::MAX), is_bounded: Expr::FALSE }
    }

    fn new(least: Expr, most: Expr, is_bounded: Expr) -> Self {
        Self { least, most: select(&is_bounded, most, index(u64::MAX)), is_bounded }
    }

    fn map(self, change: impl Fn(Expr) -> Expr) -> Self {
        Self::new(change(self.least), change(self.most), self.is_bounded)
    }

    fn plus(self, other: Self) -> Self {
        let fits = at_most(other.most.clone(), subtract(index(u64::MAX), self.most.clone()));
        let is_bounded = both(both(self.is_bounded, other.is_bounded), fits);
        Self::new(saturating_add(self.least, other.least), add(self.most, other.most), is_bounded)
    }

    fn or(self, condition: &Expr, instead: Self) -> Self {
        Self {
            least: select(condition, instead.least, self.least),
            most: select(condition, instead.most, self.most),
            is_bounded: select(condition, instead.is_bounded, self.is_bounded),
        }
    }

    fn is_empty(&self) -> Expr {
        both(equal(self.least.clone(), index(0)), equal(self.most.clone(), index(0)))
    }
}

impl Frame<'_> {
    /// `ExactSizeIterator::len`, settled.
    pub(in crate::lower::library) fn remaining(&mut self, state: &TypedPlace) -> Flow<Expr> {
        use Adaptor::*;
        match self.form(&state.ty)? {
            Form::Lent => return self.remaining(&self.follow(state.read())),
            Form::Adaptor(Map | Inspect | Rev | Enumerate | Copied | Cloned) => {
                return self.remaining(&state.field(0));
            }
            Form::Adaptor(Fuse) => {
                let inner = |frame: &mut Self| frame.remaining(&state.field(0)).map(Value::count);
                let ended = state.field(1).expr();
                return Ok(self.choose(ended, |_| Ok(Value::count(index(0))), inner)?.expr);
            }
            Form::User => {
                let reference = self.borrow(state, false);
                if let Some(len) = self.call_override("len", &[reference])? {
                    return Ok(self.settle(len).expr);
                }
                if !self.overrides("has_exact_size", &state.ty.reference(false))? {
                    return self.unmarked("ExactSizeIterator", &state.ty);
                }
            }
            Form::Adaptor(_) | Form::Range(_) => {}
        }
        let Size { least, most, is_bounded } = self.size(state)?;
        if !is_sealed(&state.ty) {
            let is_exact = both(is_bounded, equal(least.clone(), most));
            self.check(is_exact, "`len` needs a `size_hint` whose bounds are equal");
        }
        Ok(least)
    }

    pub(in crate::lower::library) fn size_hint(&mut self, state: &TypedPlace) -> Flow<Value> {
        let size = self.size(state)?;
        Ok(self.hint_of(size))
    }

    pub(super) fn hint_of(&mut self, size: Size) -> Value {
        let Value { ty, expr } = self.some(Value::count(size.most));
        let expr = select(&size.is_bounded, expr, self.zero(&ty).expr);
        self.tuple(vec![Value::count(size.least), Value { ty, expr }])
    }

    /// Whether `Iterator::eq` gives up on these two without taking an item.
    pub(in crate::lower::library) fn lengths_differ(
        &mut self,
        a: &TypedPlace,
        b: &TypedPlace,
    ) -> Flow<Expr> {
        let is_hidden = self.is_inert(&a.ty) && self.is_inert(&b.ty);
        if is_hidden || !has_trusted_length(&a.ty) || !has_trusted_length(&b.ty) {
            return Ok(Expr::FALSE);
        }
        self.confirm_shortcuts()?;
        let (a, b) = (self.size(a)?, self.size(b)?);
        Ok(both(equal(a.is_bounded, b.is_bounded), equal(a.most, b.most)).inverted())
    }

    /// It is settled.
    pub(super) fn size(&mut self, state: &TypedPlace) -> Flow<Size> {
        let size = match self.form(&state.ty)? {
            Form::Lent => return self.size(&self.follow(state.read())),
            Form::Range(kind) => self.size_of_range(kind, state)?,
            Form::Adaptor(adaptor) => match self.call_shared(Request::Size, state, index(0))? {
                Some(hint) => self.size_from(hint),
                None => self.size_of_adaptor(adaptor, state)?,
            },
            Form::User => {
                let reference = self.borrow(state, false);
                match self.call_override("size_hint", &[reference])? {
                    Some(hint) => self.size_from(hint),
                    None if self.overrides("next", &state.ty.reference(true))? => {
                        Size::at_least(index(0))
                    }
                    None if state.ty == Ty::Unknown => return self.unreachable(),
                    None => return self.unmarked("Iterator", &state.ty),
                }
            }
        };
        Ok(self.settle_size(size))
    }

    fn settle_size(&mut self, size: Size) -> Size {
        let is_exact = size.least == size.most;
        let least = self.settle_count(size.least);
        let most = if is_exact { least.clone() } else { self.settle_count(size.most) };
        Size { least, most, is_bounded: self.settle(Value::truth(size.is_bounded)).expr }
    }

    fn size_from(&mut self, hint: Value) -> Size {
        let hint = self.temporary(hint);
        let most = hint.field(1);
        Size::new(hint.field(0).expr(), most.field(0).expr(), is_some(&most))
    }

    /// The size of an iterator that is looked at only if `condition` holds, and else zero.
    fn size_if(&mut self, condition: Expr, state: &TypedPlace) -> Flow<Size> {
        let hint = self.choose(
            condition,
            |frame| frame.size_hint(state),
            |frame| Ok(frame.hint_of(Size::exactly(index(0)))),
        )?;
        let size = self.size_from(hint);
        Ok(self.settle_size(size))
    }

    pub(super) fn size_of_adaptor(&mut self, adaptor: Adaptor, state: &TypedPlace) -> Flow<Size> {
        use Adaptor::*;
        let (inner, field) = (state.field(0), |i: usize| state.field(i).expr());
        let none = || Size::exactly(index(0));
        Ok(match adaptor {
            Elements | Values | Chunks | ChunksExact | Windows => self.size(&state.field(1))?,
            Rev | Enumerate | Map | Inspect | Copied | Cloned => self.size(&inner)?,
            Filter | FilterMap | SkipWhile | MapWhile | Scan => {
                Size { least: index(0), ..self.size(&inner)? }
            }
            TakeWhile => Size { least: index(0), ..self.size_if(field(2).inverted(), &inner)? },
            Fuse => self.size_if(field(1).inverted(), &inner)?,
            Zip => {
                let (a, b) = (self.size(&inner)?, self.size(&state.field(1))?);
                let is_bounded = if a.is_bounded == Expr::TRUE {
                    a.is_bounded
                } else {
                    either(a.is_bounded, b.is_bounded)
                };
                Size { least: lesser(a.least, b.least), most: lesser(a.most, b.most), is_bounded }
            }
            Take => {
                let Size { least, most, .. } = self.size(&inner)?;
                Size::new(lesser(least, field(1)), lesser(most, field(1)), Expr::TRUE)
            }
            Skip => self.size(&inner)?.map(|count| saturating_sub(count, field(1))),
            StepBy => self.size(&inner)?.map(|count| {
                let steps = |count| Expr::binary(BinaryOp::Divide, count, add(field(1), index(1)));
                let with_first = add(steps(subtract(count.clone(), index(1))), index(1));
                Expr::select(both(field(2), is_positive(count.clone())), with_first, steps(count))
            }),
            Chain => {
                let first = self.size_if(field(2).inverted(), &inner)?;
                first.plus(self.size_if(field(3).inverted(), &state.field(1))?)
            }
            Cycle => {
                let round = self.size(&state.field(1))?;
                let least =
                    Expr::select(is_positive(round.least.clone()), index(u64::MAX), index(0));
                Size::at_least(least).or(&round.is_empty(), none())
            }
            Peekable => {
                let held = both(field(2), is_some(&state.field(1)));
                let rest = self.size_if(either(held.clone(), field(2).inverted()), &inner)?;
                rest.plus(Size::exactly(count_of(held)))
            }
            Flatten | FlattenArrays => self.size_of_flatten(adaptor, state)?,
            Once => Size::exactly(count_of(is_some(&inner))),
            Successors => none().or(&is_some(&inner), Size::at_least(index(1))),
            Repeat => Size::at_least(index(u64::MAX)),
            FromFn | FlatMap | Step(_) => Size::at_least(index(0)),
        })
    }

    fn size_of_flatten(&mut self, adaptor: Adaptor, state: &TypedPlace) -> Flow<Size> {
        let current = state.field(1);
        let begun = self.size_if(state.field(2).expr(), &current)?;
        let outer = self.size(&state.field(0))?;
        if adaptor == Adaptor::FlattenArrays {
            let Ty::Array(_, len) = *current.field(0).ty.peeled() else {
                return self.internal("an array was expected");
            };
            if len == 0 {
                return Ok(Size::exactly(index(0)));
            }
            let is_bounded =
                both(outer.is_bounded, at_most(outer.most.clone(), index(u64::MAX / len)));
            let [least, most] =
                [outer.least, outer.most].map(|count| saturating_mul(count, index(len)));
            let rest = self.settle_size(Size::new(least, most, is_bounded));
            Ok(rest.plus(begun))
        } else if is_single(&current.ty) {
            Ok(Size { least: index(0), ..outer })
        } else {
            Ok(Size::at_least(begun.least.clone()).or(&outer.is_empty(), begun))
        }
    }
}

/// Leaves out the choice where it is known.
fn select(condition: &Expr, then: Expr, otherwise: Expr) -> Expr {
    match condition {
        Expr::Literal(_, 1) => then,
        Expr::Literal(..) => otherwise,
        _ => Expr::select(condition.clone(), then, otherwise),
    }
}

fn count_of(truth: Expr) -> Expr {
    Expr::Cast(Scalar::U64, Box::new(truth))
}

pub fn saturating_sub(left: Expr, right: Expr) -> Expr {
    subtract(left.clone(), lesser(left, right))
}

pub fn saturating_add(left: Expr, right: Expr) -> Expr {
    add(left.clone(), lesser(right, subtract(index(u64::MAX), left)))
}

pub fn saturating_mul(left: Expr, right: Expr) -> Expr {
    let high = Expr::binary(BinaryOp::MultiplyHigh, left.clone(), right.clone());
    Expr::select(is_positive(high), index(u64::MAX), Expr::binary(BinaryOp::Multiply, left, right))
}
