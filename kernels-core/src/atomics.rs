use crate::argument::{Binder, Mismatch};
use crate::describe::Atomic;
use crate::index::check_index;
use crate::span::Span;
use crate::{Argument, DeviceType, Plain, ViewMut, gpu_hd};
use core::marker::PhantomData;
use core::sync::atomic::{AtomicI32, AtomicI64, AtomicU32, AtomicU64, Ordering::Relaxed};

/// An integer that can be updated atomically: `u32`, `i32`, `u64` or `i64`.
pub trait AtomicInteger: Plain + Ord + native::Native {}

pub(crate) mod native {
    use crate::describe::Atomic;

    pub trait Native: Sized {
        const NO_BITS: Self;

        /// Updates a cell and returns what it held. Only `CompareSwap` looks at `expected`.
        ///
        /// # Safety
        /// The cell is live, and anything else that uses it meanwhile does so atomically.
        unsafe fn update(cell: *mut Self, op: Atomic, expected: Self, value: Self) -> Self;

        /// The same, where only one thread uses the cell: much faster, and never undefined.
        ///
        /// # Safety
        /// As for `update`.
        unsafe fn update_alone(cell: *mut Self, op: Atomic, expected: Self, value: Self) -> Self;
    }
}

macro_rules! integers {
    ($($T:ident $Cell:ident),*) => {$(
        impl AtomicInteger for $T {}

        impl native::Native for $T {
            const NO_BITS: $T = 0;

            #[inline(always)]
            unsafe fn update(cell: *mut $T, op: Atomic, expected: $T, value: $T) -> $T {
                // SAFETY: the cell is alive, and only atomics reach it; on a 64-bit host the
                // alignments agree.
                let cell = unsafe { $Cell::from_ptr(cell) };
                match op {
                    Atomic::Add => cell.fetch_add(value, Relaxed),
                    Atomic::Min => cell.fetch_min(value, Relaxed),
                    Atomic::Max => cell.fetch_max(value, Relaxed),
                    Atomic::And => cell.fetch_and(value, Relaxed),
                    Atomic::Or => cell.fetch_or(value, Relaxed),
                    Atomic::Xor => cell.fetch_xor(value, Relaxed),
                    Atomic::Swap => cell.swap(value, Relaxed),
                    Atomic::CompareSwap => cell
                        .compare_exchange(expected, value, Relaxed, Relaxed)
                        .unwrap_or_else(|found| found),
                }
            }

            #[inline(always)]
            unsafe fn update_alone(cell: *mut $T, op: Atomic, expected: $T, value: $T) -> $T {
                // SAFETY: as in `update`.
                let cell = unsafe { $Cell::from_ptr(cell) };
                let old = cell.load(Relaxed);
                let new = match op {
                    Atomic::Add => old.wrapping_add(value),
                    Atomic::Min => old.min(value),
                    Atomic::Max => old.max(value),
                    Atomic::And => old & value,
                    Atomic::Or => old | value,
                    Atomic::Xor => old ^ value,
                    Atomic::Swap => value,
                    Atomic::CompareSwap => if old == expected { value } else { old },
                };
                cell.store(new, Relaxed);
                old
            }
        }
    )*};
}

integers!(u32 AtomicU32, i32 AtomicI32, u64 AtomicU64, i64 AtomicI64);

macro_rules! view {
    ($(#[$doc:meta])* $View:ident, $update:ident) => {
        $(#[$doc])*
        ///
        /// An update returns nothing, and repeating one kind of update gives the same result in
        /// any order. Mixing kinds on one cell, such as `add` and `max`, does not, and so needs
        /// `#[kernel(racy_atomics)]`.
        #[derive(Clone, Copy, DeviceType)]
        pub struct $View<'a, T> {
            cells: Span<T>,
            borrow: PhantomData<&'a T>,
        }

        #[gpu_hd]
        impl<T: AtomicInteger> $View<'_, T> {
            /// The number of cells.
            pub fn len(self) -> usize {
                self.cells.len()
            }

            /// Whether there are no cells.
            pub fn is_empty(self) -> bool {
                self.cells.len() == 0
            }
        }

        view!(@ $View, $update, "Adds `value` to a cell, wrapping.", add, add_unchecked, Add);
        view!(@ $View, $update, "Lowers a cell to `value`, if it is higher.", min, min_unchecked, Min);
        view!(@ $View, $update, "Raises a cell to `value`, if it is lower.", max, max_unchecked, Max);
        view!(@ $View, $update, "Clears the bits of a cell that `value` lacks.", and, and_unchecked, And);
        view!(@ $View, $update, "Sets the bits of `value` in a cell.", or, or_unchecked, Or);
        view!(@ $View, $update, "Flips the bits of `value` in a cell.", xor, xor_unchecked, Xor);
    };
    (@ $View:ident, $update:ident, $doc:literal, $name:ident, $unchecked:ident, $op:ident) => {
        #[gpu_hd]
        impl<T: AtomicInteger> $View<'_, T> {
            #[doc = $doc]
            #[track_caller]
            pub fn $name(self, index: usize, value: T) {
                check_index(index, self.cells.len());
                // SAFETY: the index has just been checked.
                unsafe { Self::$unchecked(self.cells, index, value) }
            }

            #[builtin(Atomic(Atomic::$op))]
            unsafe fn $unchecked(cells: Span<T>, index: usize, value: T) {
                // SAFETY: the index is in range, and while the view lives the cells are reached
                // only through it.
                unsafe { T::$update(cells.start().add(index), Atomic::$op, value, value) };
            }
        }
    };
}

view! {
    /// Integers in a buffer that every item or block of a launch may update.
    Atomics, update
}

view! {
    /// Integers that the steps of a phase may all update. See [`Block::atomics`](crate::Block::atomics).
    BlockAtomics, update_alone
}

#[gpu_hd]
impl<'a, T: AtomicInteger> BlockAtomics<'a, T> {
    pub(crate) fn new(cells: &'a mut [T]) -> Self {
        Self { cells: Span::of(cells), borrow: PhantomData }
    }
}

// SAFETY: the cells are reached only atomically.
#[gpu_hd]
unsafe impl<'a, T: AtomicInteger> Argument<'a> for Atomics<'a, T> {
    type Host = ViewMut<'a, T>;
    type Bound = Span<T>;

    const HAS_ATOMICS: bool = true;

    #[host_only]
    fn bind(view: ViewMut<'a, T>, binder: &mut dyn Binder) -> Result<Span<T>, Mismatch> {
        binder.span_mut(view)
    }

    unsafe fn part(cells: &Span<T>, _: usize) -> Self {
        Self { cells: *cells, borrow: PhantomData }
    }
}
