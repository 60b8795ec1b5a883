use crate::elements::Element;
use crate::hazards::{Access, Dependencies, Users};
use crate::lock::lock;
use crate::overlays::Overlay;
use crate::pool::Block;
use crate::spoilt::Spoilt;
use crate::{Context, Error, Failure, Loan, Memory, Stream};
use isokern_core::__private::{Floats, Region};
use std::ops::Range;
use std::ptr::{self, NonNull};
use std::sync::{Arc, Mutex};

/// The memory behind a buffer, whatever the type of its elements. Queued work shares it, so it is
/// freed only once that work is over.
pub(crate) struct Allocation {
    place: Backing,
    pub element: Element,
    pub users: Mutex<Users>,
    pub spoilt: Mutex<Spoilt>,
    pub overlays: Mutex<Vec<Overlay>>,
    /// The bytes that count as zeros, and have yet to be cleared. Their first use does that, in its
    /// own stream's order, unless it overwrites them all.
    owed_zeros: Mutex<usize>,
    context: Arc<Context>,
}

/// What a new allocation must hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Contents {
    Zeros,
    /// Its owner overwrites all of it first.
    Anything,
}

pub(crate) enum Backing {
    Own(Block),
    /// A slice of the host program's, which native code uses where it lies.
    Lent(NonNull<u8>),
    /// The same, but the host program vouches for its lifetime.
    BorrowedOnHost(NonNull<u8>),
    Borrowed(Loan),
    /// Another allocation, taken for elements of another size.
    Alias(Arc<Allocation>),
}

// SAFETY: memory on the host holds `Plain` values, and the buffer's borrows rule out races.
unsafe impl Send for Allocation {}
// SAFETY: as for `Send`.
unsafe impl Sync for Allocation {}

/// What the region of a view for writing refers to. One for reading refers to the field.
pub(crate) struct Writable(pub Arc<Allocation>);

/// One view, as some work uses it.
#[derive(Clone)]
pub(crate) struct Use {
    pub allocation: Arc<Allocation>,
    pub access: Access,
    pub first: usize,
    pub len: usize,
    pub floats: Option<&'static Floats>,
}

impl Use {
    /// `None` if the view is of another device's buffer.
    pub fn of(region: Region<'_>, context: &Context) -> Option<Self> {
        let (allocation, access) = match region.buffer.downcast_ref() {
            Some(Writable(allocation)) => (allocation, Access::Write),
            None => (region.buffer.downcast_ref::<Arc<Allocation>>()?, Access::Read),
        };
        let Region { first, len, floats, .. } = region;
        ptr::eq(&*allocation.context, context).then(|| Self {
            allocation: Arc::clone(allocation),
            access,
            first,
            len,
            floats,
        })
    }

    pub fn elements(&self) -> Range<usize> {
        self.first..self.first + self.len
    }

    pub fn byte_offset(&self) -> usize {
        self.first * self.allocation.element.stride
    }

    /// Only borrowed memory can start at an address that is not aligned for every type.
    pub fn is_aligned_on_device(&self, align: usize) -> bool {
        let start =
            if let Backing::Borrowed(loan) = &self.allocation.place { loan.address } else { 0 };
        (start + self.byte_offset()).is_multiple_of(align)
    }

    /// Clears what is owed before work on a stream uses the view.
    ///
    /// # Safety
    /// If the view is for writing, nothing else uses its buffer until the stream has done that work.
    pub unsafe fn pay_zeros(&self, stream: &dyn Stream) -> Result<(), Failure> {
        match self.access {
            // Other readers may be on other streams.
            Access::Read => self.allocation.pay_zeros(),
            Access::Write => {
                // SAFETY: the owed bytes lie inside the allocation, which nothing else uses.
                self.allocation.pay(|memory, bytes| unsafe { stream.clear(memory, bytes) })
            }
        }
    }

    pub fn bytes(&self) -> usize {
        self.len * self.allocation.element.stride
    }
}

impl Allocation {
    pub fn new(
        context: &Arc<Context>,
        len: usize,
        element: Element,
        contents: Contents,
    ) -> Result<Self, Failure> {
        let take = || Self::without_waiting(context, len, element, contents);
        take().or_else(|failure| match failure {
            // Queued work may be all that still holds some dropped buffers.
            Failure::OutOfMemory { .. } | Failure::Limit { .. } => {
                context.drain_queues();
                take()
            }
            other => Err(other),
        })
    }

