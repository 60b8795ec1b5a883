use crate::gpu_hd;

/// Asks a CPU to start loading `elements[index]` into its cache, for a read that is soon to come.
///
/// A loop that only prefetches has many loads in flight at once, where one that also computes waits
/// for each. It changes no result, and any index is allowed. Printed source leaves it out: a GPU
/// hides the wait behind its other threads.
#[gpu_hd]
pub fn prefetch<T>(elements: &[T], index: usize) {
    hinted(elements, index);
}

#[gpu_hd]
#[builtin(Reinterpret)]
fn hinted<T>(elements: &[T], index: usize) -> &[T] {
    let start = elements.as_ptr().wrapping_add(index).cast::<i8>();
    for line in 0..size_of::<T>().div_ceil(CACHE_LINE) {
        hint(start.wrapping_add(line * CACHE_LINE));
    }
    if size_of::<T>() > CACHE_LINE {
        hint(start.wrapping_add(size_of::<T>() - 1));
    }
    elements
}

const CACHE_LINE: usize = 64;

#[inline(always)]
fn hint(address: *const i8) {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse"))]
    // SAFETY: the target has the instruction, and it faults at no address.
    unsafe {
        core::arch::x86_64::_mm_prefetch::<{ core::arch::x86_64::_MM_HINT_T0 }>(address);
    }
    let _ = address;
}
