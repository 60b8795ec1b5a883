// The start of every batch: the types and generic functions that random programs use.

extern crate isokern_fuzz as isokern;

use core::ops::{Add, Index, IndexMut, Mul};
use isokern::harness::{Outputs, State};
use isokern::prelude::*;

#[derive(Clone, Copy, PartialEq, PartialOrd, DeviceType)]
struct Pair<T> {
    left: T,
    right: T,
}

#[derive(Clone, Copy, PartialEq, PartialOrd, DeviceType)]
enum Shape<T> {
    Empty,
    Dot(T),
    Span { from: T, open: bool, to: T },
}

#[gpu_hd]
trait Ends<T: PartialOrd>: Sized {
    fn into_ends(self) -> (T, T);

    fn larger(self) -> T {
        let (left, right) = self.into_ends();
        if left > right { left } else { right }
    }
}

#[gpu_hd]
impl<T: PartialOrd> Ends<T> for Pair<T> {
    fn into_ends(self) -> (T, T) {
        (self.left, self.right)
    }
}

#[gpu_hd]
impl<T> Pair<T> {
    fn new(left: T, right: T) -> Self {
        Self { left, right }
    }

    fn map<U>(self, mut f: impl FnMut(T) -> U) -> Pair<U> {
        Pair::new(f(self.left), f(self.right))
    }

    fn flip(&mut self) {
        core::mem::swap(&mut self.left, &mut self.right);
    }
}

#[gpu_hd]
impl<T: Add<Output = T>> Add for Pair<T> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.left + other.right, self.right + other.left)
    }
}

#[gpu_hd]
impl<T: Copy + Mul<Output = T>> Mul<T> for Pair<T> {
    type Output = Self;

    fn mul(self, factor: T) -> Self {
        self.map(|x| x * factor)
    }
}

#[gpu_hd]
impl<T> Index<bool> for Pair<T> {
    type Output = T;

    fn index(&self, right: bool) -> &T {
        if right { &self.right } else { &self.left }
    }
}

#[gpu_hd]
impl<T> IndexMut<bool> for Pair<T> {
    fn index_mut(&mut self, right: bool) -> &mut T {
        either(right, &mut self.right, &mut self.left)
    }
}

#[gpu_hd]
impl<T: Copy> Shape<T> {
    fn dot(at: T) -> Self {
        Self::Dot(at)
    }

    fn ends(self, fallback: T) -> Pair<T> {
        match self {
            Self::Dot(at) => Pair::new(at, at),
            Self::Span { from, to, open: false } => Pair::new(from, to),
            _ => Pair::new(fallback, fallback),
        }
    }
}

#[gpu_hd]
fn pick<T>(first: bool, a: T, b: T) -> T {
    if first { a } else { b }
}

/// True about half of the time, and sooner or later from any start.
#[gpu_hd]
fn toss(coin: &mut u32) -> bool {
    *coin = coin.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
    *coin >> 31 == 0
}

#[gpu_hd]
fn either<'a, T>(first: bool, a: &'a mut T, b: &'a mut T) -> &'a mut T {
    if first {
        return a;
    }
    b
}

#[gpu_hd]
#[inline(never)]
fn exchange<T: Copy>(place: &mut T, value: T) -> T {
    let old = *place;
    *place = value;
    old
}

#[gpu_hd]
fn twice<T>(start: T, mut step: impl FnMut(T) -> T) -> T {
    let once = step(start);
    step(once)
}

/// Not `Copy`, so that a closure which spends it must own it.
#[derive(DeviceType)]
struct Token<T>(T);

#[gpu_hd]
impl<T> Token<T> {
    fn spend(self) -> T {
        self.0
    }
}

/// References and a value side by side, for closures that capture one of them.
#[derive(Clone, Copy, DeviceType)]
struct Window<'a, T> {
    values: &'a [T],
    at: &'a T,
    own: T,
}

#[gpu_hd]
impl<'a, T: Copy> Window<'a, T> {
    fn new(values: &'a [T]) -> Self {
        Self { values, at: &values[1], own: values[0] }
    }

    // These closures outlive `self`, since they capture only what its fields point to.
    fn reader(self) -> impl Fn(usize) -> T + 'a {
        |i| self.values[i]
    }

    fn peeker(self) -> impl Fn(usize) -> T + 'a {
        |_| *self.at
    }
}

#[gpu_hd]
fn delay<T: Copy>(mut last: T) -> impl FnMut(T) -> T {
    move |next| core::mem::replace(&mut last, next)
}

#[gpu_hd]
fn setter<T>(place: &mut T) -> impl FnMut(T) {
    |value| *place = value
}
