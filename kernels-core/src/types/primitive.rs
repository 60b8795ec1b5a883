use super::{DeviceType, Layout, Outlined, Plain, Transfer, outline};
use crate::argument::by_value;
use crate::describe::{Examples, Primitive, Shape, Sink};
use crate::exact;

macro_rules! primitive {
    ($T:ident, $name:ident) => {
        // SAFETY: a primitive has no parts.
        unsafe impl Outlined for $T {
            fn outline(sink: &mut dyn Sink) {
                outline::<Self>(sink, Shape::Primitive(Primitive::$name), &[], |_, _| 0);
            }

            fn example(_: usize, _: &mut Examples<'_>) -> Option<Self> {
                Some(Self::default())
            }
        }

        impl DeviceType for $T {
            fn mention_parts(_: &mut dyn Sink) {}
        }

        impl Plain for $T {}

        by_value!([] $T);
    };
}

macro_rules! numbers {
    ($($T:ident: $name:ident $(, $canonical:path)?;)*) => {$(
        primitive!($T, $name);

        // SAFETY: a number has no padding and no invalid value, and the host is little-endian.
        unsafe impl Transfer for $T {
            const LAYOUT: Layout = Layout { size: size_of::<$T>(), align: size_of::<$T>() };
            const VERBATIM: bool = true;
            const HAS_FLOATS: bool = matches!(Primitive::$name, Primitive::F32 | Primitive::F64);
            const STARTS_AS_ZEROS: bool = true;

            #[inline]
            fn store(&self, bytes: &mut [u8]) {
                bytes.copy_from_slice(&self.to_le_bytes());
            }

            #[inline]
            fn load(bytes: &[u8]) -> Self {
                Self::from_le_bytes(core::array::from_fn(|i| bytes[i]))
            }

            #[inline]
            fn canonicalize(&mut self) {
                $(*self = $canonical(*self);)?
            }

            #[inline]
            fn canonicalize_stored(_bytes: &mut [u8]) {
                $($canonical(Self::load(_bytes)).store(_bytes);)?
            }
        }
    )*};
}

const _: () = assert!(
    cfg!(target_endian = "little") && size_of::<usize>() == 8,
    "isokern needs a 64-bit little-endian host, as every device is"
);

numbers! {
    u8: U8; u16: U16; u32: U32; u64: U64; usize: Usize;
    i8: I8; i16: I16; i32: I32; i64: I64; isize: Isize;
    f32: F32, exact::canonical;
    f64: F64, exact::canonical;
}

primitive!(bool, Bool);

// SAFETY: it is not verbatim, since most bytes are not a `bool`.
unsafe impl Transfer for bool {
    const LAYOUT: Layout = u8::LAYOUT;
    const VERBATIM: bool = false;
    const HAS_FLOATS: bool = false;
    const STARTS_AS_ZEROS: bool = true;

    #[inline]
    fn store(&self, bytes: &mut [u8]) {
        bytes[0] = u8::from(*self);
    }

    #[inline]
    fn load(bytes: &[u8]) -> Self {
        bytes[0] != 0
    }

    fn canonicalize(&mut self) {}
}
