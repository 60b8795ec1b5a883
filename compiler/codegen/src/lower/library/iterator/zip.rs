//! `zip`, which takes no more items than it needs where it can rely on the lengths of both sides.

use super::properties::{
    adaptor_of, has_elements, has_indices, has_trusted_length, involves, is_counted, is_indexed,
    sources,
};
use super::shared::Request;
use super::size::saturating_sub;
use super::{End, is_positive};
use crate::ir::{Expr, Label};
use crate::lower::Flow;
use crate::lower::frame::Frame;
use crate::lower::types::{Kind, Ty};
use crate::lower::value::{TypedPlace, Value, add, equal, index, lesser, subtract};
use isokern_core::__private::{Adaptor, RangeKind, Way};

impl Frame<'_> {
    pub(super) fn advance_zip(
        &mut self,
        state: &TypedPlace,
        end: End,
        way: Way,
        done: Label,
    ) -> Flow<Value> {
        let sides = [state.field(0), state.field(1)];
        let mut inner_way = Way::Next;
        if way == Way::Indexed {
            inner_way = way;
            if end == End::Back {
                let len = self.remaining(state)?;
                self.truncate(state, len)?;
            }
        } else if end == End::Back {
            if is_indexed(&state.ty) && !self.is_inert(&state.ty) {
                self.leave_if_empty(state, done)?;
                inner_way = Way::Indexed;
            }
            self.even_out(&sides)?;
        } else if self.shows_last_attempt(&sides) {
            if is_indexed(&state.ty) || (way == Way::Fold && self.folds_by_index(&state.ty)?) {
                self.leave_if_empty(state, done)?;
                inner_way = Way::Indexed;
            } else if way == Way::Fold && has_trusted_length(&state.ty) {
                self.leave_if_empty(state, done)?;
            }
        }

        let [first, second] = &sides;
        if end == End::Back && inner_way == Way::Next && !self.is_inert(&state.ty) {
            return self.both_from_back(first, second, done);
        }
        let first = self.advance(first, end, inner_way, done)?;
        let second = self.advance(second, end, inner_way, done)?;
        Ok(self.tuple(vec![first, second]))
    }

    /// Whether a program can tell if the sides are asked for an item once one has none.
    fn shows_last_attempt(&self, [first, second]: &[TypedPlace; 2]) -> bool {
        use Adaptor::{FlattenArrays, Skip, Zip};
        !self.is_inert(&first.ty)
            || (!self.is_inert(&second.ty) && involves(&second.ty, &[Skip, Zip, FlattenArrays]))
    }

    fn folds_by_index(&self, zip: &Ty) -> Flow<bool> {
        // With trusted lengths, the items are taken alike whether the values are `Copy` or not.
        if has_trusted_length(zip) || !has_indices(zip) {
            return Ok(false);
        }
        if has_only_copies(zip) {
            return Ok(true);
        }
        self.refuse(
            "device code cannot tell how often this `zip` calls its closures, since that depends \
             on whether an array's elements are `Copy`; write `iter()` for `into_iter()`",
        )
    }

    fn leave_if_empty(&mut self, state: &TypedPlace, done: Label) -> Flow<()> {
        self.confirm_shortcuts()?;
        let size = self.size(state)?;
        self.leave_unless(is_positive(size.most), done)
    }

    /// Takes items from the back of the longer side, until it is as short as the other.
    fn even_out(&mut self, sides: &[TypedPlace; 2]) -> Flow<()> {
        let lengths = [self.remaining(&sides[0])?, self.remaining(&sides[1])?];
        let common = self.settle_count(lesser(lengths[0].clone(), lengths[1].clone()));
        for (side, len) in sides.iter().zip(lengths) {
            let surplus = subtract(len, common.clone());
            if self.is_inert(&side.ty) {
                self.pass_over(side, End::Back, surplus)?;
                continue;
            }
            self.count_up(surplus, |frame, _| {
                frame.scope(|frame, none| frame.advance(side, End::Back, Way::Next, none).map(drop))
            })?;
        }
        Ok(())
    }

    /// Asks both sides, even if the first has no item.
    fn both_from_back(
        &mut self,
        first: &TypedPlace,
        second: &TypedPlace,
        done: Label,
    ) -> Flow<Value> {
        let mut options = Vec::new();
        for side in [first, second] {
            let option =
                self.as_option(|frame, none| frame.advance(side, End::Back, Way::Next, none))?;
            options.push(self.temporary(option));
        }
        let agree = equal(options[0].tag(), options[1].tag());
        self.check(agree, "an iterator has more or fewer items than its `len`");
        let items = options.iter().map(|option| self.unwrap_or_leave(option.read(), done));
        let items = items.collect::<Flow<_>>()?;
        Ok(self.tuple(items))
    }

    /// Leaves an indexed iterator `len` items, without making the others.
    pub(super) fn truncate(&mut self, state: &TypedPlace, len: Expr) -> Flow<()> {
        let len = self.settle_count(len);
        if self.call_shared(Request::Truncate, state, len.clone())?.is_none() {
            self.truncate_here(state, len)?;
        }
        Ok(())
    }

    pub(super) fn truncate_here(&mut self, state: &TypedPlace, len: Expr) -> Flow<()> {
        match adaptor_of(&state.ty) {
            None => {
                let surplus = saturating_sub(self.remaining(state)?, len);
                self.shorten(RangeKind::HalfOpen, state, surplus, End::Back)
            }
            Some(adaptor) if is_counted(adaptor) => self.truncate(&state.field(1), len),
            Some(Adaptor::Skip) => self.truncate(&state.field(0), add(len, state.field(1).expr())),
            Some(_) => (0..sources(&state.ty).len())
                .try_for_each(|side| self.truncate(&state.field(side), len.clone())),
        }
    }

    /// Fetched by index, `skip` makes the items that it leaves out just before its first own.
    pub(super) fn fetch_from_skip(
        &mut self,
        state: &TypedPlace,
        end: End,
        done: Label,
    ) -> Flow<Value> {
        let (inner, count) = (state.field(0), state.field(1));
        let is_first = match end {
            End::Front => Expr::TRUE,
            End::Back => equal(self.remaining(state)?, index(1)),
        };
        self.when(is_first, |frame| {
            if frame.is_inert(&inner.ty) {
                frame.pass_over(&inner, End::Front, count.expr())?;
            } else {
                frame.count_up(count.expr(), |frame, _| {
                    frame.advance(&inner, End::Front, Way::Indexed, done).map(drop)
                })?;
            }
            frame.set(&count, index(0));
            Ok(())
        })?;
        self.advance(&inner, end, Way::Indexed, done)
    }
}

/// Whether every array whose values it takes is known to be `Copy`.
fn has_only_copies(iterator: &Ty) -> bool {
    if adaptor_of(iterator) == Some(Adaptor::Values) {
        return has_elements(iterator, is_copy);
    }
    sources(iterator).iter().all(has_only_copies)
}

fn is_copy(ty: &Ty) -> bool {
    match ty {
        Ty::Primitive(_) | Ty::Reference { mutable: false, .. } => true,
        Ty::Array(element, _) => is_copy(element),
        Ty::Data(data) => match data.kind {
            Kind::User(_) => data.derives(|it| it.copy),
            Kind::Range(_) => false,
            _ => data.fields.iter().all(is_copy),
        },
        _ => false,
    }
}
