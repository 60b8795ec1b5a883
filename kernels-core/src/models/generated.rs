//! Iterators that are written in Rust, in place of those of `core`.
//!
//! The code generator takes a type's form from the values that it sees. So a model can return one
//! of these where rustc expects, say, a `SkipWhile`. They run forwards only.

#![allow(dead_code, reason = "only models call the constructors, and they have no native form")]

use super::device::Device;
use crate::{DeviceType, gpu_hd};
use core::iter::{Cycle, FlatMap, Flatten, FromFn, Fuse, Inspect, MapWhile, Once};
use core::iter::{Peekable, Repeat, Scan, SkipWhile, Successors, Zip};
use isokern_macros::model;

#[derive(Clone, DeviceType)]
pub struct Generated<F>(F);

#[gpu_hd]
impl<T, F: FnMut() -> Option<T>> Generated<F> {
    fn new(next: F) -> Self {
        Self(next)
    }
}

#[gpu_hd]
impl<T, F: FnMut() -> Option<T>> Iterator for Generated<F> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        (self.0)()
    }
}

#[derive(Clone, DeviceType)]
pub struct Peeking<I, T> {
    items: I,
    peeked: Option<Option<T>>,
}

#[gpu_hd]
impl<T, I: Iterator<Item = T>> Peeking<I, T> {
    fn new(mut items: I) -> Self {
        Self { peeked: none_like(|| Some(items.next())), items }
    }

    fn peek(&mut self) -> Option<&mut T> {
        self.peeked.get_or_insert_with(|| self.items.next()).as_mut()
    }
}

#[gpu_hd]
impl<T, I: Iterator<Item = T>> Iterator for Peeking<I, T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        self.peeked.take().unwrap_or_else(|| self.items.next())
    }
}

/// `None`, in the form that `example` would give, which a bare `None` does not reveal.
#[gpu_hd]
fn none_like<T>(example: impl FnOnce() -> Option<T>) -> Option<T> {
    // Behind a literal, the call would not be looked at.
    let runs = false;
    if runs { example() } else { None }
}

#[model]
pub trait AdaptorModel: Iterator + Sized {
    fn skip_while<P: FnMut(&Self::Item) -> bool>(mut self, mut skips: P) -> SkipWhile<Self, P> {
        let mut started = false;
        Device::reinterpret(Generated::new(move || {
            self.find(|item| {
                started = started || !skips(item);
                started
            })
        }))
    }

    fn map_while<B, P: FnMut(Self::Item) -> Option<B>>(mut self, mut f: P) -> MapWhile<Self, P> {
        Device::reinterpret(Generated::new(move || f(self.next()?)))
    }

    fn scan<S, B, F>(mut self, mut state: S, mut f: F) -> Scan<Self, S, F>
    where
        F: FnMut(&mut S, Self::Item) -> Option<B>,
    {
        Device::reinterpret(Generated::new(move || f(&mut state, self.next()?)))
    }

    fn inspect<F: FnMut(&Self::Item)>(self, mut f: F) -> Inspect<Self, F> {
        Device::reinterpret(self.map(move |item| {
            f(&item);
            item
        }))
    }

    fn flatten(mut self) -> Flatten<Self>
    where
        Self::Item: IntoIterator,
    {
        let mut current = none_like(|| Some(self.next()?.into_iter()));
        Device::reinterpret(Generated::new(move || {
            loop {
                if let Some(item) = current.as_mut().and_then(|items| items.next()) {
                    return Some(item);
                }
                current = Some(self.next()?.into_iter());
            }
        }))
    }

    fn flat_map<U: IntoIterator, F: FnMut(Self::Item) -> U>(self, f: F) -> FlatMap<Self, U, F> {
        Device::reinterpret(self.map(f).flatten())
    }

    fn fuse(mut self) -> Fuse<Self> {
        let mut ended = false;
        Device::reinterpret(Generated::new(move || {
            let item = if ended { None } else { self.next() };
            ended = item.is_none();
            item
        }))
    }

    fn cycle(self) -> Cycle<Self>
    where
        Self: Clone,
    {
        let mut round = self.clone();
        Device::reinterpret(Generated::new(move || {
            round.next().or_else(|| {
                round = self.clone();
                round.next()
            })
        }))
    }

    fn peekable(self) -> Peekable<Self> {
        Device::reinterpret(Peeking::new(self))
    }
}

#[model(of = Peekable<I>)]
pub trait PeekableModel<I: Iterator> {
    fn peek(&mut self) -> Option<&I::Item> {
        Some(&*Device::reinterpret::<_, &mut Peeking<I, I::Item>>(self).peek()?)
    }

    fn next_if(&mut self, holds: impl FnOnce(&I::Item) -> bool) -> Option<I::Item> {
        if holds(self.peek()?) { self.next() } else { None }
    }
}

/// The free functions of `core::iter`.
pub enum IteratorFunctions {}

#[model]
impl IteratorFunctions {
    pub fn zip<A: IntoIterator, B: IntoIterator>(a: A, b: B) -> Zip<A::IntoIter, B::IntoIter> {
        a.into_iter().zip(b)
    }

    pub fn once<T>(value: T) -> Once<T> {
        Device::reinterpret([value].into_iter())
    }

    pub fn repeat<T: Clone>(value: T) -> Repeat<T> {
        Device::reinterpret(Generated::new(move || Some(value.clone())))
    }

    pub fn from_fn<T, F: FnMut() -> Option<T>>(f: F) -> FromFn<F> {
        Device::reinterpret(Generated::new(f))
    }

    pub fn successors<T, F: FnMut(&T) -> Option<T>>(
        mut next: Option<T>,
        mut f: F,
    ) -> Successors<T, F> {
        Device::reinterpret(Generated::new(move || {
            let item = next.take()?;
            next = f(&item);
            Some(item)
        }))
    }
}

impl<I: Iterator> AdaptorModel for I {}
impl<I: Iterator> PeekableModel<I> for Peekable<I> {}
