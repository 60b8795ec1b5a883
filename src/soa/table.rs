//! Structures of arrays that own their memory.

use std::fmt;
use std::ops::Range;

use super::{Layout, Soa};
use crate::{Buffer, Device, Error};

const FITS: &str = "a table's memory is made for its layout";

/// A structure of arrays in one allocation on the host, aligned as its layout is.
pub struct Table<S> {
    layout: Layout<S>,
    /// Longer than the layout by its alignment, so that an aligned start lies within it.
    memory: Vec<u8>,
}

impl<S: Soa> Table<S> {
    /// All zeros, padding included.
    pub fn new(layout: Layout<S>) -> Self {
        Self { layout, memory: vec![0; layout.bytes() + S::ALIGNMENT] }
    }

    /// Where the members lie.
    pub fn layout(&self) -> Layout<S> {
        self.layout
    }

    /// The bytes, as CMSSW has them.
    pub fn bytes(&self) -> &[u8] {
        &self.memory[self.used()]
    }

    /// The bytes, for writing. Any bytes are valid.
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        let used = self.used();
        &mut self.memory[used]
    }

    /// The bytes, in the table's own allocation, where they need no longer be aligned.
    pub fn into_bytes(mut self) -> Vec<u8> {
        let used = self.used();
        self.memory.truncate(used.end);
        self.memory.drain(..used.start);
        self.memory
    }

    /// The members, for reading.
    pub fn view(&self) -> S::View<'_> {
        self.layout.view(self.bytes()).expect(FITS)
    }

    /// The members, for writing.
    pub fn view_mut(&mut self) -> S::ViewMut<'_> {
        self.layout.view_mut(self.bytes_mut()).expect(FITS)
    }

    /// Copies the table to a device, in one transfer.
    pub fn upload(&self, device: &Device) -> Result<DeviceTable<S>, Error> {
        Ok(DeviceTable { layout: self.layout, buffer: device.upload(self.bytes())? })
    }

    fn used(&self) -> Range<usize> {
        let start = self.memory.as_ptr().addr().wrapping_neg() % S::ALIGNMENT;
        start..start + self.layout.bytes()
    }
}

impl<S: Soa> Clone for Table<S> {
    fn clone(&self) -> Self {
        let mut clone = Self::new(self.layout);
        clone.bytes_mut().copy_from_slice(self.bytes());
        clone
    }
}

impl<S> fmt::Debug for Table<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.layout.fmt(f)
    }
}

/// A structure of arrays in one buffer on a device.
pub struct DeviceTable<S> {
    layout: Layout<S>,
    buffer: Buffer<u8>,
}

impl<S: Soa> DeviceTable<S> {
    /// All zeros, padding included.
    pub fn new(device: &Device, layout: Layout<S>) -> Result<Self, Error> {
        Ok(Self { layout, buffer: device.zeroed(layout.bytes())? })
    }

    /// Where the members lie.
    pub fn layout(&self) -> Layout<S> {
        self.layout
    }

    /// What a launch passes for a `NameView` parameter. Its fields can also be passed one by one.
    pub fn view(&self) -> S::ViewHost<'_> {
        self.layout.lend(self.buffer.view()).expect(FITS)
    }

    /// Each member, lent for writing. The field `rows` is what a launch passes for a `NameMut`
    /// parameter.
    pub fn parts(&mut self) -> S::Parts<'_> {
        self.layout.parts(self.buffer.view_mut()).expect(FITS)
    }

    /// Copies the table to the host, in one transfer, with canonical NaNs.
    pub fn download(&self) -> Result<Table<S>, Error> {
        let mut table = Table::new(self.layout);
        // SAFETY: the buffer holds only this layout, whose NaNs the next line makes canonical.
        unsafe { self.buffer.read_table(table.bytes_mut())? };
        self.layout.canonicalize(table.bytes_mut()).expect(FITS);
        Ok(table)
    }
}

impl<S> fmt::Debug for DeviceTable<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}, as {:?}", self.layout, self.buffer)
    }
}
