//! Copies between a view and a pinned array.

use crate::allocation::Use;
use crate::hazards::Access;
use crate::lock::lock;
use crate::nans::FloatWords;
use crate::overlays::Overlay;
use crate::{Error, Event, Failure, Pinned, Stream, elements};
use isokern_core::Plain;
use std::sync::{Arc, Mutex};
use std::{fmt, ptr};

/// Where a copy leaves its array.
pub(super) type Slot<T> = Arc<Mutex<Option<Pinned<T>>>>;

/// A copy on a queue, which holds its host array until it is over.
#[must_use = "only `wait` gives the array back"]
pub struct Pending<T> {
    pub(super) event: Event,
    pub(super) values: Slot<T>,
}

impl<T> Pending<T> {
    /// The end of the copy.
    pub fn event(&self) -> &Event {
        &self.event
    }

    /// Waits for the copy, and gives the array back.
    pub fn wait(self) -> Result<Pinned<T>, Error> {
        self.event.wait()?;
        Ok(lock(&self.values).take().expect("a copy that succeeds leaves its array"))
    }
}

impl<T> fmt::Debug for Pending<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Pending").field(&self.event).finish()
    }
}

/// A [`Copier`] of any type.
pub(super) trait HostCopy: Send {
    /// Whether a stream can do it with one plain copy.
    fn is_plain(&self) -> bool;

    /// # Safety
    /// It is plain, and what conflicts with it is over or ahead in the stream. It lives until the
    /// stream has been waited for.
    unsafe fn enqueue(&mut self, stream: &dyn Stream) -> Result<(), Failure>;

    /// Copies, and waits.
    ///
    /// # Safety
    /// What conflicts with it is over.
    unsafe fn run(&mut self) -> Result<(), Error>;

    /// Ends a copy that has succeeded.
    fn hand_back(self: Box<Self>);
}

/// The view is of `len` values of `T`, for which the array has room.
pub(super) struct Copier<T> {
    pub view: Use,
    pub len: usize,
    pub exposed: Vec<Overlay>,
    pub array: Pinned<T>,
    /// Whether the array has the device's own NaNs.
    pub is_raw: bool,
    pub slot: Slot<T>,
}

impl<T: Plain> HostCopy for Copier<T> {
    fn is_plain(&self) -> bool {
        let (context, bytes) = (self.view.allocation.context(), self.view.bytes());
        let needs_more = || {
            !self.exposed.is_empty() || FloatWords::worth_a_kernel::<T>(context, bytes).is_some()
        };
        T::VERBATIM && bytes > 0 && (self.view.access == Access::Write || !needs_more())
    }

    unsafe fn enqueue(&mut self, stream: &dyn Stream) -> Result<(), Failure> {
        let (view, offset) = (&self.view, self.view.byte_offset());
        let memory = view.allocation.memory().expect("a device with streams has no lent slices");
        let bytes = ptr::slice_from_raw_parts_mut(self.array.as_mut_ptr().cast(), view.bytes());
        self.is_raw = view.access == Access::Read;
        // SAFETY: a verbatim value is its bytes, both sides have that many, and the copy has its turn.
        unsafe {
            let pay = || view.pay_zeros(stream);
            match view.access {
                Access::Read => pay().and_then(|()| stream.read(memory, offset, bytes)),
                Access::Write => {
                    let write = || stream.write(memory, offset, &*bytes);
                    view.allocation.overwrite(offset..offset + bytes.len(), write, pay)
                }
            }
        }
    }

    unsafe fn run(&mut self) -> Result<(), Error> {
        let (Use { allocation, access, .. }, offset) = (&self.view, self.view.byte_offset());
        let (context, values) = (allocation.context(), &mut self.array[..self.len]);
        self.is_raw = false;
        // SAFETY: the view is of these values, the copy has its turn, and values stay valid.
        let outcome = unsafe {
            match access {
                Access::Write => elements::write(allocation, offset, values),
                Access::Read => {
                    context.finish()?;
                    elements::read(allocation, offset, elements::as_uninit(values), &self.exposed)
                }
            }
        };
        outcome.map_err(|failure| context.error(failure))
    }

    fn hand_back(mut self: Box<Self>) {
        if self.is_raw {
            self.array[..self.len].iter_mut().for_each(T::canonicalize);
        }
        *lock(&self.slot) = Some(self.array);
    }
}
