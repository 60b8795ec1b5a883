use crate::models::device::Device;
use crate::models::number::Int;
use crate::models::select::Integer;
use isokern_macros::{by_path, model};

#[by_path(DivisionPaths)]
#[model(of = T)]
impl<T: Int> Integer<T> {
    pub fn div_euclid(self, rhs: T) -> T {
        let quotient = self / rhs;
        if T::SIGNED && self % rhs < T::ZERO {
            return if rhs > T::ZERO { quotient - T::ONE } else { quotient + T::ONE };
        }
        quotient
    }

    pub fn rem_euclid(self, rhs: T) -> T {
        let remainder = self % rhs;
        if T::SIGNED && remainder < T::ZERO {
            return if rhs > T::ZERO { remainder + rhs } else { remainder - rhs };
        }
        remainder
    }

    pub fn wrapping_div(self, rhs: T) -> T {
        if Device::division_overflows(self, rhs) { self } else { self / rhs }
    }

    pub fn wrapping_rem(self, rhs: T) -> T {
        if Device::division_overflows(self, rhs) { T::ZERO } else { self % rhs }
    }

    pub fn wrapping_div_euclid(self, rhs: T) -> T {
        if Device::division_overflows(self, rhs) { self } else { self.div_euclid(rhs) }
    }

    pub fn wrapping_rem_euclid(self, rhs: T) -> T {
        if Device::division_overflows(self, rhs) { T::ZERO } else { self.rem_euclid(rhs) }
    }

    pub fn saturating_div(self, rhs: T) -> T {
        if Device::division_overflows(self, rhs) { T::MAX } else { self / rhs }
    }

    pub fn overflowing_div(self, rhs: T) -> (T, bool) {
        (self.wrapping_div(rhs), Device::division_overflows(self, rhs))
    }

    pub fn overflowing_rem(self, rhs: T) -> (T, bool) {
        (self.wrapping_rem(rhs), Device::division_overflows(self, rhs))
    }

    pub fn overflowing_div_euclid(self, rhs: T) -> (T, bool) {
        (self.wrapping_div_euclid(rhs), Device::division_overflows(self, rhs))
    }

    pub fn overflowing_rem_euclid(self, rhs: T) -> (T, bool) {
        (self.wrapping_rem_euclid(rhs), Device::division_overflows(self, rhs))
    }

    pub fn checked_div(self, rhs: T) -> Option<T> {
        if rhs == T::ZERO { None } else { Device::unless_overflowed(self.overflowing_div(rhs)) }
    }

    pub fn checked_rem(self, rhs: T) -> Option<T> {
        if rhs == T::ZERO { None } else { Device::unless_overflowed(self.overflowing_rem(rhs)) }
    }

    pub fn checked_div_euclid(self, rhs: T) -> Option<T> {
        let fails = rhs == T::ZERO || Device::division_overflows(self, rhs);
        if fails { None } else { Some(self.div_euclid(rhs)) }
    }

    pub fn checked_rem_euclid(self, rhs: T) -> Option<T> {
        let fails = rhs == T::ZERO || Device::division_overflows(self, rhs);
        if fails { None } else { Some(self.rem_euclid(rhs)) }
    }
}
