use crate::span::Span;
use crate::{DeviceType, gpu_hd};

/// Memory that a phase can share out, one disjoint part to each step.
///
/// A slice, an array or a [`Column`](crate::Column) gives `&mut` to each element, and [`Chunks`]
/// gives slices. A tuple of up to four gives a part of each; their lengths must agree.
///
/// # Safety
/// Only isokern implements this trait.
#[gpu_hd]
pub unsafe trait Parts: Sized {
    /// What one step gets.
    type Part;

    #[doc(hidden)]
    type Whole: Copy + Sync;

    /// What the steps share, and how many there are.
    #[doc(hidden)]
    #[track_caller]
    fn split(self) -> (Self::Whole, usize);

    /// # Safety
    /// `index` is below the count that `split` gave with `whole`, and is taken once.
    #[doc(hidden)]
    unsafe fn part(whole: Self::Whole, index: usize) -> Self::Part;
}

macro_rules! elements {
    ([$($generics:tt)*] $Sequence:ty) => {
        // SAFETY: elements are disjoint.
        #[gpu_hd]
        unsafe impl<'a, T: Send + Sync, $($generics)*> Parts for &'a mut $Sequence {
            type Part = &'a mut T;
            type Whole = Span<T>;

            fn split(self) -> (Span<T>, usize) {
                let span = Span::of(self);
                (span, span.len())
            }

            unsafe fn part(span: Span<T>, index: usize) -> &'a mut T {
                // SAFETY: the index is below the count of parts, and is taken once.
                unsafe { span.element_mut(index) }
            }
        }
    };
}

elements!([][T]);
elements!([const N: usize] [T; N]);

/// A slice that a phase shares out `size` elements at a time. The last step may get fewer.
#[derive(DeviceType)]
pub struct Chunks<'a, T> {
    elements: &'a mut [T],
    size: usize,
}

#[gpu_hd]
impl<'a, T> Chunks<'a, T> {
    /// Fails the launch if `size` is 0.
    #[track_caller]
    pub fn new(elements: &'a mut [T], size: usize) -> Self {
        assert!(size != 0, "chunk size must be non-zero");
        Self { elements, size }
    }
}

// SAFETY: chunks are disjoint.
#[gpu_hd]
unsafe impl<'a, T: Send + Sync> Parts for Chunks<'a, T> {
    type Part = &'a mut [T];
    type Whole = (Span<T>, usize);

    fn split(self) -> (Self::Whole, usize) {
        let span = Span::of(self.elements);
        ((span, self.size), span.len().div_ceil(self.size))
    }

    unsafe fn part((span, size): Self::Whole, index: usize) -> &'a mut [T] {
        // SAFETY: the index is below the count of parts, and is taken once; the chunk is cut short
        // at the end of the span.
        unsafe { span.part_mut(index * size, size.min(span.len() - index * size)) }
    }
}

macro_rules! tuple {
    ($($P:ident $split:ident $i:tt),*) => {
        // SAFETY: it is as sound as its fields, which all have the count that it gives.
        #[gpu_hd]
        unsafe impl<A: Parts, $($P: Parts),*> Parts for (A, $($P),*) {
            type Part = (A::Part, $($P::Part),*);
            type Whole = (A::Whole, $($P::Whole),*);

            #[track_caller]
            fn split(self) -> (Self::Whole, usize) {
                let (first, count) = A::split(self.0);
                $(let $split = $P::split(self.$i);)*
                assert!($($split.1 == count)&&*, "the outputs of a phase differ in length");
                ((first, $($split.0),*), count)
            }

            unsafe fn part(whole: Self::Whole, index: usize) -> Self::Part {
                // SAFETY: the index is below the count of parts, and is taken once.
                unsafe { (A::part(whole.0, index), $($P::part(whole.$i, index)),*) }
            }
        }
    };
}

tuple!(B second 1);
tuple!(B second 1, C third 2);
tuple!(B second 1, C third 2, D fourth 3);
