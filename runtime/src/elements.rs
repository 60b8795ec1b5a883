//! Moves values between the host and an allocation.
//!
//! Native code has them as the host does. Any other device has the layout of [`Transfer`].
//!
//! One value may be larger than the caller's stack, so a large one is never held by value there.

use crate::audit::Conversion;
use crate::nans::FloatWords;
use crate::overlays::{self, Overlay};
use crate::{Activity, Allocation, Context, Failure, Memory};
use isokern_core::__private::Transfer;
use std::alloc::{self, Layout};
use std::mem::MaybeUninit;
use std::ops::Range;
use std::ptr::NonNull;
use std::sync::Arc;
use std::{ptr, slice};

/// Values that need converting cross in pieces of about this size, which stay in the cache.
const STAGING_BYTES: usize = 1 << 20;

/// Any thread has the stack for values of up to this many bytes.
const SMALL: usize = 4096;

/// An unoptimised build copies a value several times for each layer of its type.
const COPIES_ON_STACK: usize = 128;

/// What an allocation knows of the type of its elements.
#[derive(Clone, Copy)]
pub(crate) struct Element {
    /// The bytes from one element to the next.
    pub stride: usize,
    /// See [`renew`].
    pub renew: unsafe fn(&Allocation, Range<usize>) -> Result<(), Failure>,
    pub conversion: Conversion,
}

impl Element {
    pub fn of<T: Transfer>(context: &Context) -> Self {
        let stride = if context.is_native() { size_of::<T>() } else { T::LAYOUT.size };
        Self { stride, renew: renew::<T>, conversion: Conversion::of::<T>() }
    }
}

/// What a new buffer holds. Its bytes need not be zero, on the host or on a device.
pub fn zero<T: Transfer>() -> T {
    T::load(&vec![0; T::LAYOUT.size])
}

/// `len` zeros.
pub(crate) fn zeros<T: Transfer>(len: usize) -> Result<Vec<T>, Failure> {
    let too_large = || Failure::out_of_memory(len.saturating_mul(size_of::<T>()));
    let layout = Layout::array::<T>(len).map_err(|_| too_large())?;
    if T::VERBATIM && layout.size() > 0 {
        // Fresh pages are then first touched by the threads that fill them.
        // SAFETY: the size is not zero.
        let start = NonNull::new(unsafe { alloc::alloc_zeroed(layout) }).ok_or_else(too_large)?;
        // SAFETY: the layout is a vector's, and zero bytes are a verbatim value.
        return Ok(unsafe { Vec::from_raw_parts(start.as_ptr().cast(), len, len) });
    }
    let mut values = Vec::new();
    values.try_reserve_exact(len).map_err(|_| too_large())?;
    fill_with_zeros(&mut values.spare_capacity_mut()[..len])?;
    // SAFETY: that many have just been initialised.
    unsafe { values.set_len(len) };
    Ok(values)
}

/// Initialises all of `values` if it succeeds. It never makes one invalid.
pub(crate) fn fill_with_zeros<T: Transfer>(values: &mut [MaybeUninit<T>]) -> Result<(), Failure> {
    if T::VERBATIM {
        // SAFETY: the bytes are those of the slice, and zero bytes are a verbatim value.
        unsafe { values.as_mut_ptr().write_bytes(0, values.len()) };
    } else if let [first, others @ ..] = values
        && size_of::<T>() > 0
    {
        with_stack_for::<T>(|| _ = first.write(zero()))?;
        for other in others {
            // SAFETY: each is room for one value, and they are apart.
            unsafe { other.as_mut_ptr().copy_from_nonoverlapping(first.as_ptr(), 1) };
        }
    }
    Ok(())
}

