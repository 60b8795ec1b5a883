use super::device::Device;
use super::functions::Functions;
use super::range::FirstIndex;
use core::slice::{
    Chunks, ChunksExact, ChunksExactMut, ChunksMut, Iter, IterMut, SliceIndex, Windows,
};
use isokern_macros::model;

#[model(of = [T])]
pub trait SliceModel<T> {
    #[builtin(Len)]
    fn len(&self) -> usize {}

    #[builtin(Get)]
    fn get<I: SliceIndex<[T]>>(&self, index: I) -> Option<&I::Output> {}

    #[builtin(Get)]
    fn get_mut<I: SliceIndex<[T]>>(&mut self, index: I) -> Option<&mut I::Output> {}

    #[builtin(GetUnchecked)]
    fn get_unchecked<I: SliceIndex<[T]>>(&self, index: I) -> &I::Output {}

    #[builtin(GetUnchecked)]
    fn get_unchecked_mut<I: SliceIndex<[T]>>(&mut self, index: I) -> &mut I::Output {}

    #[builtin(Adapt(Adaptor::Elements))]
    fn iter(&self) -> Iter<'_, T> {}

    #[builtin(Adapt(Adaptor::Elements))]
    fn iter_mut(&mut self) -> IterMut<'_, T> {}

    #[builtin(Adapt(Adaptor::Chunks))]
    fn chunks(&self, size: usize) -> Chunks<'_, T> {}

    #[builtin(Adapt(Adaptor::Chunks))]
    fn chunks_mut(&mut self, size: usize) -> ChunksMut<'_, T> {}

    #[builtin(Adapt(Adaptor::ChunksExact))]
    fn chunks_exact(&self, size: usize) -> ChunksExact<'_, T> {}

    #[builtin(Adapt(Adaptor::ChunksExact))]
    fn chunks_exact_mut(&mut self, size: usize) -> ChunksExactMut<'_, T> {}

    #[builtin(Adapt(Adaptor::Windows))]
    fn windows(&self, size: usize) -> Windows<'_, T> {}

    fn is_empty(&self) -> bool {
        self.len() == 0
    }

    fn first(&self) -> Option<&T> {
        self.get(0usize)
    }

    fn first_mut(&mut self) -> Option<&mut T> {
        self.get_mut(0usize)
    }

    fn last(&self) -> Option<&T> {
        self.get(self.len() - 1)
    }

    fn last_mut(&mut self) -> Option<&mut T> {
        self.get_mut(self.len() - 1)
    }

    fn split_first(&self) -> Option<(&T, &[T])> {
        Some((self.first()?, Device::subslice(self, 1, self.len() - 1)))
    }

    fn split_first_mut(&mut self) -> Option<(&mut T, &mut [T])> {
        Some((self.first_mut()?, Device::subslice_mut(self, 1, self.len() - 1)))
    }

    fn split_last(&self) -> Option<(&T, &[T])> {
        Some((self.last()?, Device::subslice(self, 0, self.len() - 1)))
    }

    fn split_last_mut(&mut self) -> Option<(&mut T, &mut [T])> {
        Some((self.last_mut()?, Device::subslice_mut(self, 0, self.len() - 1)))
    }

    fn split_at(&self, mid: usize) -> (&[T], &[T]) {
        assert!(mid <= self.len(), "mid > len");
        (Device::subslice(self, 0, mid), Device::subslice(self, mid, self.len() - mid))
    }

    fn split_at_mut(&mut self, mid: usize) -> (&mut [T], &mut [T]) {
        assert!(mid <= self.len(), "mid > len");
        (Device::subslice_mut(self, 0, mid), Device::subslice_mut(self, mid, self.len() - mid))
    }

    fn split_at_checked(&self, mid: usize) -> Option<(&[T], &[T])> {
        if mid <= self.len() { Some(self.split_at(mid)) } else { None }
    }

    fn contains(&self, x: &T) -> bool
    where
        T: PartialEq,
    {
        self.iter().any(|element| *element == *x)
    }

    fn starts_with(&self, needle: &[T]) -> bool
    where
        T: PartialEq,
    {
        needle.len() <= self.len() && *needle == *Device::subslice(self, 0, needle.len())
    }

    fn ends_with(&self, needle: &[T]) -> bool
    where
        T: PartialEq,
    {
        let len = needle.len();
        len <= self.len() && *needle == *Device::subslice(self, self.len() - len, len)
    }

    fn swap(&mut self, a: usize, b: usize) {
        Functions::swap(&mut self[a], &mut self[b]);
    }

    fn reverse(&mut self) {
        let last = self.len() - 1;
        for index in 0..self.len() >> 1 {
            Functions::swap(
                Device::element_mut(self, index),
                Device::element_mut(self, last - index),
            );
        }
    }

    fn rotate_left(&mut self, mid: usize) {
        assert!(mid <= self.len());
        let (front, back) = self.split_at_mut(mid);
        front.reverse();
        back.reverse();
        self.reverse();
    }

    fn rotate_right(&mut self, k: usize) {
        assert!(k <= self.len());
        self.reverse();
        Device::subslice_mut(self, 0, k).reverse();
        Device::subslice_mut(self, k, self.len() - k).reverse();
    }

    fn fill(&mut self, value: T)
    where
        T: Clone,
    {
        if Device::is_cloned_by_copying(&value) {
            for element in self {
                *element = value;
            }
        } else if let Some((last, others)) = self.split_last_mut() {
            for element in others {
                element.clone_from(&value);
            }
            *last = value;
        }
    }

    fn fill_with<F: FnMut() -> T>(&mut self, mut f: F) {
        for element in self {
            *element = f();
        }
    }

    fn copy_from_slice(&mut self, src: &[T])
    where
        T: Copy,
    {
        Device::copy_slice(self, src);
    }

    fn clone_from_slice(&mut self, src: &[T])
    where
        T: Clone,
    {
        if Device::is_cloned_by_copying(Device::element(src, 0)) {
            return Device::copy_slice(self, src);
        }
        assert!(self.len() == src.len(), "destination and source slices have different lengths");
        for index in 0..src.len() {
            Device::element_mut(self, index).clone_from(Device::element(src, index));
        }
    }

    fn copy_within<R: SliceIndex<[T], Output = [T]> + FirstIndex>(&mut self, src: R, dest: usize)
    where
        T: Copy,
    {
        let backwards = src.first_index() < dest;
        let source = &self[src];
        assert!(dest <= self.len() - source.len(), "dest is out of bounds");
        let target = Device::subslice_mut(self, dest, source.len());
        for step in 0..source.len() {
            let index = if backwards { source.len() - 1 - step } else { step };
            *Device::element_mut(target, index) = *Device::element(source, index);
        }
    }
}

#[model]
pub trait ChunksExactModel<'a, T> {
    #[builtin(Remainder)]
    fn remainder(&self) -> &'a [T] {}
}

impl<T> SliceModel<T> for [T] {}
impl<'a, T> ChunksExactModel<'a, T> for ChunksExact<'a, T> {}
