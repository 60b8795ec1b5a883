//! Users' overrides of `core`'s provided methods, in generic types and beside other `impl`s.

use crate::digest::sequence;
use crate::spies::Spy;
use core::cmp::Ordering;
use core::iter::{FusedIterator, Sum};
use core::ops::Range;
use isokern::KernelHandle;
use isokern::prelude::*;

/// Its `fold` leaves out an item.
#[derive(DeviceType)]
struct Wrapper<I>(I);

#[gpu_hd]
impl<I: Iterator> Iterator for Wrapper<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        self.0.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }

    fn fold<B, F: FnMut(B, I::Item) -> B>(self, init: B, mut f: F) -> B {
        self.0.skip(1).fold(init, |folded, item| f(folded, item))
    }
}

#[gpu_hd]
impl<I: DoubleEndedIterator> DoubleEndedIterator for Wrapper<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        self.0.next_back()
    }
}

#[gpu_hd]
impl<I: ExactSizeIterator> ExactSizeIterator for Wrapper<I> {}

/// An iterator that is also ordered, and that only claims to be fused.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, DeviceType)]
struct Both(usize);

#[gpu_hd]
impl Iterator for Both {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        self.0 += 1;
        (self.0 % 3 != 0).then_some(self.0)
    }

    fn min(self) -> Option<usize> {
        Some(7)
    }

    fn sum<S: Sum<usize>>(self) -> S {
        (0..self.0).sum()
    }
}

impl FusedIterator for Both {}

#[gpu_hd]
impl IntoIterator for &Both {
    type Item = usize;
    type IntoIter = Range<usize>;

    fn into_iter(self) -> Range<usize> {
        10..10 + self.0
    }
}

#[gpu_hd]
impl Ord for Both {
    fn cmp(&self, other: &Self) -> Ordering {
        other.0.cmp(&self.0)
    }

    fn max(self, _: Self) -> Self {
        Self(9)
    }
}

table! {
    fn overrides(n: usize) for [0, 1, 2, 3, 5];
    cases {
        (Wrapper(0..n).sum::<usize>(), Wrapper(0..n).map(|i| i as f32).fold(1.0, |sum, x| sum + x)),
        Wrapper(0..n).fold(0, |sum, i| sum + Wrapper(0..i).fold((0, true), |pair, j| (pair.0 + j, false)).0),
        (Wrapper(Wrapper(0..n)).count(), Wrapper([1u8, 2].iter()).last(), Wrapper(0..n).max()),
        sequence(Wrapper(0..n).enumerate().rev()), (0..n).flat_map(|i| Wrapper(0..i)).sum::<usize>(),
        (Iterator::min(Both(n)), Iterator::max(Both(n))), (Ord::min(Both(n), Both(2)).0, Ord::max(Both(n), Both(2)).0),
        (Both(n).sum::<usize>(), Both(n).map(|i| i).sum::<usize>()), sequence((0..9).zip(&Both(n))),
        { let mut items = Both(n).fuse(); [items.next(), items.next(), items.next(), items.next()] },
        Iterator::nth(&mut Spy(0..n, &mut 0), 1), [0..n, 1..4].map(Iterator::sum::<usize>),
    }
}

#[test]
fn an_unmarked_impl_is_refused_and_not_replaced_by_a_marked_one() {
    #[derive(DeviceType)]
    struct Zeros;

    #[gpu_hd]
    impl Iterator for Zeros {
        type Item = usize;

        fn next(&mut self) -> Option<usize> {
            Some(0)
        }
    }

    impl Iterator for &Zeros {
        type Item = usize;

        fn next(&mut self) -> Option<usize> {
            Some(1)
        }
    }

    impl ExactSizeIterator for Zeros {
        fn len(&self) -> usize {
            2
        }
    }

    #[kernel]
    fn by_reference(_: Item, n: &mut usize) {
        *n = (&Zeros).take(2).sum();
    }

    #[kernel]
    fn length(_: Item, n: &mut usize) {
        *n = Zeros.len();
    }

    let refusal = |kernel: KernelHandle| kernel.check().unwrap_err().to_string();
    assert!(refusal(KernelHandle::of::<by_reference>()).contains("`Iterator` of `&Zeros`"));
    assert!(refusal(KernelHandle::of::<length>()).contains("`ExactSizeIterator` of `Zeros`"));
}