/// Makes some elements what those of a new buffer are.
///
/// # Safety
/// The allocation has these values of `T`, and nothing else uses them meanwhile.
pub(crate) unsafe fn renew<T: Transfer>(
    allocation: &Allocation,
    elements: Range<usize>,
) -> Result<(), Failure> {
    if let Some(start) = allocation.host_address() {
        // SAFETY: the range lies inside the allocation, and no other use conflicts.
        return fill_with_zeros(unsafe {
            let first = start.cast::<MaybeUninit<T>>().add(elements.start);
            slice::from_raw_parts_mut(first.as_ptr(), elements.len())
        });
    }
    let (size, step) = (T::LAYOUT.size, STAGING_BYTES.div_ceil(T::LAYOUT.size));
    let mut bytes = zeros::<u8>(step.min(elements.len()) * size)?;
    if !T::STARTS_AS_ZEROS && !elements.is_empty() {
        let zero = zeros::<T>(1)?;
        bytes.chunks_exact_mut(size).for_each(|to| zero[0].store(to));
    }
    let write = || {
        elements.clone().step_by(step).try_for_each(|first| {
            let bytes = &bytes[..step.min(elements.end - first) * size];
            // SAFETY: the range lies inside the allocation, and no other use conflicts.
            unsafe { device_memory(allocation).write(first * size, bytes) }
        })
    };
    allocation
        .overwrite(elements.start * size..elements.end * size, write, || allocation.pay_zeros())
}

/// # Safety
/// The result is given to nothing that could make a value invalid.
pub(crate) unsafe fn as_uninit<T>(values: &mut [T]) -> &mut [MaybeUninit<T>] {
    // SAFETY: the layouts agree; the caller writes only valid values.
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
    let bytes = values.len() * Element::of::<T>(context).stride;
    // SAFETY: the range lies inside the allocation, and no other use conflicts.
    let write = || context.pool.making_room(|| unsafe { store(allocation, offset, values) });
    context.record_copy(Activity::Upload, bytes, || {
        allocation.overwrite(offset..offset + bytes, write, || allocation.pay_zeros())
    })
}

unsafe fn store<T: Transfer>(
    allocation: &Allocation,
    offset: usize,
    values: &[T],
) -> Result<(), Failure> {
    if let Some(start) = allocation.host_address() {
        // SAFETY: the range lies inside the allocation, and no other use conflicts.
        unsafe { start.add(offset).cast::<T>().as_ptr().copy_from(values.as_ptr(), values.len()) };
        return Ok(());
    }
    let (memory, size) = (device_memory(allocation), T::LAYOUT.size);
    if T::VERBATIM {
        // SAFETY: a verbatim value has no padding; the range lies inside the allocation, and no
        // other use conflicts.
        return unsafe {
            let bytes = slice::from_raw_parts(values.as_ptr().cast(), size_of_val(values));
            memory.write(offset, bytes)
        };
    }
    let step = STAGING_BYTES.div_ceil(size);
    for (piece, values) in values.chunks(step).enumerate() {
        let mut bytes = vec![0; values.len() * size];
        values.iter().zip(bytes.chunks_exact_mut(size)).for_each(|(value, to)| value.store(to));
        // SAFETY: the range lies inside the allocation, and no other use conflicts.
        unsafe { memory.write(offset + piece * step * size, &bytes)? };
    }
    Ok(())
}

/// Initialises all of `values` if it succeeds, with canonical NaNs. It never makes one invalid.
///
/// # Safety
/// These values of `T` start `offset` bytes into the allocation, `exposed` is theirs, and nothing
/// writes to them meanwhile.
pub(crate) unsafe fn read<T: Transfer>(
    allocation: &Arc<Allocation>,
    offset: usize,
    values: &mut [MaybeUninit<T>],
    exposed: &[Overlay],
) -> Result<(), Failure> {
    let context = allocation.context();
    let bytes = values.len() * Element::of::<T>(context).stride;
    // SAFETY: the range lies inside the allocation, and no other use conflicts.
    context.record_copy(Activity::Download, bytes, || unsafe {
        load(allocation, offset, values, exposed)
    })
}

