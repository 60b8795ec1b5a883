//! The two ways to say how values sort.

use crate::prelude::*;

/// A key that sorts as an unsigned integer does.
///
/// Floats have their total order: −0 is below +0, and all NaNs are equal and above infinity.
#[gpu_hd]
pub trait RadixKey: Plain {
    /// How many of the lowest bits of a rank count, up to 64. Fewer take fewer passes.
    const BITS: u32;

    /// An integer that has the key's order.
    fn rank(self) -> u64;
}

/// A strict weak order on `T`. For floats that excludes `<`, by which NaN equals every number.
#[gpu_hd]
pub trait Order<T: Plain>: Plain {
    /// Whether `a` must come before `b`.
    fn precedes(self, a: &T, b: &T) -> bool;
}

/// The order of a [`RadixKey`].
#[derive(Clone, Copy, Debug, DeviceType)]
pub struct Ascending;

#[gpu_hd]
impl<K: RadixKey> Order<K> for Ascending {
    fn precedes(self, a: &K, b: &K) -> bool {
        let counted = u64::MAX.checked_shr(u64::BITS - K::BITS).unwrap_or(0);
        K::rank(*a) & counted < K::rank(*b) & counted
    }
}

macro_rules! keys {
    ($($T:ident, $bits:literal, |$key:ident| $rank:expr;)*) => {$(
        #[gpu_hd]
        impl RadixKey for $T {
            const BITS: u32 = $bits;

            fn rank(self) -> u64 {
                let $key = self;
                $rank
            }
        }
    )*};
}

keys! {
    bool, 1, |key| key as u64;
    u8, 8, |key| key as u64;
    u16, 16, |key| key as u64;
    u32, 32, |key| key as u64;
    u64, 64, |key| key;
    usize, 64, |key| key as u64;
    i8, 8, |key| (key ^ i8::MIN) as u8 as u64;
    i16, 16, |key| (key ^ i16::MIN) as u16 as u64;
    i32, 32, |key| (key ^ i32::MIN) as u32 as u64;
    i64, 64, |key| (key ^ i64::MIN) as u64;
    isize, 64, |key| (key ^ isize::MIN) as u64;
    f32, 32, |key| {
        let bits = math::to_bits(key) as i32;
        (bits ^ ((bits >> 31) | i32::MIN)) as u32 as u64
    };
    f64, 64, |key| {
        let bits = math::to_bits(key) as i64;
        (bits ^ ((bits >> 63) | i64::MIN)) as u64
    };
}
