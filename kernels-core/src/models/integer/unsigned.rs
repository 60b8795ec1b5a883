use crate::models::device::Device;
use crate::models::number::Unsigned;
use crate::models::select::Integer;
use isokern_macros::{by_path, model};

#[by_path(UnsignedPaths)]
#[model(of = T)]
impl<T: Unsigned> Integer<T> {
    pub fn div_ceil(self, rhs: T) -> T {
        self / rhs + Device::cast::<bool, T>(self % rhs != T::ZERO)
    }

    pub fn is_multiple_of(self, rhs: T) -> bool {
        if rhs == T::ZERO { self == T::ZERO } else { self % rhs == T::ZERO }
    }

    pub fn next_multiple_of(self, rhs: T) -> T {
        let remainder = self % rhs;
        let multiple = if remainder == T::ZERO { self } else { self + (rhs - remainder) };
        if Device::checks_overflow() {
            assert!(multiple >= self, "attempt to add with overflow");
        }
        multiple
    }

    pub fn checked_next_multiple_of(self, rhs: T) -> Option<T> {
        if rhs == T::ZERO {
            return None;
        }
        let remainder = self % rhs;
        if remainder == T::ZERO { Some(self) } else { self.checked_add(rhs - remainder) }
    }

    pub fn is_power_of_two(self) -> bool {
        self.count_ones() == 1
    }

    pub fn next_power_of_two(self) -> T {
        let power = Device::wrapping_next_power_of_two(self);
        if Device::checks_overflow() {
            assert!(power != T::ZERO, "attempt to add with overflow");
        }
        power
    }

    pub fn checked_next_power_of_two(self) -> Option<T> {
        let power = Device::wrapping_next_power_of_two(self);
        if power == T::ZERO { None } else { Some(power) }
    }

    #[builtin(Numeric(Numeric::Cast))]
    pub fn cast_signed(self) -> T::SignedWord {}

    pub fn wrapping_add_signed(self, rhs: T::SignedWord) -> T {
        self + Device::cast::<T::SignedWord, T>(rhs)
    }

    pub fn overflowing_add_signed(self, rhs: T::SignedWord) -> (T, bool) {
        let sum = self.wrapping_add_signed(rhs);
        (sum, (sum < self) != rhs.is_negative())
    }

    pub fn checked_add_signed(self, rhs: T::SignedWord) -> Option<T> {
        Device::unless_overflowed(self.overflowing_add_signed(rhs))
    }

    pub fn saturating_add_signed(self, rhs: T::SignedWord) -> T {
        self.checked_add_signed(rhs).unwrap_or(if rhs.is_negative() { T::MIN } else { T::MAX })
    }

    pub fn carrying_add(self, rhs: T, carry: bool) -> (T, bool) {
        let (sum, first) = self.overflowing_add(rhs);
        let (sum, second) = sum.overflowing_add(Device::cast(carry));
        (sum, first | second)
    }

    pub fn borrowing_sub(self, rhs: T, borrow: bool) -> (T, bool) {
        let (difference, first) = self.overflowing_sub(rhs);
        let (difference, second) = difference.overflowing_sub(Device::cast(borrow));
        (difference, first | second)
    }

    pub fn carrying_mul(self, rhs: T, carry: T) -> (T, T) {
        let (a, b) = (Device::cast::<T, u64>(self), Device::cast::<T, u64>(rhs));
        let high = if T::BITS <= 32 { (a * b) >> T::BITS } else { Device::multiply_high(a, b) };
        let (low, carried) = (self * rhs).overflowing_add(carry);
        (low, Device::cast(high + carried as u64))
    }
}
