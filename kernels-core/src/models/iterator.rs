//! The code generator builds adaptors; what searches an iterator is a loop here.

use super::device::Device;
use super::number::Total;
use crate::describe::{AnyType, FoldStep, Function, Method, Operator, Sink, Way, op};
use core::cmp::Ordering;
use core::iter::{
    Chain, Cloned, Copied, Cycle, Enumerate, Filter, FilterMap, FlatMap, Flatten, Fuse,
    FusedIterator, Inspect, Map, MapWhile, Peekable, Product, Rev, Scan, Skip, SkipWhile, StepBy,
    Sum, Take, TakeWhile, Zip,
};
use isokern_macros::model;

#[model]
pub trait IteratorModel: Iterator + Sized {
    #[builtin(Next)]
    fn next(&mut self) -> Option<Self::Item> {}

    #[builtin(Adapt(Adaptor::Rev))]
    fn rev(self) -> Rev<Self>
    where
        Self: DoubleEndedIterator,
    {
    }

    #[builtin(Adapt(Adaptor::StepBy))]
    fn step_by(self, step: usize) -> StepBy<Self> {}

    #[builtin(Adapt(Adaptor::Enumerate))]
    fn enumerate(self) -> Enumerate<Self> {}

    #[builtin(Adapt(Adaptor::Zip))]
    fn zip<U: IntoIterator>(self, other: U) -> Zip<Self, U::IntoIter> {}

    #[builtin(Adapt(Adaptor::Chain))]
    fn chain<U: IntoIterator<Item = Self::Item>>(self, other: U) -> Chain<Self, U::IntoIter> {}

    #[builtin(Adapt(Adaptor::Map))]
    fn map<B, F: FnMut(Self::Item) -> B>(self, f: F) -> Map<Self, F> {}

    #[builtin(Adapt(Adaptor::Filter))]
    fn filter<P: FnMut(&Self::Item) -> bool>(self, predicate: P) -> Filter<Self, P> {}

    #[builtin(Adapt(Adaptor::FilterMap))]
    fn filter_map<B, F: FnMut(Self::Item) -> Option<B>>(self, f: F) -> FilterMap<Self, F> {}

    #[builtin(Adapt(Adaptor::TakeWhile))]
    fn take_while<P: FnMut(&Self::Item) -> bool>(self, predicate: P) -> TakeWhile<Self, P> {}

    #[builtin(Adapt(Adaptor::Copied))]
    fn copied<'a, T: Copy + 'a>(self) -> Copied<Self>
    where
        Self: Iterator<Item = &'a T>,
    {
    }

    #[builtin(Adapt(Adaptor::Cloned))]
    fn cloned<'a, T: Clone + 'a>(self) -> Cloned<Self>
    where
        Self: Iterator<Item = &'a T>,
    {
    }

    #[builtin(Adapt(Adaptor::Take))]
    fn take(self, n: usize) -> Take<Self> {}

    #[builtin(Adapt(Adaptor::Skip))]
    fn skip(self, n: usize) -> Skip<Self> {}

    #[builtin(Adapt(Adaptor::SkipWhile))]
    fn skip_while<P: FnMut(&Self::Item) -> bool>(self, predicate: P) -> SkipWhile<Self, P> {}

    #[builtin(Adapt(Adaptor::MapWhile))]
    fn map_while<B, P: FnMut(Self::Item) -> Option<B>>(self, f: P) -> MapWhile<Self, P> {}

    #[builtin(Adapt(Adaptor::Scan))]
    fn scan<S, B, F: FnMut(&mut S, Self::Item) -> Option<B>>(
        self,
        state: S,
        f: F,
    ) -> Scan<Self, S, F> {
    }

    #[builtin(Adapt(Adaptor::Inspect))]
    fn inspect<F: FnMut(&Self::Item)>(self, f: F) -> Inspect<Self, F> {}

    #[builtin(Adapt(Adaptor::Flatten))]
    fn flatten(self) -> Flatten<Self>
    where
        Self::Item: IntoIterator,
    {
    }

    #[builtin(Adapt(Adaptor::FlatMap))]
    fn flat_map<U: IntoIterator, F: FnMut(Self::Item) -> U>(self, f: F) -> FlatMap<Self, U, F> {}

