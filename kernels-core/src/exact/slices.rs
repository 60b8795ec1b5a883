//! What a marked function calls natively in place of a slice's sorts and searches.

#![allow(non_snake_case, reason = "that is how `#[gpu_hd]` renames a call")]

use super::order;
use core::cmp::Ordering;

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
        if is_integer::<T>() { self.sort_unstable() } else { order::sort(self) }
    }

    fn sort_by__exact[F: FnMut(&T, &T) -> Ordering](&mut self, compare: F) {
        order::sort_by(self, compare);
    }

    fn sort_by_key__exact[K: Ord, F: FnMut(&T) -> K](&mut self, key: F) {
        order::sort_by_key(self, key);
    }

    fn sort_unstable__exact[](&mut self) where T: Ord {
        self.sort__exact();
    }

    fn sort_unstable_by__exact[F: FnMut(&T, &T) -> Ordering](&mut self, compare: F) {
        order::sort_by(self, compare);
    }

    fn sort_unstable_by_key__exact[K: Ord, F: FnMut(&T) -> K](&mut self, key: F) {
        order::sort_by_key(self, key);
    }

    fn is_sorted__exact[](&self) -> bool where T: PartialOrd {
        if is_integer::<T>() { self.is_sorted() } else { order::is_sorted(self) }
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

/// Nothing can tell how integers were sorted, so they may take `core`'s quicker way.
#[cfg_attr(not(debug_assertions), inline(always))]
fn is_integer<T>() -> bool {
    macro_rules! is_one_of {
        ($($Integer:ty)*) => { $(typeid::of::<T>() == typeid::of::<$Integer>())||* };
    }
    is_one_of!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize)
}