    pub fn without_waiting(
        context: &Arc<Context>,
        len: usize,
        element: Element,
        contents: Contents,
    ) -> Result<Self, Failure> {
        context.process.require()?;
        let bytes = len.saturating_mul(element.stride);
        if bytes > isize::MAX as usize {
            return Err(Failure::out_of_memory(bytes));
        }
        let block = context.pool.take(&*context.backend, bytes)?;
        let is_zeroed = block.is_fresh && context.is_native();
        let allocation = Self::at(Backing::Own(block), context, element);
        if contents == Contents::Zeros && !is_zeroed {
            *lock(&allocation.owed_zeros) = bytes;
            if context.is_native() {
                allocation.pay_zeros()?;
            }
        }
        Ok(allocation)
    }

    /// Clears what is owed, and waits.
    pub fn pay_zeros(&self) -> Result<(), Failure> {
        // SAFETY: the owed bytes lie inside the allocation, and any use of them comes after this.
        self.pay(|memory, bytes| unsafe { memory.clear(bytes) })
    }

    /// Has `write` overwrite some bytes. If those are all that is owed, nothing is cleared.
    pub fn overwrite(
        &self,
        bytes: Range<usize>,
        write: impl FnOnce() -> Result<(), Failure>,
        pay: impl FnOnce() -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        if bytes.start > 0 || bytes.end < *lock(&self.owed_zeros) {
            pay()?;
        }
        write().map(|()| *lock(&self.owed_zeros) = 0)
    }

    fn pay(
        &self,
        clear: impl Fn(&dyn Memory, usize) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let mut owed = lock(&self.owed_zeros);
        if let Some(memory) = self.memory().filter(|_| *owed > 0) {
            self.context.pool.making_room(|| clear(memory, *owed))?;
            *owed = 0;
        }
        Ok(())
    }

    pub fn at(place: Backing, context: &Arc<Context>, element: Element) -> Self {
        let (users, spoilt, overlays, owed_zeros) = Default::default();
        Self { place, element, users, spoilt, overlays, owed_zeros, context: Arc::clone(context) }
    }

    pub fn context(&self) -> &Arc<Context> {
        &self.context
    }

    pub fn is_own(&self) -> bool {
        matches!(self.place, Backing::Own(_))
    }

    /// Whether the memory may be gone once the current borrow of it ends.
    pub fn is_lent(&self) -> bool {
        matches!(self.place, Backing::Lent(_))
    }

    /// Waits for the queued work that conflicts with an access.
    pub fn settle(&self, access: Access) -> Result<(), Error> {
        self.context.require_process()?;
        self.conflicts(access).wait().map_err(|fault| fault.report())
    }

    pub fn conflicts(&self, access: Access) -> Dependencies {
        let mut found = Dependencies::default();
        lock(&self.users).conflicts(access, &mut found);
        found
    }

    /// Every allocation of a device that compiles source has this.
    pub fn memory(&self) -> Option<&dyn Memory> {
        match &self.place {
            Backing::Own(block) => Some(&*block.memory),
            Backing::Borrowed(loan) => Some(&*loan.memory),
            Backing::Alias(other) => other.memory(),
            Backing::Lent(_) | Backing::BorrowedOnHost(_) => None,
        }
    }

    /// Every allocation of a device that runs native code has this, and no other.
    pub fn host_address(&self) -> Option<NonNull<u8>> {
        match &self.place {
            Backing::Own(block) => block.memory.host_address().filter(|_| self.context.is_native()),
            Backing::Lent(start) | Backing::BorrowedOnHost(start) => Some(*start),
            Backing::Borrowed(_) | Backing::Alias(_) => None,
        }
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        let nothing = Backing::Lent(NonNull::dangling());
        match std::mem::replace(&mut self.place, nothing) {
            place if !self.context.process.is_current() => std::mem::forget(place),
            Backing::Own(block) => self.context.pool.give_back(block),
            Backing::Lent(_)
            | Backing::BorrowedOnHost(_)
            | Backing::Borrowed(_)
            | Backing::Alias(_) => {}
        }
    }
}
