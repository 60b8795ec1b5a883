//! What Rust leaves unspecified, pinned down: here the float methods, and in `order` the sorts.
//!
//! Processors disagree on the sign and payload of a NaN, and on which zero is the smaller. These
//! functions show only the canonical NaN, and put `-0.0` below `0.0`.

#![allow(missing_docs, reason = "each function is the method of `f32` that has its name")]

pub mod opaque;
pub mod order;
mod route;
mod slices;
mod without_std;

pub use route::{Moved, Named, Unrouted, routing};
pub use slices::ExactSlice;
pub use without_std::WithoutStd;

use crate::gpu_hd;
use core::cmp::Ordering;
use core::ops::Neg;

/// `f32` or `f64`.
#[gpu_hd]
pub trait Ieee: Copy + PartialOrd + Neg<Output = Self> {
    type Bits;
    type Bytes;

    fn canonical_bits(self) -> Self::Bits;
    fn canonical_bytes(self, big_endian: bool) -> Self::Bytes;
    fn canonical_value(self) -> Self;
    /// The same value, for one side of a comparison; see [`opaque`].
    fn opaque(self) -> Self;
    /// The sign bit, even of a NaN.
    fn raw_sign(self) -> bool;
    /// Rises with the value.
    fn rank(self) -> i64;
}

macro_rules! ieee {
    ($Float:ident, $Bits:ident, $Signed:ident, $raw_bits:ident, $opaque:ident, $nan:literal) => {
        /// The bits as they are. Those of a NaN differ between devices.
        #[gpu_hd]
        #[builtin(Numeric(Numeric::Bitcast))]
        pub fn $raw_bits(x: $Float) -> $Bits {
            x.to_bits()
        }

        /// On a device it changes nothing, since the printer hides what is compared.
        #[gpu_hd]
        #[builtin(Numeric(Numeric::Cast))]
        pub fn $opaque(x: $Float) -> $Float {
            $Float::from_bits(x.to_bits() ^ opaque::unknown_zero() as $Bits)
        }

        #[gpu_hd]
        impl Ieee for $Float {
            type Bits = $Bits;
            type Bytes = [u8; size_of::<$Float>()];

            fn canonical_bits(self) -> $Bits {
                if self.is_nan() { $nan } else { $raw_bits(self) }
            }

            fn canonical_bytes(self, big_endian: bool) -> Self::Bytes {
                let bits = self.canonical_bits();
                if big_endian { bits.to_be_bytes() } else { bits.to_le_bytes() }
            }

            fn canonical_value(self) -> Self {
                $Float::from_bits(self.canonical_bits())
            }

            fn opaque(self) -> Self {
                $opaque(self)
            }

            fn raw_sign(self) -> bool {
                ($raw_bits(self) as $Signed) < 0
            }

            fn rank(self) -> i64 {
                let bits = self.canonical_bits() as $Signed;
                (if bits < 0 { bits ^ $Signed::MAX } else { bits }) as i64
            }
        }
    };
}

ieee!(f32, u32, i32, raw_bits_f32, opaque_f32, 0x7FC0_0000);
ieee!(f64, u64, i64, raw_bits_f64, opaque_f64, 0x7FF8_0000_0000_0000);

#[gpu_hd]
pub fn canonical<F: Ieee>(x: F) -> F {
    x.canonical_value()
}

#[gpu_hd]
#[allow(clippy::eq_op, reason = "only NaN differs from itself")]
fn is_nan<F: Ieee>(x: F) -> bool {
    x != x
}

#[gpu_hd]
pub fn min<F: Ieee>(a: F, b: F) -> F {
    if (a < b.opaque()) | is_nan(b) | ((a == b) & a.raw_sign()) { a } else { b }
}

#[gpu_hd]
pub fn max<F: Ieee>(a: F, b: F) -> F {
    if (a > b.opaque()) | is_nan(b) | ((a == b) & b.raw_sign()) { a } else { b }
}

#[gpu_hd]
pub fn copysign<F: Ieee>(magnitude: F, sign: F) -> F {
    if magnitude.raw_sign() == is_sign_negative(sign) { magnitude } else { -magnitude }
}

#[gpu_hd]
pub fn total_cmp<F: Ieee>(a: &F, b: &F) -> Ordering {
    a.rank().cmp(&b.rank())
}

#[gpu_hd]
pub fn is_sign_negative<F: Ieee>(x: F) -> bool {
    x.raw_sign() & !is_nan(x)
}

#[gpu_hd]
pub fn is_sign_positive<F: Ieee>(x: F) -> bool {
    !is_sign_negative(x)
}

#[gpu_hd]
pub fn to_bits<F: Ieee>(x: F) -> F::Bits {
    x.canonical_bits()
}

#[gpu_hd]
pub fn to_le_bytes<F: Ieee>(x: F) -> F::Bytes {
    x.canonical_bytes(false)
}

#[gpu_hd]
pub fn to_be_bytes<F: Ieee>(x: F) -> F::Bytes {
    x.canonical_bytes(true)
}

#[gpu_hd]
pub fn to_ne_bytes<F: Ieee>(x: F) -> F::Bytes {
    x.canonical_bytes(false)
}

/// Makes an argument of an expression. A closure may then have an attribute.
#[inline(always)]
pub const fn same<T>(value: T) -> T {
    value
}
