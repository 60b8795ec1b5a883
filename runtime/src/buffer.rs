use crate::allocation::Contents;
use crate::allocation::{Backing, Use, Writable};
use crate::elements::Element;
use crate::hazards::Access;
use crate::{Allocation, Context, Error, Failure, elements, prefer_huge_pages, spoilt};
use isokern_core::__private::Region;
use isokern_core::{Plain, View, ViewMut};
use std::fmt;
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ops::Range;
use std::ptr::NonNull;
use std::sync::Arc;

/// An array that stays on its device. A launch borrows it through a view.
///
/// Whatever the host reads from it has every NaN replaced by the canonical one. Reading or writing
/// it first waits for the queued work that would conflict, or for the whole of a borrowed stream.
pub struct Buffer<T> {
    allocation: Writable,
    len: usize,
    element: PhantomData<T>,
}

/// The `Device` of the `isokern` crate has the constructors that programs use.
impl Context {
    /// A buffer that holds a copy of `values`.
    pub fn upload<T: Plain>(self: &Arc<Self>, values: &[T]) -> Result<Buffer<T>, Error> {
        let mut buffer = Buffer::allocate(self, values.len(), Contents::Anything)?;
        buffer.write_from(0, values)?;
        Ok(buffer)
    }

    /// A buffer of `len` zeros.
    pub fn zeroed<T: Plain>(self: &Arc<Self>, len: usize) -> Result<Buffer<T>, Error> {
        let is_zero_bytes = if self.is_native() { T::VERBATIM } else { T::STARTS_AS_ZEROS };
        let contents = if is_zero_bytes { Contents::Zeros } else { Contents::Anything };
        let buffer = Buffer::<T>::allocate(self, len, contents)?;
        if !is_zero_bytes {
            // SAFETY: the allocation is new, and has room for `len` values.
            unsafe { elements::renew::<T>(&buffer.allocation.0, 0..len) }
                .map_err(|it| self.error(it))?;
        }
        Ok(buffer)
    }

    /// A buffer that may hold whatever its memory held before.
    ///
    /// # Safety
    /// Each element is written before it is read.
    pub unsafe fn uncleared<T: Plain>(self: &Arc<Self>, len: usize) -> Result<Buffer<T>, Error> {
        // A kernel's `&mut` to an element must find a valid value there.
        if T::VERBATIM { Buffer::allocate(self, len, Contents::Anything) } else { self.zeroed(len) }
    }
}

impl<T: Plain> Buffer<T> {
    fn allocate(context: &Arc<Context>, len: usize, contents: Contents) -> Result<Self, Error> {
        const { assert!(align_of::<T>() <= 128, "a buffer's elements can be aligned to at most 128") };
        match Allocation::new(context, len, Element::of::<T>(context), contents) {
            Ok(allocation) => Ok(Self::over(allocation, len)),
            Err(failure) => Err(context.error(failure)),
        }
    }

    /// # Safety
    /// The context is native, and the buffer is used only as the borrow behind `values` allows.
    pub(crate) unsafe fn in_place(context: &Arc<Context>, values: NonNull<[T]>) -> Self {
        Self::over(
            Allocation::at(Backing::Lent(values.cast()), context, Element::of::<T>(context)),
            values.len(),
        )
    }

    pub(crate) fn over(allocation: Allocation, len: usize) -> Self {
        Self { allocation: Writable(Arc::new(allocation)), len, element: PhantomData }
    }

    pub(crate) fn allocation(&self) -> &Allocation {
        &self.allocation.0
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Lends all elements to a launch, for reading.
    pub fn view(&self) -> View<'_, T> {
        // SAFETY: the allocation holds values of `T`, and writing takes `&mut self`.
        unsafe {
            View::new(Region { buffer: &self.allocation.0, first: 0, len: self.len, floats: None })
        }
    }

