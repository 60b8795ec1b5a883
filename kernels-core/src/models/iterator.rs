//! The code generator builds adaptors; what consumes an iterator is a loop here.

use super::number::Total;
use core::cmp::Ordering;
use core::iter::{
    Chain, Cloned, Copied, Enumerate, Filter, FilterMap, Map, Product, Rev, Skip, StepBy, Sum,
    Take, TakeWhile, Zip,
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

    fn by_ref(&mut self) -> &mut Self {
        self
    }

    fn for_each<F: FnMut(Self::Item)>(self, mut f: F) {
        for item in self {
            f(item);
        }
    }

    fn fold<B, F: FnMut(B, Self::Item) -> B>(self, mut folded: B, mut f: F) -> B {
        for item in self {
            folded = f(folded, item);
        }
        folded
    }

    fn reduce<F: FnMut(Self::Item, Self::Item) -> Self::Item>(
        mut self,
        f: F,
    ) -> Option<Self::Item> {
        let first = self.next()?;
        Some(self.fold(first, f))
    }

    fn sum<S: Sum<Self::Item> + Total<Self::Item>>(self) -> S {
        let mut sum = S::EMPTY_SUM;
        for item in self {
            sum = sum + item;
        }
        sum
    }

    fn product<P: Product<Self::Item> + Total<Self::Item>>(self) -> P {
        let mut product = P::EMPTY_PRODUCT;
        for item in self {
            product = product * item;
        }
        product
    }

    fn count(self) -> usize {
        self.fold(0usize, |count, _| count + 1)
    }

    fn last(self) -> Option<Self::Item> {
        self.fold(None, |_, item| Some(item))
    }

    fn nth(&mut self, n: usize) -> Option<Self::Item> {
        for _ in 0..n {
            self.next()?;
        }
        self.next()
    }

    fn find_map<B, F: FnMut(Self::Item) -> Option<B>>(&mut self, mut f: F) -> Option<B> {
        for item in self {
            if let Some(found) = f(item) {
                return Some(found);
            }
        }
        None
    }

    fn find<P: FnMut(&Self::Item) -> bool>(&mut self, mut predicate: P) -> Option<Self::Item> {
        for item in self {
            if predicate(&item) {
                return Some(item);
            }
        }
        None
    }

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

    fn rposition<P: FnMut(Self::Item) -> bool>(&mut self, mut predicate: P) -> Option<usize>
    where
        Self: ExactSizeIterator + DoubleEndedIterator,
    {
        while let Some(item) = self.next_back() {
            if predicate(item) {
                return Some(self.len());
            }
        }
        None
    }

    fn any<F: FnMut(Self::Item) -> bool>(&mut self, mut f: F) -> bool {
        for item in self {
            if f(item) {
                return true;
            }
        }
        false
    }

    fn all<F: FnMut(Self::Item) -> bool>(&mut self, mut f: F) -> bool {
        !self.any(|item| !f(item))
    }

    fn eq<I: IntoIterator>(mut self, other: I) -> bool
    where
        Self::Item: PartialEq<I::Item>,
    {
        let mut other = other.into_iter();
        self.all(|item| other.next().is_some_and(|partner| item == partner))
            && other.next().is_none()
    }

    fn min_by<F>(self, mut compare: F) -> Option<Self::Item>
    where
        F: FnMut(&Self::Item, &Self::Item) -> Ordering,
    {
        self.reduce(|least, item| if compare(&least, &item).is_gt() { item } else { least })
    }

    fn max_by<F>(self, mut compare: F) -> Option<Self::Item>
    where
        F: FnMut(&Self::Item, &Self::Item) -> Ordering,
    {
        self.reduce(|most, item| if compare(&most, &item).is_gt() { most } else { item })
    }

    fn min(self) -> Option<Self::Item>
    where
        Self::Item: Ord,
    {
        self.reduce(|least, item| if item < least { item } else { least })
    }

    fn max(self) -> Option<Self::Item>
    where
        Self::Item: Ord,
    {
        self.reduce(|most, item| if item < most { most } else { item })
    }

    fn min_by_key<B: Ord, F: FnMut(&Self::Item) -> B>(self, mut f: F) -> Option<Self::Item> {
        let keyed = self.map(|item| (f(&item), item));
        Some(keyed.reduce(|least, pair| if pair.0 < least.0 { pair } else { least })?.1)
    }

    fn max_by_key<B: Ord, F: FnMut(&Self::Item) -> B>(self, mut f: F) -> Option<Self::Item> {
        let keyed = self.map(|item| (f(&item), item));
        Some(keyed.reduce(|most, pair| if pair.0 < most.0 { most } else { pair })?.1)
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

    fn nth_back(&mut self, n: usize) -> Option<Self::Item> {
        self.rev().nth(n)
    }

    fn rfold<B, F: FnMut(B, Self::Item) -> B>(self, init: B, f: F) -> B {
        self.rev().fold(init, f)
    }

    fn rfind<P: FnMut(&Self::Item) -> bool>(&mut self, predicate: P) -> Option<Self::Item> {
        self.rev().find(predicate)
    }
}

#[model]
pub trait ExactSizeIteratorModel: ExactSizeIterator {
    #[builtin(Remaining)]
    fn len(&self) -> usize {}
}

impl<I: Iterator> IteratorModel for I {}
impl<I: IntoIterator> IntoIteratorModel for I {}
impl<I: DoubleEndedIterator> DoubleEndedIteratorModel for I {}
impl<I: ExactSizeIterator> ExactSizeIteratorModel for I {}
