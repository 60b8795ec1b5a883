use crate::describe::{Shape, Sink, ThreadOp, Type};
use crate::gpu_hd;
use crate::types::{DeviceType, Layout, Outlined, Transfer, outline};

/// A slice that several items or blocks hold at once, each to reach its own part.
#[doc(hidden)]
pub struct Span<T> {
    start: *mut T,
    len: usize,
}

impl<T> Clone for Span<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Span<T> {}

// SAFETY: only unsafe methods reach the elements, and their callers rule out races.
unsafe impl<T: Send + Sync> Send for Span<T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Send + Sync> Sync for Span<T> {}

impl<T> Span<T> {
    pub(crate) fn from_raw(start: *mut T, len: usize) -> Self {
        Self { start, len }
    }

    #[inline(always)]
    pub(crate) fn start(self) -> *mut T {
        self.start
    }
}

/// # Safety
/// For each unsafe method: the part lies inside the span, the memory outlives `'a`, and nothing
/// else uses the part in a way that the returned reference forbids.
#[gpu_hd]
impl<T> Span<T> {
    #[builtin(Reinterpret)]
    pub(crate) fn of(slice: &mut [T]) -> Self {
        Self { start: slice.as_mut_ptr(), len: slice.len() }
    }

    #[builtin(Lend)]
    pub(crate) fn of_one(value: &mut T) -> Self {
        Self { start: value, len: 1 }
    }

    /// In a step, its thread's copy of the local that the span was made of.
    #[builtin(Thread(ThreadOp::OwnCopy))]
    pub(crate) unsafe fn own_copy<'a>(self) -> &'a mut T {
        // SAFETY: the steps of one thread take turns, and nothing else refers to the local.
        unsafe { &mut *self.start }
    }

    #[builtin(Len)]
    pub(crate) fn len(self) -> usize {
        self.len
    }

    #[builtin(Element)]
    pub(crate) unsafe fn element<'a>(self, index: usize) -> &'a T {
        // SAFETY: the index lies inside the span, and nothing writes there.
        unsafe { &*self.start.add(index) }
    }

    #[builtin(Element)]
    pub(crate) unsafe fn element_mut<'a>(self, index: usize) -> &'a mut T {
        // SAFETY: the index lies inside the span, and nothing else refers to it.
        unsafe { &mut *self.start.add(index) }
    }

    #[builtin(Reinterpret)]
    pub(crate) unsafe fn whole<'a>(self) -> &'a [T] {
        // SAFETY: nothing writes to the span while the slice lives.
        unsafe { core::slice::from_raw_parts(self.start, self.len) }
    }

    pub(crate) unsafe fn skip(self, count: usize) -> Self {
        // SAFETY: the range lies inside the span.
        unsafe { self.part(count, self.len() - count) }
    }

    #[builtin(Subslice)]
    unsafe fn part(self, start: usize, len: usize) -> Self {
        // SAFETY: the range lies inside the span.
        Self { start: unsafe { self.start.add(start) }, len }
    }

    #[builtin(Subslice)]
    pub(crate) unsafe fn part_mut<'a>(self, start: usize, len: usize) -> &'a mut [T] {
        // SAFETY: the range lies inside the span, and nothing else refers to it.
        unsafe { core::slice::from_raw_parts_mut(self.start.add(start), len) }
    }
}

// SAFETY: it passes on no parts, which reads as an empty slice; no constant holds a span.
unsafe impl<T> Outlined for Span<T> {
    fn outline(sink: &mut dyn Sink) {
        outline::<Self>(sink, Shape::Slice { mutable: true }, &[Type::identity::<T>()], |_, _| 0);
    }
}

impl<T: DeviceType> DeviceType for Span<T> {
    fn mention_parts(sink: &mut dyn Sink) {
        sink.mention(Type::full::<T>());
    }
}

// SAFETY: it is not verbatim.
unsafe impl<T: Transfer> Transfer for Span<T> {
    const LAYOUT: Layout = <(usize, usize)>::LAYOUT;
    const VERBATIM: bool = false;
    const HAS_FLOATS: bool = false;
    const STARTS_AS_ZEROS: bool = true;

    fn store(&self, bytes: &mut [u8]) {
        (self.start.addr(), self.len).store(bytes);
    }

    fn load(bytes: &[u8]) -> Self {
        let (address, len) = Transfer::load(bytes);
        Self { start: core::ptr::with_exposed_provenance_mut(address), len }
    }

    fn canonicalize(&mut self) {}
}
