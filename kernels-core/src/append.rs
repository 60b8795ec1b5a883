use crate::argument::{Binder, Mismatch};
use crate::span::Span;
use crate::unordered::Unordered;
use crate::{Argument, DeviceType, Plain, Scatter, ViewMut, gpu_hd};
use core::marker::PhantomData;

/// A list to which every item or block may add any number of values. They end up in the order of the
/// items, and for each in that of its pushes. The host gets one from `algorithms::append`.
///
/// The steps of a phase have no order, so they cannot push.
#[derive(Clone, Copy, DeviceType)]
pub struct Append<'a, T> {
    pushes: Unordered<'a, u64>,
    /// These two are in the order of arrival, which for each unit is that of its pushes.
    units: Scatter<'a, u32>,
    values: Scatter<'a, T>,
    unit: usize,
    not_sync: PhantomData<*const ()>,
}

/// What a launch takes for an [`Append`].
pub struct AppendHost<'a, T> {
    pushes: ViewMut<'a, u64>,
    units: ViewMut<'a, u32>,
    values: ViewMut<'a, T>,
}

impl<'a, T> AppendHost<'a, T> {
    /// # Safety
    /// `pushes` is one zero. Whoever reads the others keeps their order from safe code.
    #[doc(hidden)]
    pub unsafe fn new(
        pushes: ViewMut<'a, u64>,
        units: ViewMut<'a, u32>,
        values: ViewMut<'a, T>,
    ) -> Self {
        Self { pushes, units, values }
    }

    /// The same list, for one launch, after which this one can be used again. The values of an item
    /// then follow those that the item of the same index pushed before.
    pub fn reborrow(&mut self) -> AppendHost<'_, T> {
        let Self { pushes, units, values } = self;
        AppendHost { pushes: pushes.reborrow(), units: units.reborrow(), values: values.reborrow() }
    }
}

#[gpu_hd]
impl<T: Plain> Append<'_, T> {
    /// Adds a value. If the list is full, `append` fails once it knows how many there were.
    #[track_caller]
    pub fn push(self, value: T) {
        assert!(self.unit <= u32::MAX as usize, "only the first 2^32 items of a launch can push");
        let place = self.pushes.0.fetch_add(0, 1) as usize;
        if place < self.values.len() {
            // SAFETY: the count gives each push a place of its own.
            unsafe {
                self.units.write(place, self.unit as u32);
                self.values.write(place, value);
            }
        }
    }
}

// SAFETY: it is as sound as `Scatter`.
#[gpu_hd]
unsafe impl<'a, T: Plain> Argument<'a> for Append<'a, T> {
    type Host = AppendHost<'a, T>;
    type Bound = (Span<u64>, Span<u32>, Span<T>);

    #[host_only]
    fn bind(host: Self::Host, binder: &mut dyn Binder) -> Result<Self::Bound, Mismatch> {
        let AppendHost { pushes, units, values } = host;
        Ok((
            binder.span_mut(pushes)?,
            binder.span_unordered(units)?,
            binder.span_unordered(values)?,
        ))
    }

    unsafe fn part(bound: &Self::Bound, unit: usize) -> Self {
        // SAFETY: the index is below the launch's count, and is taken once.
        unsafe {
            Self {
                pushes: Unordered::part(&bound.0, unit),
                units: Scatter::part(&bound.1, unit),
                values: Scatter::part(&bound.2, unit),
                unit,
                not_sync: PhantomData,
            }
        }
    }
}
