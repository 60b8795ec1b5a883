//! Shared memory whose length each launch gives.

use crate::argument::{Binder, Mismatch};
use crate::{Argument, Block, DeviceType, Plain, Specialized, Thread, gpu_hd};
use core::marker::PhantomData;

/// What the CPU gives a block, and more than any GPU does.
const MOST_BYTES: usize = 256 << 10;

/// What `#[shared] tile: &mut [T]` stands for among a kernel's arguments. The host passes the length.
/// A kernel can have one.
#[derive(DeviceType)]
pub struct SharedSlice<T> {
    length: SharedLength,
    element: PhantomData<T>,
}

/// The code generator looks for this among the arguments.
#[derive(Clone, Copy, DeviceType)]
pub struct SharedLength {
    len: usize,
    /// A kernel is compiled for each value, so it is rounded up.
    capacity: Specialized<usize>,
}

/// The code generator gives the array its length.
#[derive(DeviceType)]
struct SharedRoom<T> {
    elements_sized_at_launch: [T; 1],
}

/// A unit that has shared memory.
#[diagnostic::on_unimplemented(message = "only a `Block` or a `Thread` has shared memory")]
pub trait Shares {}

impl Shares for Block {}
impl Shares for Thread {}

#[gpu_hd]
impl<T: Plain> SharedSlice<T> {
    /// Lends the block's slice, which starts as zeros.
    pub fn lend<U: Shares>(self, _unit: U, work: impl FnOnce(&mut [T])) {
        with_room(None, self.length.len, work);
    }
}

#[gpu_hd]
#[builtin(SharedSlice)]
fn with_room<T: Plain>(_: Option<&SharedRoom<T>>, len: usize, work: impl FnOnce(&mut [T])) {
    on_the_heap(len, work);
}

#[cfg(feature = "std")]
#[inline(always)]
fn on_the_heap<T: Plain>(len: usize, work: impl FnOnce(&mut [T])) {
    work(&mut std::vec![T::load(&std::vec![0; T::LAYOUT.size]); len]);
}

#[cfg(not(feature = "std"))]
fn on_the_heap<T>(_: usize, _: impl FnOnce(&mut [T])) {
    unreachable!("only a launch makes the slice, and the CPU backend has `std`")
}

// SAFETY: it holds no view.
#[gpu_hd]
unsafe impl<'a, T: Plain> Argument<'a> for SharedSlice<T> {
    type Host = usize;
    type Bound = SharedLength;

    #[host_only]
    fn bind(len: usize, _: &mut dyn Binder) -> Result<SharedLength, Mismatch> {
        const {
            assert!(
                T::STARTS_AS_ZEROS,
                "a slice of shared memory cannot hold an enum with no variant 0"
            );
        }
        let bytes = len.saturating_mul(T::LAYOUT.size);
        if bytes > MOST_BYTES {
            return Err(Mismatch::Shared { bytes, most: MOST_BYTES });
        }
        let rounded = if bytes > 8 << 10 {
            bytes.next_multiple_of(1 << 10)
        } else {
            bytes.max(256).next_power_of_two()
        };
        Ok(SharedLength { len, capacity: Specialized::new(rounded / T::LAYOUT.size) })
    }

    unsafe fn part(length: &SharedLength, _: usize) -> Self {
        Self { length: *length, element: PhantomData }
    }
}
