use super::{Floats, Partition, Region};
use crate::Plain;
use crate::types::canonicalize_bytes;
use core::any::TypeId;
use core::marker::PhantomData;
use core::ops::Range;

/// Elements of a buffer, lent to a launch for reading.
pub struct View<'a, T> {
    region: Region<'a>,
    /// How many of the buffer's elements make one of these: 1, unless the view lies over bytes.
    scale: usize,
    element: PhantomData<&'a [T]>,
}

/// Elements of a buffer, lent to a launch for writing.
pub struct ViewMut<'a, T> {
    view: View<'a, T>,
    element: PhantomData<&'a mut [T]>,
}

impl<T> Clone for View<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for View<'_, T> {}

impl<'a, T> View<'a, T> {
    /// # Safety
    /// The region holds values of `T`, and nothing writes to them during `'a`.
    #[doc(hidden)]
    pub unsafe fn new(region: Region<'a>) -> Self {
        Self { region, scale: 1, element: PhantomData }
    }

    #[doc(hidden)]
    pub fn region(self) -> Region<'a> {
        self.region
    }

    /// The number of elements.
    pub fn len(self) -> usize {
        self.region.len / self.scale
    }

    /// Whether there are no elements.
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// Some of the elements, or `None` if the range does not lie inside the view.
    pub fn get(self, range: Range<usize>) -> Option<Self> {
        (range.start <= range.end && range.end <= self.len()).then(|| {
            let first = self.region.first + range.start * self.scale;
            Self { region: Region { first, len: range.len() * self.scale, ..self.region }, ..self }
        })
    }
}

impl<'a, T> ViewMut<'a, T> {
    /// # Safety
    /// The region holds values of `T`, and nothing else uses them during `'a`.
    #[doc(hidden)]
    pub unsafe fn new(region: Region<'a>) -> Self {
        Self { view: View { region, scale: 1, element: PhantomData }, element: PhantomData }
    }

    /// The same elements, for reading.
    pub fn view(&self) -> View<'_, T> {
        self.view
    }

    /// The same elements, for one launch, after which this view can be used again.
    pub fn reborrow(&mut self) -> ViewMut<'_, T> {
        ViewMut { view: self.view, element: PhantomData }
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.view.len()
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.view.is_empty()
    }

    /// Some of the elements, or `None` if the range does not lie inside the view.
    pub fn get(self, range: Range<usize>) -> Option<Self> {
        Some(Self { view: self.view.get(range)?, ..self })
    }

    /// Gives each item or block the next `size` elements. The last may get fewer, but not none.
    pub fn chunks(self, size: usize) -> Partition<'a, T> {
        Partition::chunks(self, size)
    }

    /// Gives item or block `i` the elements from `offsets[i]` up to `offsets[i + 1]`. The launch
    /// fails if the offsets fall or pass the end.
    pub fn segments(self, offsets: View<'a, u32>) -> Partition<'a, T> {
        Partition::segments(self, offsets)
    }
}

impl<'a> View<'a, u8> {
    /// Cuts off the first `count` bytes, which must be there.
    pub(crate) fn take_front(&mut self, count: usize) -> Self {
        let front;
        (front, *self) = self.get(0..count).zip(self.get(count..self.len())).expect("enough bytes");
        front
    }

    /// The first `len` values of `T` in these bytes.
    ///
    /// # Safety
    /// `T` is verbatim, the bytes are enough, and their offset in the buffer is aligned for it.
    #[doc(hidden)]
    pub unsafe fn overlay<T: Plain>(self, len: usize) -> View<'a, T> {
        let floats = &const {
            let (id, size) = (TypeId::of::<T>(), size_of::<T>());
            Floats { id, size, canonicalize: canonicalize_bytes::<T> }
        };
        let (scale, floats) = (size_of::<T>(), T::HAS_FLOATS.then_some(floats));
        let region = Region { len: len * scale, floats, ..self.region };
        View { region, scale, element: PhantomData }
    }
}

impl<'a> ViewMut<'a, u8> {
    /// As [`View::take_front`].
    pub(crate) fn take_front(&mut self, count: usize) -> Self {
        Self { view: self.view.take_front(count), element: PhantomData }
    }

    /// # Safety
    /// As for [`View::overlay`].
    #[doc(hidden)]
    pub unsafe fn overlay<T: Plain>(self, len: usize) -> ViewMut<'a, T> {
        // SAFETY: the elements fit in the view, and any bytes are valid for them.
        ViewMut { view: unsafe { self.view.overlay(len) }, element: PhantomData }
    }
}
