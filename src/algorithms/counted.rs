use super::Launcher;
use crate::prelude::*;
use crate::{Error, View, ViewMut};
use core::ops::Range;

/// The input of an algorithm: a view, and perhaps a count on the device of the elements that are
/// in use. A buffer or a view converts to it, with all its elements.
///
/// The result has the bits that a view of just those elements gives. The others are neither read
/// nor changed.
#[derive(Clone, Copy)]
pub struct Counted<'a, V> {
    view: V,
    count: Option<View<'a, u32>>,
}

impl<'a, V> Counted<'a, V> {
    /// As many of the first elements of `view` as the one element of `count` says. The host never
    /// reads it. A count above the view's length fails the algorithm.
    pub fn new(view: V, count: View<'a, u32>) -> Self {
        Self { view, count: Some(count) }
    }
}

impl<'a, T> From<View<'a, T>> for Counted<'a, View<'a, T>> {
    fn from(view: View<'a, T>) -> Self {
        Self { view, count: None }
    }
}

impl<'a, T> From<ViewMut<'a, T>> for Counted<'a, ViewMut<'a, T>> {
    fn from(view: ViewMut<'a, T>) -> Self {
        Self { view, count: None }
    }
}

impl<'a, T: Plain> From<&'a Buffer<T>> for Counted<'a, View<'a, T>> {
    fn from(buffer: &'a Buffer<T>) -> Self {
        buffer.view().into()
    }
}

impl<'a, T: Plain> From<&'a mut Buffer<T>> for Counted<'a, ViewMut<'a, T>> {
    fn from(buffer: &'a mut Buffer<T>) -> Self {
        buffer.view_mut().into()
    }
}

impl<'a, T> Counted<'a, View<'a, T>> {
    pub(super) fn check(self, on: &mut Launcher<'_>) -> Result<(View<'a, T>, Count), Error> {
        Ok((self.view, Count::checked(on, self.count, self.view.len())?))
    }
}

impl<'a, T> Counted<'a, ViewMut<'a, T>> {
    pub(super) fn check(self, on: &mut Launcher<'_>) -> Result<(ViewMut<'a, T>, Count), Error> {
        let count = Count::checked(on, self.count, self.view.len())?;
        Ok((self.view, count))
    }
}

/// A copy of a count that has passed its check, or nothing if all elements are in use. On a queue,
/// whatever reads the copy fails with the check.
pub(super) struct Count(pub Option<Buffer<u32>>);

impl Count {
    pub fn checked(
        on: &mut Launcher<'_>,
        count: Option<View<'_, u32>>,
        len: usize,
    ) -> Result<Self, Error> {
        let Some(count) = count else { return Ok(Self(None)) };
        if count.len() != 1 {
            return Err(on.refusal(format!("a count is one element, not {}", count.len())));
        }
        let mut checked = on.zeroed(1)?;
        on.check::<check_count>(1, (count, len, checked.view_mut()))?;
        Ok(Self(Some(checked)))
    }

    pub fn view(&self) -> Option<View<'_, u32>> {
        self.0.as_ref().map(Buffer::view)
    }
}

#[kernel]
fn check_count(_: Item, count: &u32, len: usize, checked: &mut u32) {
    assert!(*count as usize <= len, "the count on the device is above the length of its view");
    *checked = *count;
}

/// How many of the `len` elements from `start` on are in use.
#[gpu_hd]
pub(super) fn in_use(count: Option<&[u32]>, start: usize, len: usize) -> usize {
    match count {
        Some([count]) => len.min((*count as usize).saturating_sub(start)),
        _ => len,
    }
}

/// The part of a block that is in use, when `len` elements are shared out `span` at a time.
#[gpu_d]
pub(super) fn span_of(
    block: Block,
    span: usize,
    len: usize,
    count: Option<&[u32]>,
) -> Range<usize> {
    let start = block.index() * span;
    start..start + in_use(count, start, span.min(len - start))
}
