//! Sums, differences, products and shifts, with each way to treat overflow.

use crate::models::device::Device;
use crate::models::number::Int;
use crate::models::select::Integer;
use isokern_macros::{by_path, model};

#[by_path(OverflowPaths)]
#[model(of = T)]
impl<T: Int> Integer<T> {
    pub fn wrapping_add(self, rhs: T) -> T {
        self + rhs
    }

    pub fn wrapping_sub(self, rhs: T) -> T {
        self - rhs
    }

    pub fn wrapping_mul(self, rhs: T) -> T {
        self * rhs
    }

    pub fn wrapping_neg(self) -> T {
        T::ZERO - self
    }

    pub fn wrapping_shl(self, rhs: u32) -> T {
        self << rhs
    }

    pub fn wrapping_shr(self, rhs: u32) -> T {
        self >> rhs
    }

    pub fn overflowing_add(self, rhs: T) -> (T, bool) {
        let sum = self + rhs;
        (sum, (sum < self) != (T::SIGNED && rhs < T::ZERO))
    }

    pub fn overflowing_sub(self, rhs: T) -> (T, bool) {
        let difference = self - rhs;
        (difference, (difference > self) != (T::SIGNED && rhs < T::ZERO))
    }

    pub fn overflowing_mul(self, rhs: T) -> (T, bool) {
        let product = self * rhs;
        let (a, b) = (Device::cast::<T, u64>(self), Device::cast::<T, u64>(rhs));
        if T::BITS <= 32 {
            return (product, a * b != Device::cast::<T, u64>(product));
        }
        let mut high = Device::multiply_high(a, b);
        if T::SIGNED {
            // Read as unsigned, a negative factor is too large by 2⁶⁴. The last term cancels the
            // upper half of a product that fits, which repeats its sign.
            high -= if self < T::ZERO { b } else { 0 };
            high -= if rhs < T::ZERO { a } else { 0 };
            high += (product < T::ZERO) as u64;
        }
        (product, high != 0)
    }

    pub fn overflowing_neg(self) -> (T, bool) {
        T::ZERO.overflowing_sub(self)
    }

    pub fn overflowing_shl(self, rhs: u32) -> (T, bool) {
        (self << rhs, rhs >= T::BITS)
    }

    pub fn overflowing_shr(self, rhs: u32) -> (T, bool) {
        (self >> rhs, rhs >= T::BITS)
    }

    pub fn checked_add(self, rhs: T) -> Option<T> {
        Device::unless_overflowed(self.overflowing_add(rhs))
    }

    pub fn checked_sub(self, rhs: T) -> Option<T> {
        Device::unless_overflowed(self.overflowing_sub(rhs))
    }

    pub fn checked_mul(self, rhs: T) -> Option<T> {
        Device::unless_overflowed(self.overflowing_mul(rhs))
    }

    pub fn checked_neg(self) -> Option<T> {
        Device::unless_overflowed(self.overflowing_neg())
    }

    pub fn checked_shl(self, rhs: u32) -> Option<T> {
        Device::unless_overflowed(self.overflowing_shl(rhs))
    }

    pub fn checked_shr(self, rhs: u32) -> Option<T> {
        Device::unless_overflowed(self.overflowing_shr(rhs))
    }

    pub fn strict_add(self, rhs: T) -> T {
        self.checked_add(rhs).expect("attempt to add with overflow")
    }

    pub fn strict_sub(self, rhs: T) -> T {
        self.checked_sub(rhs).expect("attempt to subtract with overflow")
    }

    pub fn strict_mul(self, rhs: T) -> T {
        self.checked_mul(rhs).expect("attempt to multiply with overflow")
    }

    pub fn saturating_add(self, rhs: T) -> T {
        let (sum, overflowed) = self.overflowing_add(rhs);
        let limit = if T::SIGNED && rhs < T::ZERO { T::MIN } else { T::MAX };
        if overflowed { limit } else { sum }
    }

    pub fn saturating_sub(self, rhs: T) -> T {
        let (difference, overflowed) = self.overflowing_sub(rhs);
        let limit = if T::SIGNED && rhs < T::ZERO { T::MAX } else { T::MIN };
        if overflowed { limit } else { difference }
    }

    pub fn saturating_mul(self, rhs: T) -> T {
        let (product, overflowed) = self.overflowing_mul(rhs);
        let limit = if T::SIGNED && (self ^ rhs) < T::ZERO { T::MIN } else { T::MAX };
        if overflowed { limit } else { product }
    }

    pub fn unbounded_shl(self, rhs: u32) -> T {
        if rhs < T::BITS { self << rhs } else { T::ZERO }
    }

    pub fn unbounded_shr(self, rhs: u32) -> T {
        if rhs < T::BITS { self >> rhs } else { self >> (T::BITS - 1) >> 1u32 }
    }

    pub fn abs_diff(self, other: T) -> T::Word {
        Device::cast(if self < other { other - self } else { self - other })
    }

    pub fn midpoint(self, rhs: T) -> T {
        let floor = (self & rhs) + ((self ^ rhs) >> 1u32);
        if T::SIGNED && floor < T::ZERO { floor + ((self ^ rhs) & T::ONE) } else { floor }
    }
}
