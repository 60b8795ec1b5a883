//! Cuts one run of bytes into typed members, in the same way for the host's memory and a device's.

use core::slice;

use super::{Association, Entries, Member, Strided};
use crate::{Plain, View, ViewMut};

/// Borrowed bytes.
pub trait Bytes: Sized {
    /// The same kind of borrow, of other elements.
    type Of<T: Plain>;

    fn count(&self) -> usize;

    /// The address on the host; the offset in its buffer on a device.
    fn start(&self) -> usize;

    /// Gives the first `count` bytes, and keeps the rest.
    fn take_front(&mut self, count: usize) -> Self;

    /// The first `len` elements.
    ///
    /// # Safety
    /// `T` is verbatim, the bytes are enough, and they are aligned unless `len` is 0.
    unsafe fn cast<T: Plain>(self, len: usize) -> Self::Of<T>;
}

/// Hands out the members of a layout, which must be asked for in order.
#[doc(hidden)]
pub struct Carver<B> {
    rest: B,
    members: slice::Iter<'static, Member>,
    rows: usize,
    alignment: usize,
}

impl<B: Bytes> Carver<B> {
    pub(super) fn new(bytes: B, members: &'static [Member], rows: usize, alignment: usize) -> Self {
        Self { rest: bytes, members: members.iter(), rows, alignment }
    }

    pub fn column<T: Plain>(&mut self) -> B::Of<T> {
        typed(self.next(), self.rows)
    }

    pub fn matrix<M: Entries>(&mut self) -> Strided<B::Of<M::Entry>> {
        let bytes = self.next();
        let len = bytes.count() / size_of::<M::Entry>();
        Strided { entries: typed(bytes, len), rows: self.rows, stride: len / M::COUNT }
    }

    pub fn scalar<T: Plain>(&mut self) -> B::Of<T> {
        typed(self.next(), 1)
    }

    pub fn lists<A: Association>(&mut self) -> (B::Of<u32>, B::Of<A::Value>) {
        let mut content = self.next();
        let offsets = content.take_front(A::CONTENT_OFFSET);
        (typed(offsets, A::KEYS + 1), typed(content, A::CAPACITY))
    }

    fn next(&mut self) -> B {
        let placement =
            self.members.next().and_then(|member| member.place(0, self.rows, self.alignment));
        self.rest.take_front(placement.expect("the layout has placed every member").bytes)
    }
}

/// A layout has checked all this already, but `Soa` is a safe trait, so anyone may drive a carver.
fn typed<B: Bytes, T: Plain>(bytes: B, len: usize) -> B::Of<T> {
    let is_aligned = len == 0 || bytes.start().is_multiple_of(align_of::<T>().max(T::LAYOUT.align));
    assert!(
        T::VERBATIM && is_aligned && len <= bytes.count() / size_of::<T>(),
        "a member is not as declared"
    );
    // SAFETY: that has just been checked.
    unsafe { bytes.cast(len) }
}

impl<'a> Bytes for &'a [u8] {
    type Of<T: Plain> = &'a [T];

    fn count(&self) -> usize {
        self.len()
    }

    fn start(&self) -> usize {
        self.as_ptr().addr()
    }

    fn take_front(&mut self, count: usize) -> Self {
        self.split_off(..count).expect("the layout has counted the bytes")
    }

    unsafe fn cast<T: Plain>(self, len: usize) -> &'a [T] {
        // SAFETY: any bytes are a verbatim value; the bytes are aligned and long enough.
        if len == 0 { &[] } else { unsafe { slice::from_raw_parts(self.as_ptr().cast(), len) } }
    }
}

impl<'a> Bytes for &'a mut [u8] {
    type Of<T: Plain> = &'a mut [T];

    fn count(&self) -> usize {
        self.len()
    }

    fn start(&self) -> usize {
        self.as_ptr().addr()
    }

    fn take_front(&mut self, count: usize) -> Self {
        self.split_off_mut(..count).expect("the layout has counted the bytes")
    }

    unsafe fn cast<T: Plain>(self, len: usize) -> &'a mut [T] {
        if len == 0 {
            return &mut [];
        }
        // SAFETY: as for shared bytes, and a verbatim value has no padding to leave uninitialised.
        unsafe { slice::from_raw_parts_mut(self.as_mut_ptr().cast(), len) }
    }
}

impl<'a> Bytes for View<'a, u8> {
    type Of<T: Plain> = View<'a, T>;

    fn count(&self) -> usize {
        self.len()
    }

    fn start(&self) -> usize {
        self.region().first
    }

    fn take_front(&mut self, count: usize) -> Self {
        View::take_front(self, count)
    }

    unsafe fn cast<T: Plain>(self, len: usize) -> View<'a, T> {
        // SAFETY: the elements fit in the view, and any bytes are valid for them.
        unsafe { self.overlay(len) }
    }
}

impl<'a> Bytes for ViewMut<'a, u8> {
    type Of<T: Plain> = ViewMut<'a, T>;

    fn count(&self) -> usize {
        self.len()
    }

    fn start(&self) -> usize {
        self.view().start()
    }

    fn take_front(&mut self, count: usize) -> Self {
        ViewMut::take_front(self, count)
    }

    unsafe fn cast<T: Plain>(self, len: usize) -> ViewMut<'a, T> {
        // SAFETY: the elements fit in the view, and any bytes are valid for them.
        unsafe { self.overlay(len) }
    }
}
