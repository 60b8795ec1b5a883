//! One value for a whole structure.

use crate::argument::{Binder, Mismatch};
use crate::span::Span;
use crate::{Argument, DeviceType, Plain, View, gpu_hd};

/// One value in a buffer, which every item or block reads. A launch passes a view of one element
/// for it.
#[derive(Clone, Copy, DeviceType)]
pub struct Scalar<'a, T>(pub &'a T);

#[gpu_hd]
impl<T: Plain> Scalar<'_, T> {
    /// A copy of the value. The field reaches into a large one without copying it.
    pub fn get(self) -> T {
        *self.0
    }
}

// SAFETY: nothing writes to a `View`, and `bind` checks its length.
#[gpu_hd]
unsafe impl<'a, T: Plain> Argument<'a> for Scalar<'a, T> {
    type Host = View<'a, T>;
    type Bound = Span<T>;

    #[host_only]
    fn bind(view: View<'a, T>, binder: &mut dyn Binder) -> Result<Span<T>, Mismatch> {
        let span = binder.span(view)?;
        binder.require(span, 1)
    }

    unsafe fn part(span: &Span<T>, _: usize) -> Self {
        // SAFETY: there is one element.
        Scalar(unsafe { span.element(0) })
    }
}
