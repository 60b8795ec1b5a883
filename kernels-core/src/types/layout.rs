use super::DeviceType;

/// How a value is written in a device's memory.
///
/// A struct or tuple is laid out as C would, in the order of declaration. An enum is a struct of
/// its tag and then the fields of all its variants. Numbers are little-endian. Nothing is empty: a
/// struct without fields takes one byte, and an array of length 0 has room for one element.
///
/// A new value is what zero bytes load as. For an enum with no variant 0, that is the first.
///
/// # Safety
/// If `VERBATIM` is set, a value's own bytes are that form, none of them is padding, and any bytes
/// are a valid value.
#[doc(hidden)]
pub unsafe trait Transfer: DeviceType + Copy + Send + Sync {
    const LAYOUT: Layout;
    const VERBATIM: bool;
    const HAS_FLOATS: bool;
    /// Whether a new value is stored as zero bytes.
    const STARTS_AS_ZEROS: bool;

    /// Writes the value over `LAYOUT.size` zero bytes.
    fn store(&self, bytes: &mut [u8]);

    /// Reads a value from `LAYOUT.size` bytes, whatever they are.
    fn load(bytes: &[u8]) -> Self;

    /// Replaces every NaN in the value by the canonical one.
    fn canonicalize(&mut self);

    /// The same for a value's `LAYOUT.size` bytes. Only a verbatim type needs it.
    fn canonicalize_stored(_bytes: &mut [u8]) {}
}

/// Makes the NaNs canonical in the bytes of whole values of a verbatim type.
pub(crate) fn canonicalize_bytes<T: Transfer>(bytes: &mut [u8]) {
    if T::HAS_FLOATS {
        bytes.chunks_exact_mut(T::LAYOUT.size).for_each(T::canonicalize_stored);
    }
}

/// Size and alignment on a device, in bytes.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub size: usize,
    pub align: usize,
}

impl Layout {
    pub const fn of_struct(fields: &[Self]) -> Self {
        let (mut end, mut align, mut i) = (0usize, 1, 0);
        while i < fields.len() {
            end = end.next_multiple_of(fields[i].align) + fields[i].size;
            if fields[i].align > align {
                align = fields[i].align;
            }
            i += 1;
        }
        Self { size: if end == 0 { 1 } else { end.next_multiple_of(align) }, align }
    }

    /// As `repr(align)` makes it.
    pub const fn aligned_to(self, least: usize) -> Self {
        let align = if least > self.align { least } else { self.align };
        Self { size: self.size.next_multiple_of(align), align }
    }

    /// Whether the host's fields, each given as offset and size, fill the struct in order.
    pub const fn is_filled_by(self, host_size: usize, fields: &[(usize, usize)]) -> bool {
        let (mut end, mut i) = (0, 0);
        while i < fields.len() && fields[i].0 == end {
            end += fields[i].1;
            i += 1;
        }
        i == fields.len() && end == self.size && end == host_size
    }

    #[inline]
    fn place_after(self, end: &mut usize) -> core::ops::Range<usize> {
        let start = end.next_multiple_of(self.align);
        *end = start + self.size;
        start..*end
    }
}

/// Stores the fields of a struct, one after another.
#[doc(hidden)]
pub struct Writer<'a>(&'a mut [u8], usize);

impl<'a> Writer<'a> {
    #[inline]
    pub fn new(bytes: &'a mut [u8]) -> Self {
        Self(bytes, 0)
    }

    #[inline]
    pub fn put<T: Transfer>(&mut self, field: &T) {
        field.store(&mut self.0[T::LAYOUT.place_after(&mut self.1)]);
    }

    /// Makes the NaNs canonical in a field that is already stored.
    #[inline]
    pub fn canonicalize<T: Transfer>(&mut self) {
        T::canonicalize_stored(&mut self.0[T::LAYOUT.place_after(&mut self.1)]);
    }

    #[inline]
    pub fn skip<T: Transfer>(&mut self) {
        T::LAYOUT.place_after(&mut self.1);
    }
}

/// Loads the fields of a struct, one after another.
#[doc(hidden)]
pub struct Reader<'a>(&'a [u8], usize);

impl<'a> Reader<'a> {
    #[inline]
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bytes, 0)
    }

    #[inline]
    pub fn take<T: Transfer>(&mut self) -> T {
        T::load(&self.0[T::LAYOUT.place_after(&mut self.1)])
    }

    #[inline]
    pub fn skip<T: Transfer>(&mut self) {
        T::LAYOUT.place_after(&mut self.1);
    }
}
