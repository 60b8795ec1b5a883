//! `core`'s iterators, each as a struct of its state.
//!
//! A program can see more of an adaptor than its items: how often a closure runs, what is left of
//! an iterator that was lent, and which of a user's overrides is called. So each operation here
//! asks of the iterator beneath what `core`'s asks of it. The CPU cannot run other adaptors than
//! `core`'s, since signatures may name their types; `confirm` checks that those behave as assumed.
//!
//! An operation that gives an item jumps to `done` if there is none, so a `for` needs no `Option`.

mod confirm;
mod construct;
mod fold;
mod next;
mod nth;
mod properties;
mod range;
mod shared;
mod size;
mod zip;

pub use construct::state_names;
pub use shared::SharedCode;

use crate::ir::{Expr, Label, Scalar, Statement};
use crate::lower::frame::{Frame, reached};
use crate::lower::types::{Kind, Ty};
use crate::lower::value::{TypedPlace, Value, equal, index, less};
use crate::lower::{Flow, Stop};
use isokern_core::__private::{Adaptor, RangeKind};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum End {
    Front,
    Back,
}

impl End {
    fn opposite(self) -> Self {
        self.pick(Self::Back, Self::Front)
    }

    fn pick<T>(self, front: T, back: T) -> T {
        if self == Self::Front { front } else { back }
    }
}

/// Whose `impl Iterator` a type has.
#[derive(Clone, Copy)]
enum Form {
    Adaptor(Adaptor),
    Range(RangeKind),
    /// That of `&mut I`.
    Lent,
    User,
}

impl Frame<'_> {
    fn form(&mut self, ty: &Ty) -> Flow<Form> {
        Ok(match (ty, range_kind(ty)) {
            (Ty::Iterator(adaptor, _), _) => Form::Adaptor(*adaptor),
            (_, Some(kind)) => Form::Range(kind),
            (Ty::Reference { mutable, .. }, _)
                if !ty.peeled().is_user()
                    || (*mutable && !self.overrides("next", &ty.reference(true))?) =>
            {
                Form::Lent
            }
            _ => Form::User,
        })
    }

    /// Calls a method that takes `&mut self`, if the user's `impl` has it.
    fn own_method(
        &mut self,
        method: &str,
        iterator: &TypedPlace,
        argument: Option<Value>,
    ) -> Flow<Option<Value>> {
        let arguments: Vec<_> = [self.borrow(iterator, true)].into_iter().chain(argument).collect();
        self.call_override(method, &arguments)
    }

    /// The item that `take` gives, as an `Option`.
    pub(super) fn as_option(
        &mut self,
        take: impl FnOnce(&mut Self, Label) -> Flow<Value>,
    ) -> Flow<Value> {
        let start = self.body.len();
        let mut result = None;
        self.scope(|frame, done| {
            let item = take(frame, done)?;
            let some = frame.some(item);
            result = Some(frame.temporary(some));
            Ok(())
        })?;
        let Some(result) = result else { return Ok(self.zero(&Ty::Unknown.option())) };
        let none = self.zero(&result.ty);
        self.body.insert(start, Statement::Assign(result.at.clone(), none.expr));
        Ok(result.read())
    }

    fn unwrap_or_leave(&mut self, option: Value, otherwise: Label) -> Flow<Value> {
        let option = self.temporary(option);
        self.leave_unless(is_some(&option), otherwise)?;
        Ok(option.field(0).read())
    }

    /// The item that `first` gives, or else that of `second`.
    fn or_else(
        &mut self,
        first: impl FnOnce(&mut Self, Label) -> Flow<Value>,
        second: impl FnOnce(&mut Self) -> Flow<Value>,
    ) -> Flow<Value> {
        let mut item: Option<TypedPlace> = None;
        let mut keep = |frame: &mut Self, value: Value| {
            let place = item.get_or_insert_with(|| frame.local(None, &value.ty));
            frame.store(place, value)
        };
        let taken = self.scope(|frame, found| {
            frame.scope(|frame, none| {
                let value = first(frame, none)?;
                keep(frame, value)?;
                frame.leave(found)
            })?;
            let value = second(frame)?;
            keep(frame, value)
        });
        reached(taken)?.and(item).map(|item| item.read()).ok_or(Stop::Diverged)
    }

    /// `if condition { then } else { otherwise }`
    fn choose(
        &mut self,
        condition: Expr,
        then: impl FnOnce(&mut Self) -> Flow<Value>,
        otherwise: impl FnOnce(&mut Self) -> Flow<Value>,
    ) -> Flow<Value> {
        self.or_else(
            |frame, not| frame.leave_unless(condition, not).and_then(|()| then(frame)),
            otherwise,
        )
    }

    /// Fixes an item, so that taking another does not change it.
    fn settle_item(&mut self, item: Value) -> Flow<Value> {
        if *item.ty.peeled() == Ty::Unknown { self.unreachable() } else { Ok(self.settle(item)) }
    }

    fn settle_count(&mut self, count: Expr) -> Expr {
        self.settle(Value::count(count)).expr
    }

    fn forwards_only<T>(&self, adaptor: Adaptor) -> Flow<T> {
        let name =
            if adaptor == Adaptor::Peekable { "`peekable`" } else { "`flatten` and `flat_map`" };
        self.refuse(format!(
            "device code runs {name} only forwards; put `rev` earlier in the chain"
        ))
    }
}

fn range_kind(ty: &Ty) -> Option<RangeKind> {
    if let Kind::Range(kind) = ty.as_data()?.kind { Some(kind) } else { None }
}

fn is_some(option: &TypedPlace) -> Expr {
    equal(option.tag(), Expr::Literal(Scalar::U8, 1))
}

fn is_positive(count: Expr) -> Expr {
    less(index(0), count)
}
