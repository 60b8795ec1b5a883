//! Buffers. The unsafe functions ask what `isokern.h` asks.

use crate::__with_type as with_type;
use crate::abi::*;
use crate::element::Type;
use crate::handle::{Kind, Object};
use crate::pointer;
use crate::refusal::Refusal;
use isokern::__private::Transfer;
use isokern::Device;
use std::ffi::c_void;
use std::ops::Range;
use std::slice;
use std::sync::{RwLock, RwLockReadGuard, RwLockWriteGuard, TryLockError, TryLockResult};

pub(crate) type Bytes = isokern::Buffer<u8>;

/// Bytes on a device, which a kernel's parameter gives their Rust type.
pub(crate) struct Buffer {
    /// It stands in for the borrow checker. Waiting for it could deadlock a pool that steals work,
    /// so it is only ever tried.
    bytes: RwLock<Bytes>,
    pub element: Type,
    pub count: usize,
    /// Where borrowed memory starts, on a device that has addresses.
    pub address: Option<usize>,
}

// SAFETY: the kind is this type's alone.
unsafe impl Object for Buffer {
    const KIND: Kind = Kind::Buffer;
    type Opaque = isokern_buffer;
}

impl Buffer {
    pub fn zeroed(device: &Device, element: Type, count: usize) -> Result<Self, Refusal> {
        let bytes = device.zeroed(pointer::size(element, count)?)?;
        Ok(Self { bytes: bytes.into(), element, count, address: None })
    }

    pub unsafe fn borrow(
        device: &Device,
        element: Type,
        count: usize,
        memory: *mut c_void,
    ) -> Result<Self, Refusal> {
        let size = pointer::elements(memory, element, count, "memory")?.len();
        // SAFETY: the memory outlives the buffer, and the host leaves it alone meanwhile.
        let bytes = unsafe { device.borrow_memory(memory, size) }?;
        let address = (count > 0 && device.info().backend != "opencl").then(|| memory.addr());
        Ok(Self { bytes: bytes.into(), element, count, address })
    }

    pub unsafe fn write(
        &self,
        first: usize,
        count: usize,
        data: *const c_void,
    ) -> Result<(), Refusal> {
        let start = self.range(first, count)?.start;
        let data = pointer::elements(data, self.element, count, "data")?;
        // SAFETY: `data` points to that many bytes.
        Ok(self.exclusive()?.write_from(start, unsafe { data.as_ref() })?)
    }

    pub unsafe fn read(
        &self,
        first: usize,
        count: usize,
        data: *mut c_void,
    ) -> Result<(), Refusal> {
        let start = self.range(first, count)?.start;
        let mut data = pointer::elements(data, self.element, count, "data")?;
        // SAFETY: `data` is writable; the bytes are aligned, and as many as the elements take.
        unsafe {
            self.shared()?.read_into(start, data.as_mut())?;
            with_type!(self.element, |T| {
                let values = slice::from_raw_parts_mut(data.cast::<T>().as_ptr(), count);
                values.iter_mut().for_each(T::canonicalize);
            });
        }
        Ok(())
    }

    /// The bytes of some elements.
    pub fn range(&self, first: usize, count: usize) -> Result<Range<usize>, Refusal> {
        let (len, size) = (self.count, self.element.size());
        if first <= len && count <= len - first {
            return Ok(first * size..(first + count) * size);
        }
        let reason =
            format_args!("{count} elements from index {first} do not lie inside a buffer of {len}");
        Err(Refusal::argument(reason))
    }

    pub fn shared(&self) -> Result<RwLockReadGuard<'_, Bytes>, Refusal> {
        unless_busy(self.bytes.try_read())
    }

    pub fn exclusive(&self) -> Result<RwLockWriteGuard<'_, Bytes>, Refusal> {
        unless_busy(self.bytes.try_write())
    }
}

fn unless_busy<G>(attempt: TryLockResult<G>) -> Result<G, Refusal> {
    attempt.or_else(|error| match error {
        // Any bytes are valid, whatever a panic has left.
        TryLockError::Poisoned(error) => Ok(error.into_inner()),
        TryLockError::WouldBlock => Err(Refusal::new(
            ISOKERN_ERROR_BUSY,
            "the buffer would be written while another argument or another thread uses it",
        )),
    })
}
