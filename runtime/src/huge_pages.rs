/// Asks that one fault in this memory map 2 MiB, not 4 KiB, which makes its first use several times
/// cheaper. It is only advice, so a refusal does not matter.
pub fn prefer_huge_pages<T>(memory: *mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let skipped = memory.addr().wrapping_neg() % HUGE_PAGE;
    let length = (memory.len() * size_of::<T>()).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        // SAFETY: the advice changes no contents, and fails for pages that are not mapped.
        #[cfg(all(target_os = "linux", not(miri)))]
        unsafe {
            libc::madvise(memory.wrapping_byte_add(skipped).cast(), length, libc::MADV_HUGEPAGE)
        };
    }
}
