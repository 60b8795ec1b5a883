use crate::argument::{Binder, Mismatch};
use crate::describe::Atomic;
use crate::index::check_index;
use crate::span::Span;
use crate::{Argument, AtomicInteger, DeviceType, Plain, ViewMut, gpu_hd};
use core::marker::PhantomData;

/// A buffer that every item or block may write anywhere.
///
/// This is the way out of writing by ownership. The kernel's author, not the framework, then
/// answers for there being no race and for a result that does not depend on the schedule. Indices
/// are still checked. Its atomics need `#[kernel(racy_atomics)]`.
#[derive(Clone, Copy, DeviceType)]
pub struct Scatter<'a, T> {
    elements: Span<T>,
    borrow: PhantomData<&'a T>,
}

#[gpu_hd]
impl<'a, T: Plain> Scatter<'a, T> {
    pub(crate) fn new(elements: &'a mut [T]) -> Self {
        Self { elements: Span::of(elements), borrow: PhantomData }
    }

    /// The number of elements.
    pub fn len(self) -> usize {
        self.elements.len()
    }

    /// Whether there are no elements.
    pub fn is_empty(self) -> bool {
        self.elements.len() == 0
    }

    /// Overwrites an element.
    ///
    /// # Safety
    /// No other item or block uses that element in this launch, nor another step in this phase.
    #[track_caller]
    pub unsafe fn write(self, index: usize, value: T) {
        check_index(index, self.len());
        // SAFETY: the index has just been checked, and the caller rules out a race.
        unsafe { *self.elements.element_mut(index) = value };
    }

    /// Reads an element.
    ///
    /// # Safety
    /// No other item or block writes that element in this launch, nor another step in this phase.
    #[track_caller]
    pub unsafe fn read(self, index: usize) -> T {
        check_index(index, self.len());
        // SAFETY: the index has just been checked, and the caller rules out a race.
        unsafe { *self.elements.element(index) }
    }

    /// The `len` elements from `start` on, which one check covers.
    ///
    /// # Safety
    /// Nothing else uses those elements while the slice lives, nor does another item or block in
    /// this launch, nor another step in this phase.
    #[doc(hidden)]
    #[track_caller]
    pub unsafe fn slice(self, start: usize, len: usize) -> &'a mut [T] {
        assert!(
            start <= self.len() && len <= self.len() - start,
            "range out of bounds: {} from {} on, of {}",
            { len },
            { start },
            self.len()
        );
        // SAFETY: the range has just been checked, and the caller rules out any other use.
        unsafe { self.slice_unchecked(start, len) }
    }

    /// # Safety
    /// As for [`slice`](Self::slice), and the elements exist.
    #[doc(hidden)]
    pub unsafe fn slice_unchecked(self, start: usize, len: usize) -> &'a mut [T] {
        // SAFETY: the elements exist, and the caller rules out any other use.
        unsafe { self.elements.part_mut(start, len) }
    }
}

macro_rules! fetch {
    ($doc:literal, $name:ident, $unchecked:ident, $op:ident, $expected:ident, $($operand:ident),+) => {
        #[gpu_hd]
        impl<T: AtomicInteger> Scatter<'_, T> {
            #[doc = $doc]
            /// It is atomic, and returns what the element held, which depends on the schedule.
            #[track_caller]
            pub fn $name(self, index: usize, $($operand: T),+) -> T {
                check_index(index, self.len());
                // SAFETY: the index has just been checked.
                unsafe { Self::$unchecked(self.elements, index, $($operand),+) }
            }

            #[builtin(Atomic(Atomic::$op))]
            unsafe fn $unchecked(elements: Span<T>, index: usize, $($operand: T),+) -> T {
                let [.., value] = [$($operand),+];
                // SAFETY: the index is in range, and callers of `read` and `write` rule out a race.
                unsafe { T::update(elements.start().add(index), Atomic::$op, $expected, value) }
            }
        }
    };
}

fetch!("Adds to an element, wrapping.", fetch_add, add_unchecked, Add, value, value);
fetch!("Lowers an element to `value`.", fetch_min, min_unchecked, Min, value, value);
fetch!("Raises an element to `value`.", fetch_max, max_unchecked, Max, value, value);
fetch!("Clears the bits that `value` lacks.", fetch_and, and_unchecked, And, value, value);
fetch!("Sets the bits of `value`.", fetch_or, or_unchecked, Or, value, value);
fetch!("Flips the bits of `value`.", fetch_xor, xor_unchecked, Xor, value, value);
fetch!("Replaces an element.", swap, swap_unchecked, Swap, value, value);
fetch!(
    "Replaces an element if it equals `expected`.",
    compare_swap,
    compare_swap_unchecked,
    CompareSwap,
    expected,
    expected,
    value
);

#[gpu_hd]
impl<T: AtomicInteger> Scatter<'_, T> {
    /// Reads an element atomically. What it holds depends on the schedule.
    #[track_caller]
    pub fn load(self, index: usize) -> T {
        self.fetch_or(index, T::NO_BITS)
    }
}

// SAFETY: its safe methods are atomic.
#[gpu_hd]
unsafe impl<'a, T: Plain> Argument<'a> for Scatter<'a, T> {
    type Host = ViewMut<'a, T>;
    type Bound = Span<T>;

    const HAS_ATOMICS: bool = true;

    #[host_only]
    fn bind(view: ViewMut<'a, T>, binder: &mut dyn Binder) -> Result<Span<T>, Mismatch> {
        binder.span_mut(view)
    }

    unsafe fn part(elements: &Span<T>, _: usize) -> Self {
        Self { elements: *elements, borrow: PhantomData }
    }
}
