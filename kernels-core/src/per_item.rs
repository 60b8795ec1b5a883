use crate::span::Span;
use crate::{Block, DeviceType, Parts, gpu_d};

/// One value for each step, which lasts from phase to phase. A GPU keeps it in registers.
///
/// There are at most `N` values. A phase gets `&mut T` from `&mut PerItem`, and step `i` always
/// gets value `i`. No other step, and no code between phases, can reach it.
///
/// ```
/// use isokern_core::{PerItem, prelude::*};
///
/// #[kernel]
/// fn reverse(block: Block, values: &mut [u32; 100]) {
///     let mut held = PerItem::<u32, 100>::new(block, 100, 0);
///     block.for_each_mut(&mut held, |i, value| *value = values[99 - i]);
///     block.for_each_mut((values, &mut held), |_, (out, value)| *out = *value);
/// }
/// ```
#[derive(DeviceType)]
#[repr(C)]
pub struct PerItem<T, const N: usize> {
    /// It comes first, so that LLVM can tell that no store to a slot changes it.
    len: usize,
    slots: Slots<T, N>,
}

/// On a device, each thread has only the slots of its own steps.
#[doc(hidden)]
#[derive(DeviceType)]
#[repr(align(64))]
pub struct Slots<T, const N: usize> {
    one_for_each_step: [T; N],
}

#[gpu_d]
impl<T: DeviceType + Copy + Send + Sync, const N: usize> PerItem<T, N> {
    /// `len` copies of `value`. Fails the launch if `len` exceeds `N`.
    #[track_caller]
    pub fn new(block: Block, len: usize, value: T) -> Self {
        assert!(len <= N, "the length of a `PerItem` exceeds its capacity: {} > {}", { len }, N);
        let mut items = Self { len, slots: Self::unfilled(value) };
        block.for_each_mut(&mut items, |_, slot| *slot = value);
        items
    }

    /// The number of values.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no values.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[builtin(Zeroed)]
    fn unfilled(filler: T) -> Slots<T, N> {
        Slots { one_for_each_step: [filler; N] }
    }

    /// # Safety
    /// `index` is that of the current step, which is below `N`, and the slots are lent to the phase.
    #[builtin(OwnSlot)]
    unsafe fn slot<'a>(slots: Span<Slots<T, N>>, index: usize) -> &'a mut T {
        // SAFETY: the index is the current step's, which takes it once.
        unsafe { &mut *(&raw mut (*slots.start()).one_for_each_step).cast::<T>().add(index) }
    }
}

// SAFETY: each step has its own slot.
#[gpu_d]
unsafe impl<'a, T: DeviceType + Copy + Send + Sync, const N: usize> Parts
    for &'a mut PerItem<T, N>
{
    type Part = &'a mut T;
    type Whole = Span<Slots<T, N>>;

    fn split(self) -> (Self::Whole, usize) {
        (Span::of_one(&mut self.slots), self.len)
    }

    unsafe fn part(slots: Self::Whole, index: usize) -> &'a mut T {
        // SAFETY: the index is the current step's, which takes it once, and the count is at most
        // `N`.
        unsafe { PerItem::slot(slots, index) }
    }
}