    #[builtin(Adapt(Adaptor::Fuse))]
    fn fuse(self) -> Fuse<Self> {}

    #[builtin(Adapt(Adaptor::Cycle))]
    fn cycle(self) -> Cycle<Self>
    where
        Self: Clone,
    {
    }

    #[builtin(Adapt(Adaptor::Peekable))]
    fn peekable(self) -> Peekable<Self> {}

    #[builtin(SizeHint)]
    fn size_hint(&self) -> (usize, Option<usize>) {}

    #[builtin(Nth)]
    fn nth(&mut self, n: usize) -> Option<Self::Item> {}

    #[builtin(Consume(FoldStep::Each))]
    fn for_each<F: FnMut(Self::Item)>(self, f: F) {}

    #[builtin(Consume(FoldStep::Sum))]
    fn sum<S: Sum<Self::Item> + Total<Self::Item>>(self) -> S {}

    #[builtin(Consume(FoldStep::Product))]
    fn product<P: Product<Self::Item> + Total<Self::Item>>(self) -> P {}

    #[builtin(Consume(FoldStep::Count))]
    fn count(self) -> usize {}

    #[builtin(Consume(FoldStep::Last))]
    fn last(self) -> Option<Self::Item> {}

    #[builtin(Provided(Way::Next))]
    fn by_ref(&mut self) -> &mut Self {
        self
    }

    #[builtin(Provided(Way::Fold))]
    fn fold<B, F: FnMut(B, Self::Item) -> B>(self, mut folded: B, mut f: F) -> B {
        for item in self {
            folded = f(folded, item);
        }
        folded
    }

    #[builtin(Provided(Way::Next))]
    fn reduce<F: FnMut(Self::Item, Self::Item) -> Self::Item>(
        mut self,
        f: F,
    ) -> Option<Self::Item> {
        let first = self.next()?;
        Some(self.fold(first, f))
    }

    #[builtin(Provided(Way::Search))]
    fn find_map<B, F: FnMut(Self::Item) -> Option<B>>(&mut self, mut f: F) -> Option<B> {
        for item in self {
            if let Some(found) = f(item) {
                return Some(found);
            }
        }
        None
    }

    #[builtin(Provided(Way::Search))]
    fn find<P: FnMut(&Self::Item) -> bool>(&mut self, mut predicate: P) -> Option<Self::Item> {
        for item in self {
            if predicate(&item) {
                return Some(item);
            }
        }
        None
    }

    #[builtin(Provided(Way::Search))]
    fn position<P: FnMut(Self::Item) -> bool>(&mut self, mut predicate: P) -> Option<usize> {
        let mut index = 0usize;
        for item in self {
            if predicate(item) {
                return Some(index);
            }
            index += 1;
        }
        None
    }

    #[builtin(Provided(Way::Search))]
    fn rposition<P: FnMut(Self::Item) -> bool>(&mut self, mut predicate: P) -> Option<usize>
    where
        Self: ExactSizeIterator + DoubleEndedIterator,
    {
        let mut index = self.len();
        for item in self.rev() {
            assert!(index > 0 || !Device::checks_overflow(), "attempt to subtract with overflow");
            index -= 1;
            if predicate(item) {
                return Some(index);
            }
        }
        None
    }

    #[builtin(Provided(Way::Search))]
    fn any<F: FnMut(Self::Item) -> bool>(&mut self, mut f: F) -> bool {
        for item in self {
            if f(item) {
                return true;
            }
        }
        false
    }

    #[builtin(Provided(Way::Search))]
    fn all<F: FnMut(Self::Item) -> bool>(&mut self, mut f: F) -> bool {
        for item in self {
            if !f(item) {
                return false;
            }
        }
        true
    }

    #[builtin(Provided(Way::Search))]
    fn eq<I: IntoIterator>(self, other: I) -> bool
    where
        Self::Item: PartialEq<I::Item>,
    {
        let mut other = other.into_iter();
        if Device::lengths_differ(&self, &other) {
            return false;
        }
        for item in self {
            match other.next() {
                Some(partner) if item == partner => {}
                _ => return false,
            }
        }
        other.next().is_none()
    }

