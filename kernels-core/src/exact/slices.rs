//! What a marked function calls natively in place of a slice's sorts and searches.

#![allow(non_snake_case, reason = "that is how `#[gpu_hd]` renames a call")]

use super::opaque::{Comparison, is_integer};
use super::order;
use core::cmp::Ordering;
use core::hint::black_box;

macro_rules! methods {
    ($(fn $name:ident[$($generics:tt)*]($($parameters:tt)*) $(-> $Result:ty)? $(where T: $Bound:tt)? $body:block)*) => {
        pub trait ExactSlice<T> {
            $(fn $name<$($generics)*>($($parameters)*) $(-> $Result)? $(where T: $Bound)?;)*
        }

        impl<T> ExactSlice<T> for [T] {$(
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn $name<$($generics)*>($($parameters)*) $(-> $Result)? $(where T: $Bound)? $body
        )*}
    };
}

methods! {
    fn sort__exact[](&mut self) where T: Ord {
        // Nothing can tell how integers were sorted, so they may take `core`'s quicker way.
        if is_integer::<T>() {
            return self.sort_unstable();
        }
        hide_elements(self);
        order::sort(self);
    }

    fn sort_by__exact[F: FnMut(&T, &T) -> Ordering](&mut self, compare: F) {
        order::sort_by(self, compare);
    }

    fn sort_by_key__exact[K: Ord, F: FnMut(&T) -> K](&mut self, key: F) {
        hide_elements(self);
        order::sort_by_key(self, key);
    }

    fn sort_unstable__exact[](&mut self) where T: Ord {
        self.sort__exact();
    }

    fn sort_unstable_by__exact[F: FnMut(&T, &T) -> Ordering](&mut self, compare: F) {
        order::sort_by(self, compare);
    }

    fn sort_unstable_by_key__exact[K: Ord, F: FnMut(&T) -> K](&mut self, key: F) {
        self.sort_by_key__exact(key);
    }

    fn is_sorted__exact[](&self) -> bool where T: PartialOrd {
        if is_integer::<T>() { self.is_sorted() } else { Comparison::new().result(order::is_sorted(self)) }
    }

    fn binary_search__exact[](&self, wanted: &T) -> Result<usize, usize> where T: Ord {
        order::binary_search(self, wanted)
    }

    fn binary_search_by__exact['a, F: FnMut(&'a T) -> Ordering](&'a self, compare: F)
        -> Result<usize, usize> where T: 'a
    {
        order::binary_search_by(self, compare)
    }

    fn binary_search_by_key__exact['a, K: Ord, F: FnMut(&'a T) -> K](&'a self, wanted: &K, key: F)
        -> Result<usize, usize> where T: 'a
    {
        order::binary_search_by_key(self, wanted, key)
    }

    fn partition_point__exact[P: FnMut(&T) -> bool](&self, holds: P) -> usize {
        order::partition_point(self, holds)
    }
}

/// A short sort that is unrolled is a row of choices; see [`super::opaque`].
#[cfg_attr(not(debug_assertions), inline(always))]
fn hide_elements<T>(values: &mut [T]) {
    black_box(values.as_mut_ptr());
}