unsafe fn load<T: Transfer>(
    allocation: &Arc<Allocation>,
    offset: usize,
    values: &mut [MaybeUninit<T>],
    exposed: &[Overlay],
) -> Result<(), Failure> {
    // Only a verbatim type can lie over bytes.
    if let Some(start) = allocation.host_address().filter(|_| exposed.is_empty()) {
        // SAFETY: the range lies inside the allocation, and no other use conflicts.
        let stored =
            unsafe { slice::from_raw_parts(start.add(offset).cast().as_ptr(), values.len()) };
        if const { size_of::<T>() <= SMALL } {
            store_canonical(stored.iter().copied(), values);
        } else {
            values.write_copy_of_slice(stored).iter_mut().for_each(T::canonicalize);
        }
        return Ok(());
    }
    if T::VERBATIM {
        let bytes = ptr::slice_from_raw_parts_mut(values.as_mut_ptr().cast(), size_of_val(values));
        let floats = FloatWords::worth_a_kernel::<T>(allocation.context(), bytes.len());
        // SAFETY: any bytes are a verbatim value; the range lies inside the allocation, and no
        // other use conflicts.
        unsafe {
            if let Some(floats) = floats.filter(|_| exposed.is_empty())
                && let Some(room) = floats.room(allocation.context(), bytes.len())
            {
                return floats.read(room, allocation, offset, bytes);
            }
            overlays::read(allocation, offset, bytes, exposed)?;
            values.assume_init_mut().iter_mut().for_each(T::canonicalize);
        }
        return Ok(());
    }
    let (size, step) = (T::LAYOUT.size, STAGING_BYTES.div_ceil(T::LAYOUT.size));
    for (piece, values) in values.chunks_mut(step).enumerate() {
        let mut bytes = zeros::<u8>(values.len() * size)?;
        // SAFETY: the range lies inside the allocation, and no other use conflicts.
        unsafe { read_bytes(allocation, offset + piece * step * size, &mut bytes[..])? };
        with_stack_for::<T>(|| store_canonical(bytes.chunks_exact(size).map(T::load), values))?;
    }
    Ok(())
}

/// # Safety
/// The bytes from `offset` on lie in the allocation, none is padding of the host's, and nothing
/// writes to them meanwhile. `bytes` can be written.
pub(crate) unsafe fn read_bytes(
    allocation: &Allocation,
    offset: usize,
    bytes: *mut [u8],
) -> Result<(), Failure> {
    allocation.pay_zeros()?;
    // SAFETY: the range lies inside the allocation, and no other use conflicts.
    unsafe {
        let Some(start) = allocation.host_address() else {
            return device_memory(allocation).read(offset, bytes);
        };
        start.add(offset).as_ptr().copy_to(bytes.cast(), bytes.len());
    }
    Ok(())
}

fn store_canonical<T: Transfer>(from: impl Iterator<Item = T>, to: &mut [MaybeUninit<T>]) {
    for (mut value, slot) in from.zip(to) {
        value.canonicalize();
        slot.write(value);
    }
}

/// Runs code that holds a `T` by value, which is the only way to make an enum.
pub(crate) fn with_stack_for<T: Transfer>(work: impl FnOnce()) -> Result<(), Failure> {
    let size = size_of::<T>().max(T::LAYOUT.size);
    if const { size_of::<T>() <= SMALL && T::LAYOUT.size <= SMALL } {
        work();
        return Ok(());
    }
    let what = "with no memory for a stack to convert it on, the size of an element, in bytes,";
    isokern_codegen::on_stack(size.saturating_mul(COPIES_ON_STACK), work)
        .map_err(|_| Failure::Limit { what, needed: size, limit: SMALL })
}

fn device_memory(allocation: &Allocation) -> &dyn Memory {
    allocation.memory().expect("what has no host address is not lent")
}
