use crate::argument::{Binder, Mismatch};
use crate::span::Span;
use crate::{Argument, AtomicInteger, DeviceType, Scatter, ViewMut, gpu_hd};

/// Integers whose atomics may return a value in any kernel. The type of isokern's that holds them
/// answers for no result showing their order.
#[derive(Clone, Copy, DeviceType)]
pub struct Unordered<'a, T>(pub(crate) Scatter<'a, T>);

// SAFETY: it is as sound as `Scatter`.
#[gpu_hd]
unsafe impl<'a, T: AtomicInteger> Argument<'a> for Unordered<'a, T> {
    type Host = ViewMut<'a, T>;
    type Bound = Span<T>;

    #[host_only]
    fn bind(view: ViewMut<'a, T>, binder: &mut dyn Binder) -> Result<Span<T>, Mismatch> {
        binder.span_unordered(view)
    }

    unsafe fn part(cells: &Span<T>, index: usize) -> Self {
        // SAFETY: the index is below the launch's count, and is taken once.
        Self(unsafe { Scatter::part(cells, index) })
    }
}
