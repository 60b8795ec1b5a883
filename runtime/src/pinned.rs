use crate::{Context, Error, Failure, Process, elements};
use isokern_core::Plain;
use std::alloc::{self, Layout};
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

/// A multiple of the page size of every supported system. A page can be pinned only once, so two
/// arrays must not share one.
const PAGE: usize = 64 << 10;

/// A host array that a GPU can copy to and from while it runs kernels. It derefs to a slice.
///
/// Pinning is slow, so keep the array for many copies.
pub struct Pinned<T> {
    values: NonNull<[T]>,
    layout: Layout,
    pin: Option<Box<dyn Send + Sync>>,
    process: Process,
}

// SAFETY: it owns its values, as a `Box<[T]>` does.
unsafe impl<T: Send> Send for Pinned<T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Sync> Sync for Pinned<T> {}

impl Context {
    /// A pinned array of `len` zeros.
    pub fn pinned<T: Plain>(&self, len: usize) -> Result<Pinned<T>, Error> {
        self.require_process()?;
        let bytes = len.saturating_mul(size_of::<T>());
        let too_large = || self.error(Failure::out_of_memory(bytes));
        let layout = Layout::from_size_align(bytes.max(1), PAGE.max(align_of::<T>()));
        let layout = layout.map_err(|_| too_large())?.pad_to_align();
        // SAFETY: the size is not zero.
        let start = NonNull::new(unsafe { alloc::alloc(layout) }).ok_or_else(too_large)?;
        let values = NonNull::slice_from_raw_parts(start.cast(), len);
        let mut pinned = Pinned { values, layout, pin: None, process: self.process };
        // SAFETY: there is room for that many values.
        let room = unsafe { NonNull::slice_from_raw_parts(start.cast(), len).as_mut() };
        elements::fill_with_zeros::<T>(room).map_err(|failure| self.error(failure))?;

        // SAFETY: the memory is whole pages, and `drop` unpins it before freeing it.
        let pin = unsafe { self.backend.pin(start, layout.size()) };
        pinned.pin = pin.map_err(|failure| self.error(failure))?;
        Ok(pinned)
    }
}

impl<T> Deref for Pinned<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: the values are initialised, and borrowed with their owner.
        unsafe { self.values.as_ref() }
    }
}

impl<T> DerefMut for Pinned<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`.
        unsafe { self.values.as_mut() }
    }
}

impl<T> Drop for Pinned<T> {
    fn drop(&mut self) {
        if !self.process.is_current() {
            // A driver may keep pinned pages from a child altogether.
            return std::mem::forget(self.pin.take());
        }
        self.pin = None;
        // SAFETY: the memory was allocated with this layout, and plain values need no drop.
        unsafe { alloc::dealloc(self.values.as_ptr().cast(), self.layout) };
    }
}

impl<T: fmt::Debug> fmt::Debug for Pinned<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
