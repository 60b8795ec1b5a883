//! Iterators and closures that log their calls, and types whose methods disagree with each other.

use crate::digest::{Digest, mix};
use core::cmp::Ordering;
use isokern::prelude::*;

/// Logs a value, and gives it back.
#[gpu_hd]
pub fn see<T: Digest + Copy>(log: &mut u64, value: T) -> T {
    *log = mix(*log, value.digest()).wrapping_add(1);
    value
}

/// The same items, through a closure that logs them.
#[gpu_hd]
pub fn seen<T: Digest + Copy, I: Iterator<Item = T>>(
    items: I,
    log: &mut u64,
) -> core::iter::Map<I, impl FnMut(T) -> T> {
    items.map(move |item| see(log, item))
}

/// Has only the required methods. It pauses with a `None` at three, and then goes on.
#[derive(DeviceType)]
pub struct Halting<'a>(pub usize, pub &'a mut u64);

#[gpu_hd]
impl Iterator for Halting<'_> {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        self.0 += 1;
        (see(self.1, self.0) % 8 != 3 && self.0 < 14).then_some(self.0)
    }
}

/// Counts through a range. Each override logs its call, and they disagree on the items.
#[derive(DeviceType)]
pub struct Spy<'a>(pub core::ops::Range<usize>, pub &'a mut u64);

#[gpu_hd]
impl Iterator for Spy<'_> {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        see(self.1, 1);
        self.0.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }

    fn nth(&mut self, n: usize) -> Option<usize> {
        Some(self.0.nth(see(self.1, (2, n)).1)? + 10)
    }

    fn fold<B, F: FnMut(B, usize) -> B>(self, mut folded: B, mut f: F) -> B {
        see(self.1, 3);
        for item in self.0 {
            folded = f(folded, item + 20);
        }
        folded
    }

    fn count(self) -> usize {
        self.0.len() + see(self.1, 30)
    }

    fn last(self) -> Option<usize> {
        Some(self.0.last()? + see(self.1, 40))
    }
}

#[gpu_hd]
impl DoubleEndedIterator for Spy<'_> {
    fn next_back(&mut self) -> Option<usize> {
        see(self.1, 4);
        self.0.next_back()
    }

    fn nth_back(&mut self, n: usize) -> Option<usize> {
        Some(self.0.nth_back(see(self.1, (5, n)).1)? + 50)
    }

    fn rfold<B, F: FnMut(B, usize) -> B>(self, init: B, mut f: F) -> B {
        see(self.1, 6);
        self.0.rfold(init, |folded, item| f(folded, item + 60))
    }
}

#[gpu_hd]
impl ExactSizeIterator for Spy<'_> {}

/// Each method answers in a way of its own.
#[derive(Copy, Debug, DeviceType)]
pub struct Odd(pub i32);

#[gpu_hd]
impl Digest for Odd {
    fn digest(self) -> u64 {
        self.0 as u64
    }
}

#[gpu_hd]
impl Clone for Odd {
    fn clone(&self) -> Self {
        Self(self.0 + 100)
    }

    fn clone_from(&mut self, source: &Self) {
        self.0 = self.0 * 7 + source.0;
    }
}

#[gpu_hd]
impl PartialEq for Odd {
    fn eq(&self, other: &Self) -> bool {
        self.0 <= other.0
    }

    fn ne(&self, other: &Self) -> bool {
        (self.0 + other.0) % 2 != 0
    }
}

#[gpu_hd]
impl PartialEq<&Odd> for Odd {
    fn eq(&self, other: &&Odd) -> bool {
        self.0 > other.0
    }
}

impl Eq for Odd {}

#[gpu_hd]
impl PartialOrd for Odd {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        (self.0 != 3).then(|| (self.0 / 2).cmp(&(other.0 / 2)))
    }

    fn lt(&self, other: &Self) -> bool {
        self.0 % 3 < other.0 % 3
    }

    fn ge(&self, other: &Self) -> bool {
        self.0 + other.0 > 2
    }
}

#[gpu_hd]
impl Ord for Odd {
    fn cmp(&self, other: &Self) -> Ordering {
        (other.0 % 4).cmp(&(self.0 % 3))
    }

    fn max(self, other: Self) -> Self {
        Self(self.0 * 10 + other.0)
    }

    fn clamp(self, low: Self, high: Self) -> Self {
        Self(self.0 * 100 + low.0 * 10 + high.0)
    }
}