    /// Lends all elements to a launch, for writing.
    pub fn view_mut(&mut self) -> ViewMut<'_, T> {
        // SAFETY: the allocation holds values of `T`, and the borrow is exclusive.
        unsafe {
            ViewMut::new(Region { buffer: &self.allocation, first: 0, len: self.len, floats: None })
        }
    }

    /// Copies all elements to the host.
    pub fn to_vec(&self) -> Result<Vec<T>, Error> {
        self.part_to_vec(0..self.len)
    }

    /// Copies some elements to the host.
    pub fn part_to_vec(&self, elements: Range<usize>) -> Result<Vec<T>, Error> {
        let (mut values, len) = (Vec::new(), elements.len());
        let bytes = len.saturating_mul(size_of::<T>());
        values.try_reserve_exact(len).map_err(|_| self.error(Failure::out_of_memory(bytes)))?;
        prefer_huge_pages(values.spare_capacity_mut());
        self.read(elements.start, &mut values.spare_capacity_mut()[..len])?;
        // SAFETY: `read` has initialised that many.
        unsafe { values.set_len(len) };
        Ok(values)
    }

    /// Fills `values` with the elements from index `first` on.
    pub fn read_into(&self, first: usize, values: &mut [T]) -> Result<(), Error> {
        // SAFETY: `read` leaves valid values valid.
        self.read(first, unsafe { elements::as_uninit(values) })
    }

    /// Overwrites the elements from index `first` on with `values`.
    pub fn write_from(&mut self, first: usize, values: &[T]) -> Result<(), Error> {
        let view = self.settled(first, values.len(), Access::Write)?;
        view.forget_floats().map_err(|it| self.error(it))?;
        // SAFETY: the elements exist, nothing queued uses them, and the borrow is exclusive.
        unsafe { elements::write(&self.allocation.0, view.byte_offset(), values) }
            .map_err(|it| self.error(it))
    }

    fn read(&self, first: usize, values: &mut [MaybeUninit<T>]) -> Result<(), Error> {
        let view = self.settled(first, values.len(), Access::Read)?;
        // SAFETY: the elements exist, nothing queued writes them, and new writes take `&mut self`.
        unsafe {
            elements::read(&self.allocation.0, view.byte_offset(), values, &view.exposed_floats())
        }
        .map_err(|it| self.error(it))
    }

    /// Waits until the host may use some elements.
    fn settled(&self, first: usize, count: usize, access: Access) -> Result<Use, Error> {
        if first > self.len || count > self.len - first {
            return Err(self.error(Failure::OutOfRange { first, count, len: self.len }));
        }
        let allocation = Arc::clone(&self.allocation.0);
        allocation.settle(access)?;
        if access == Access::Read {
            allocation.context().finish()?;
        }
        let view = Use { allocation, access, first, len: count, floats: None };
        spoilt::admit(std::slice::from_ref(&view)).map(|()| view)
    }

    /// Whether all work on the buffer has succeeded, once it is over.
    pub(crate) fn verdict(&self) -> Result<(), Error> {
        self.settled(0, self.len, Access::Read).map(drop)
    }

    /// Ends the loan of a slice, whatever became of the work on it: copies the elements back, or
    /// with no `copy`, makes the NaNs of any table in them canonical where they lie.
    pub(crate) fn hand_back(self, copy: Option<&mut [T]>) -> Result<(), Error> {
        let allocation = Arc::clone(&self.allocation.0);
        allocation.context().require_process()?;
        drop(allocation.conflicts(Access::Write).wait());
        let view = Use { allocation, access: Access::Write, first: 0, len: self.len, floats: None };
        let exposed = view.exposed_floats();
        let outcome = match copy {
            // SAFETY: all work on the buffer is over, and values stay valid.
            Some(values) => unsafe {
                elements::read(
                    &view.allocation,
                    0,
                    elements::as_uninit(&mut values[..self.len]),
                    &exposed,
                )
            },
            None => view.make_canonical(exposed),
        };
        outcome.map_err(|it| self.error(it))
    }

    fn error(&self, failure: Failure) -> Error {
        self.allocation.0.context().error(failure)
    }
}

impl Buffer<u8> {
    /// Like [`read_into`](Self::read_into) from the start, but leaves a table's NaNs as they are.
    ///
    /// # Safety
    /// The caller makes them canonical before safe code sees them.
    #[doc(hidden)]
    pub unsafe fn read_table(&self, bytes: &mut [u8]) -> Result<(), Error> {
        let view = self.settled(0, bytes.len(), Access::Read)?;
        // SAFETY: as in `read`.
        unsafe { elements::read(&view.allocation, 0, elements::as_uninit(bytes), &[]) }
            .map_err(|it| self.error(it))
    }
}

impl<T> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (element, device) = (std::any::type_name::<T>(), self.allocation.0.context().info());
        write!(f, "[{element}; {}] on {device}", self.len)
    }
}
