//! Moves values between the host and an allocation.
//!
//! Native code has them as the host does. Any other device has the layout of [`Transfer`].

use crate::{Activity, Allocation, Context, Failure, Memory};
use isokern_core::__private::Transfer;
use std::alloc::{self, Layout};
use std::mem::MaybeUninit;
use std::ptr::NonNull;
use std::slice;

/// Values that need converting cross in pieces of about this size, which stay in the cache.
const STAGING_BYTES: usize = 1 << 20;

/// The bytes from one element to the next.
pub(crate) fn stride<T: Transfer>(context: &Context) -> usize {
    if context.is_native() { size_of::<T>() } else { T::LAYOUT.size }
}

/// What zeroed device memory reads as. On the host its bytes need not be zero.
pub fn zero<T: Transfer>() -> T {
    T::load(&vec![0; T::LAYOUT.size])
}

/// `len` zeros, or `None` if there is no memory for them.
pub(crate) fn zeros<T: Transfer>(len: usize) -> Option<Vec<T>> {
    let layout = Layout::array::<T>(len).ok()?;
    if T::VERBATIM && layout.size() > 0 {
        // Fresh pages are then first touched by the threads that fill them.
        // SAFETY: the size is not zero.
        let start = NonNull::new(unsafe { alloc::alloc_zeroed(layout) })?;
        // SAFETY: the layout is a vector's, and zero bytes are a verbatim value.
        return Some(unsafe { Vec::from_raw_parts(start.as_ptr().cast(), len, len) });
    }
    let mut values = Vec::new();
    values.try_reserve_exact(len).ok()?;
    values.resize(len, zero());
    Some(values)
}

/// # Safety
/// The result is given to nothing that could make a value invalid.
pub(crate) unsafe fn as_uninit<T>(values: &mut [T]) -> &mut [MaybeUninit<T>] {
    // SAFETY: the layouts agree; the rest is the caller's promise.
    unsafe { slice::from_raw_parts_mut(values.as_mut_ptr().cast(), values.len()) }
}

/// # Safety
/// These values of `T` start `offset` bytes into the allocation, and nothing else uses them
/// meanwhile.
pub(crate) unsafe fn write<T: Transfer>(
    allocation: &Allocation,
    offset: usize,
    values: &[T],
) -> Result<(), Failure> {
    let context = allocation.context();
    let bytes = values.len() * stride::<T>(context);
    // SAFETY: the caller's promise.
    context.record_copy(Activity::Upload, bytes, || unsafe { store(allocation, offset, values) })
}

unsafe fn store<T: Transfer>(
    allocation: &Allocation,
    offset: usize,
    values: &[T],
) -> Result<(), Failure> {
    if let Some(start) = allocation.host_address() {
        // SAFETY: the caller's promise.
        unsafe { start.add(offset).cast::<T>().as_ptr().copy_from(values.as_ptr(), values.len()) };
        return Ok(());
    }
    let (memory, size) = (device_memory(allocation), T::LAYOUT.size);
    if T::VERBATIM {
        // SAFETY: a verbatim value has no padding; the rest is the caller's promise.
        return unsafe {
            let bytes = slice::from_raw_parts(values.as_ptr().cast(), size_of_val(values));
            memory.write(offset, bytes)
        };
    }
    let step = STAGING_BYTES.div_ceil(size);
    for (piece, values) in values.chunks(step).enumerate() {
        let mut bytes = vec![0; values.len() * size];
        values.iter().zip(bytes.chunks_exact_mut(size)).for_each(|(value, to)| value.store(to));
        // SAFETY: the caller's promise.
        unsafe { memory.write(offset + piece * step * size, &bytes)? };
    }
    Ok(())
}

/// Initialises all of `values` if it succeeds, with canonical NaNs. It never makes one invalid.
///
/// # Safety
/// These values of `T` start `offset` bytes into the allocation, and nothing writes to them
/// meanwhile.
pub(crate) unsafe fn read<T: Transfer>(
    allocation: &Allocation,
    offset: usize,
    values: &mut [MaybeUninit<T>],
) -> Result<(), Failure> {
    let context = allocation.context();
    let bytes = values.len() * stride::<T>(context);
    // SAFETY: the caller's promise.
    context.record_copy(Activity::Download, bytes, || unsafe { load(allocation, offset, values) })
}

unsafe fn load<T: Transfer>(
    allocation: &Allocation,
    offset: usize,
    values: &mut [MaybeUninit<T>],
) -> Result<(), Failure> {
    if let Some(start) = allocation.host_address() {
        // SAFETY: the caller's promise.
        let stored =
            unsafe { slice::from_raw_parts(start.add(offset).cast().as_ptr(), values.len()) };
        store_canonical(stored.iter().copied(), values);
        return Ok(());
    }
    let (memory, size) = (device_memory(allocation), T::LAYOUT.size);
    if T::VERBATIM {
        values.fill_with(MaybeUninit::zeroed);
        // SAFETY: any bytes are a verbatim value; the rest is the caller's promise.
        unsafe {
            let bytes = slice::from_raw_parts_mut(values.as_mut_ptr().cast(), size_of_val(values));
            memory.read(offset, bytes)?;
            values.assume_init_mut().iter_mut().for_each(T::canonicalize);
        }
        return Ok(());
    }
    let step = STAGING_BYTES.div_ceil(size);
    for (piece, values) in values.chunks_mut(step).enumerate() {
        let mut bytes = vec![0; values.len() * size];
        // SAFETY: the caller's promise.
        unsafe { memory.read(offset + piece * step * size, &mut bytes)? };
        store_canonical(bytes.chunks_exact(size).map(T::load), values);
    }
    Ok(())
}

fn store_canonical<T: Transfer>(from: impl Iterator<Item = T>, to: &mut [MaybeUninit<T>]) {
    for (mut value, slot) in from.zip(to) {
        value.canonicalize();
        slot.write(value);
    }
}

fn device_memory(allocation: &Allocation) -> &dyn Memory {
    allocation.memory().expect("what has no host address is not lent")
}
