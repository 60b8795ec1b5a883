use super::{Argument, Binder, Mismatch, Row, Stager, View, ViewMut};
use crate::span::Span;
use crate::{Plain, gpu_hd};

// SAFETY: nothing writes to a `View`.
#[gpu_hd]
unsafe impl<'a, T: Plain> Argument<'a> for &'a [T] {
    type Host = View<'a, T>;
    type Bound = Span<T>;

    #[host_only]
    fn bind(view: View<'a, T>, binder: &mut dyn Binder) -> Result<Span<T>, Mismatch> {
        binder.span(view)
    }

    unsafe fn part(span: &Span<T>, _: usize) -> Self {
        // SAFETY: the view is lent for `'a`, and only for reading.
        unsafe { span.whole() }
    }
}

// SAFETY: nothing writes to a `View`, and `bind` checks its length.
#[gpu_hd]
unsafe impl<'a, T: Plain> Argument<'a> for &'a T {
    type Host = View<'a, T>;
    type Bound = Span<T>;

    #[host_only]
    fn bind(view: View<'a, T>, binder: &mut dyn Binder) -> Result<Span<T>, Mismatch> {
        let span = binder.span(view)?;
        binder.require(span, binder.units())
    }

    unsafe fn part(span: &Span<T>, index: usize) -> Self {
        // SAFETY: there is an element for each unit.
        unsafe { span.element(index) }
    }

    const STAGED_BYTES: usize = Row::room_for_struct::<T>();

    #[host_only]
    #[inline(always)]
    unsafe fn stage(&mut self, stager: &mut impl Stager) {
        // SAFETY: it is the same value, or a copy that only this argument uses.
        *self =
            unsafe { &*Row::stage_struct(core::ptr::from_ref(*self).cast_mut(), false, stager) };
    }
}

// SAFETY: each unit gets another element, and `bind` checks that there are enough.
#[gpu_hd]
unsafe impl<'a, T: Plain> Argument<'a> for &'a mut T {
    type Host = ViewMut<'a, T>;
    type Bound = Span<T>;

    #[host_only]
    fn bind(view: ViewMut<'a, T>, binder: &mut dyn Binder) -> Result<Span<T>, Mismatch> {
        let span = binder.span_mut(view)?;
        binder.require(span, binder.units())
    }

    unsafe fn part(span: &Span<T>, index: usize) -> Self {
        // SAFETY: there is an element for each unit, and each takes its own once.
        unsafe { span.element_mut(index) }
    }

    const STAGED_BYTES: usize = Row::room_for_struct::<T>();

    #[host_only]
    #[inline(always)]
    unsafe fn stage(&mut self, stager: &mut impl Stager) {
        // SAFETY: it is the same value, or a copy that only this argument uses.
        *self = unsafe { &mut *Row::stage_struct(*self, true, stager) };
    }
}
