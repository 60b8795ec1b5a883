//! The sorts and searches of slices, which the CPU takes from `exact` too.

use super::device::Device;
use crate::exact::order;
use core::cmp::Ordering;
use isokern_macros::model;

#[model(of = [T])]
pub trait SortModel<T> {
    fn sort(&mut self)
    where
        T: Ord,
    {
        order::sort(self);
    }

    fn sort_by<F: FnMut(&T, &T) -> Ordering>(&mut self, compare: F) {
        order::sort_by(self, compare);
    }

    fn sort_by_key<K: Ord, F: FnMut(&T) -> K>(&mut self, key: F) {
        order::sort_by_key(self, key);
    }

    fn sort_unstable(&mut self)
    where
        T: Ord,
    {
        order::sort(self);
    }

    fn sort_unstable_by<F: FnMut(&T, &T) -> Ordering>(&mut self, compare: F) {
        order::sort_by(self, compare);
    }

    fn sort_unstable_by_key<K: Ord, F: FnMut(&T) -> K>(&mut self, key: F) {
        order::sort_by_key(self, key);
    }

    fn is_sorted(&self) -> bool
    where
        T: PartialOrd,
    {
        order::is_sorted(self)
    }

    fn is_sorted_by<F: FnMut(&T, &T) -> bool>(&self, mut compare: F) -> bool {
        (1..self.len()).all(|i| compare(Device::element(self, i - 1), Device::element(self, i)))
    }

    fn binary_search(&self, wanted: &T) -> Result<usize, usize>
    where
        T: Ord,
    {
        order::binary_search(self, wanted)
    }

    fn binary_search_by<'a, F: FnMut(&'a T) -> Ordering>(
        &'a self,
        compare: F,
    ) -> Result<usize, usize>
    where
        T: 'a,
    {
        order::binary_search_by(self, compare)
    }

    fn binary_search_by_key<'a, K: Ord, F: FnMut(&'a T) -> K>(
        &'a self,
        wanted: &K,
        key: F,
    ) -> Result<usize, usize>
    where
        T: 'a,
    {
        order::binary_search_by_key(self, wanted, key)
    }

    fn partition_point<P: FnMut(&T) -> bool>(&self, holds: P) -> usize {
        order::partition_point(self, holds)
    }
}

impl<T> SortModel<T> for [T] {}
