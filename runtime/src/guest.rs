//! Working inside a host program: with its memory, on its stream or on its threads.

use crate::allocation::Backing;
use crate::elements::Element;
use crate::{Allocation, Buffer, Context, Error, Failure};
use isokern_core::Plain;
use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::Arc;

/// A host program's thread pool, which the CPU backend can use in place of threads of its own.
pub trait ThreadPool: Send + Sync {
    /// How many tasks can run at once. It is asked once, and 0 counts as 1.
    fn threads(&self) -> usize;

    /// Calls `task` with each index below `count`, on any threads, and returns when all are done.
    ///
    /// No task waits for another, so they may also run one after another. Tasks do not panic.
    fn run(&self, count: usize, task: &(dyn Fn(usize) + Sync));
}

#[allow(missing_docs, clippy::missing_safety_doc, reason = "`Device` has the documentation")]
impl Context {
    pub unsafe fn borrow_memory<T: Plain>(
        self: &Arc<Self>,
        memory: *mut c_void,
        len: usize,
    ) -> Result<Buffer<T>, Error> {
        self.require_process()?;
        let element = Element::of::<T>(self);
        // SAFETY: the memory holds `len` elements, and outlives the buffer.
        match unsafe { self.place_of::<T>(memory, len) } {
            Ok(Some(place)) => Ok(Buffer::over(Allocation::at(place, self, element), len)),
            Ok(None) => self.zeroed(0),
            Err(failure) => Err(self.error(failure)),
        }
    }

    /// `None` if there are no elements: C++ gives those a null pointer, or one past an array's end.
    unsafe fn place_of<T: Plain>(
        &self,
        memory: *mut c_void,
        len: usize,
    ) -> Result<Option<Backing>, Failure> {
        if len == 0 {
            return Ok(None);
        }
        let refuse = |why: String| Failure::input(format!("the borrowed memory {why}"));
        let memory = NonNull::new(memory).ok_or_else(|| refuse("is null".to_owned()))?;
        let (place, address, room, align) = if self.is_native() {
            let address = memory.addr().get();
            let room = (usize::MAX - address).min(isize::MAX as usize);
            (Backing::BorrowedOnHost(memory.cast()), address, room, align_of::<T>())
        } else {
            // SAFETY: the vendor's handle is alive.
            let loan = unsafe { self.backend.borrow(memory)? };
            let (address, room) = (loan.address, loan.room);
            (Backing::Borrowed(loan), address, room, T::LAYOUT.align)
        };
        if !address.is_multiple_of(align) {
            return Err(refuse(format!("does not start at a multiple of {align} bytes")));
        }
        let stride = Element::of::<T>(self).stride;
        if len.checked_mul(stride).is_none_or(|bytes| bytes > room) {
            return Err(refuse(format!("is too short for {len} elements of {stride} bytes")));
        }
        Ok(Some(place))
    }

    pub unsafe fn with_stream(&self, stream: *mut c_void) -> Result<Arc<Self>, Error> {
        self.require_process()?;
        if self.host_stream.is_none() {
            let reason = "only a device that was opened on a stream can have another";
            return Err(self.error(Failure::input(reason.to_owned())));
        }
        // SAFETY: the stream outlives the result and all that it makes.
        let backend = unsafe { self.backend.beside(stream) }.map_err(|it| self.error(it))?;
        Ok(Self::sharing(backend.into(), self.settings.clone(), Arc::clone(&self.kernels)))
    }
}