    #[builtin(Provided(Way::Next))]
    fn min_by<F>(self, mut compare: F) -> Option<Self::Item>
    where
        F: FnMut(&Self::Item, &Self::Item) -> Ordering,
    {
        self.reduce(|least, item| if compare(&least, &item).is_gt() { item } else { least })
    }

    #[builtin(Provided(Way::Next))]
    fn max_by<F>(self, mut compare: F) -> Option<Self::Item>
    where
        F: FnMut(&Self::Item, &Self::Item) -> Ordering,
    {
        self.reduce(|most, item| if compare(&most, &item).is_gt() { most } else { item })
    }

    #[builtin(Provided(Way::Next))]
    fn min(self) -> Option<Self::Item>
    where
        Self::Item: Ord,
    {
        self.min_by(|a, b| Ord::cmp(a, b))
    }

    #[builtin(Provided(Way::Next))]
    fn max(self) -> Option<Self::Item>
    where
        Self::Item: Ord,
    {
        self.max_by(|a, b| Ord::cmp(a, b))
    }

    #[builtin(Provided(Way::Next))]
    fn min_by_key<B: Ord, F: FnMut(&Self::Item) -> B>(self, mut f: F) -> Option<Self::Item> {
        Some(self.map(|item| (f(&item), item)).min_by(|a, b| Ord::cmp(&a.0, &b.0))?.1)
    }

    #[builtin(Provided(Way::Next))]
    fn max_by_key<B: Ord, F: FnMut(&Self::Item) -> B>(self, mut f: F) -> Option<Self::Item> {
        Some(self.map(|item| (f(&item), item)).max_by(|a, b| Ord::cmp(&a.0, &b.0))?.1)
    }
}

#[model]
pub trait IntoIteratorModel: IntoIterator + Sized {
    #[builtin(IntoIter)]
    fn into_iter(self) -> Self::IntoIter {}
}

#[model]
pub trait DoubleEndedIteratorModel: DoubleEndedIterator + Sized {
    #[builtin(NextBack)]
    fn next_back(&mut self) -> Option<Self::Item> {}

    #[builtin(NthBack)]
    fn nth_back(&mut self, n: usize) -> Option<Self::Item> {}

    #[builtin(Provided(Way::Next))]
    fn rfold<B, F: FnMut(B, Self::Item) -> B>(self, init: B, f: F) -> B {
        self.rev().fold(init, f)
    }

    #[builtin(Provided(Way::Next))]
    fn rfind<P: FnMut(&Self::Item) -> bool>(&mut self, predicate: P) -> Option<Self::Item> {
        self.rev().find(predicate)
    }
}

#[model]
pub trait ExactSizeIteratorModel: ExactSizeIterator {
    #[builtin(Remaining)]
    fn len(&self) -> usize {}
}

#[model(of = Peekable<I>)]
pub trait PeekableModel<I: Iterator> {
    #[builtin(Peek)]
    fn peek(&mut self) -> Option<&I::Item> {}

    fn next_if(&mut self, holds: impl FnOnce(&I::Item) -> bool) -> Option<I::Item> {
        if holds(self.peek()?) { self.next() } else { None }
    }
}

impl<I: Iterator> PeekableModel<I> for Peekable<I> {}
impl<I: Iterator> IteratorModel for I {}
impl<I: IntoIterator> IntoIteratorModel for I {}
impl<I: DoubleEndedIterator> DoubleEndedIteratorModel for I {}
impl<I: ExactSizeIterator> ExactSizeIteratorModel for I {}

/// The trait has no method, so its `impl` need not be marked.
#[diagnostic::do_not_recommend]
impl<I: FusedIterator> Operator<op::FusedIterator, ()> for I {
    fn offer(sink: &mut dyn Sink) {
        let function = Function::probed(Device::witness__marked_gpu_hd::<I>);
        sink.offer(Method { name: "is_fused", operands: 1, is_generic: false, function });
    }
}

// These let an override of `sum` or `product` be described once, for any result.
impl<T> Total<T> for AnyType {}

impl<T> Sum<T> for AnyType {
    fn sum<I>(_: I) -> Self {
        Self
    }
}

impl<T> Product<T> for AnyType {
    fn product<I>(_: I) -> Self {
        Self
    }
}
