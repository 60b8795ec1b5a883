//! Sorting a slice within one item, and searching a sorted one.

use super::device::Device;
use super::functions::Functions;
use core::cmp::Ordering;
use isokern_macros::model;

/// Up to this length, `core`'s unstable sort is an insertion sort, and so is stable.
const STABLE_UP_TO: usize = 20;

#[model(of = [T])]
pub trait SortModel<T> {
    /// An insertion sort, which needs neither recursion nor memory.
    fn sort_by<F: FnMut(&T, &T) -> Ordering>(&mut self, mut compare: F) {
        for sorted in 1..self.len() {
            for index in (0..sorted).rev() {
                let earlier = Device::element_mut(self, index);
                let later = Device::element_mut(self, index + 1);
                if compare(later, earlier).is_ge() {
                    break;
                }
                Functions::swap(earlier, later);
            }
        }
    }

    fn sort(&mut self)
    where
        T: Ord,
    {
        self.sort_by(|a, b| (*a).cmp(b));
    }

    fn sort_by_key<K: Ord, F: FnMut(&T) -> K>(&mut self, mut f: F) {
        self.sort_by(|a, b| f(a).cmp(&f(b)));
    }

    fn sort_unstable(&mut self)
    where
        T: Ord,
    {
        self.sort();
    }

    fn sort_unstable_by<F: FnMut(&T, &T) -> Ordering>(&mut self, mut compare: F) {
        self.sort_by(|a, b| compare(a, b));
        assert!(
            self.len() <= STABLE_UP_TO || self.is_sorted_by(|a, b| compare(a, b).is_lt()),
            "an unstable sort of more than 20 elements found a tie, whose order would differ from the CPU's"
        );
    }

    fn sort_unstable_by_key<K: Ord, F: FnMut(&T) -> K>(&mut self, mut f: F) {
        self.sort_unstable_by(|a, b| f(a).cmp(&f(b)));
    }

    fn is_sorted(&self) -> bool
    where
        T: PartialOrd,
    {
        self.is_sorted_by(|a, b| *a <= *b)
    }

    fn is_sorted_by<F: FnMut(&T, &T) -> bool>(&self, mut compare: F) -> bool {
        (1..self.len()).all(|i| compare(Device::element(self, i - 1), Device::element(self, i)))
    }

    /// Among equal elements it finds the last, as `core` does.
    fn binary_search_by<'a, F: FnMut(&'a T) -> Ordering>(&'a self, mut f: F) -> Result<usize, usize>
    where
        T: 'a,
    {
        let (mut start, mut len) = (0usize, self.len());
        if len == 0 {
            return Err(0);
        }
        while len > 1 {
            let half = len >> 1;
            if f(Device::element(self, start + half)).is_le() {
                start += half;
            }
            len -= half;
        }
        match f(Device::element(self, start)) {
            Ordering::Less => Err(start + 1),
            Ordering::Equal => Ok(start),
            Ordering::Greater => Err(start),
        }
    }

    fn binary_search(&self, x: &T) -> Result<usize, usize>
    where
        T: Ord,
    {
        self.binary_search_by(|element| (*element).cmp(x))
    }

    fn binary_search_by_key<'a, B: Ord, F: FnMut(&'a T) -> B>(
        &'a self,
        key: &B,
        mut f: F,
    ) -> Result<usize, usize>
    where
        T: 'a,
    {
        self.binary_search_by(|element| f(element).cmp(key))
    }

    fn partition_point<P: FnMut(&T) -> bool>(&self, mut holds: P) -> usize {
        let (Ok(index) | Err(index)) =
            self.binary_search_by(
                |element| if holds(element) { Ordering::Less } else { Ordering::Greater },
            );
        index
    }
}

impl<T> SortModel<T> for [T] {}
