//! Powers, roots and logarithms.

use crate::models::device::Device;
use crate::models::number::Int;
use crate::models::select::Integer;
use isokern_macros::{by_path, model};

#[by_path(PowersPaths)]
#[model(of = T)]
impl<T: Int> Integer<T> {
    pub fn pow(self, exp: u32) -> T {
        if Device::checks_overflow() {
            self.checked_pow(exp).expect("attempt to multiply with overflow")
        } else {
            self.wrapping_pow(exp)
        }
    }

    pub fn wrapping_pow(self, mut exp: u32) -> T {
        let (mut power, mut square) = (T::ONE, self);
        while exp != 0 {
            if exp & 1 == 1 {
                power = power * square;
            }
            square = square * square;
            exp >>= 1;
        }
        power
    }

    pub fn overflowing_pow(self, mut exp: u32) -> (T, bool) {
        let (mut power, mut square) = (T::ONE, self);
        let mut overflowed = false;
        while exp != 0 {
            if exp & 1 == 1 {
                let (product, too_large) = power.overflowing_mul(square);
                power = product;
                overflowed |= too_large;
            }
            exp >>= 1;
            let (product, too_large) = square.overflowing_mul(square);
            square = product;
            overflowed |= too_large && exp != 0;
        }
        (power, overflowed)
    }

    pub fn checked_pow(self, exp: u32) -> Option<T> {
        Device::unless_overflowed(self.overflowing_pow(exp))
    }

    pub fn saturating_pow(self, exp: u32) -> T {
        let negative = T::SIGNED && self < T::ZERO && exp & 1 == 1;
        self.checked_pow(exp).unwrap_or(if negative { T::MIN } else { T::MAX })
    }

    pub fn isqrt(self) -> T {
        assert!(
            !T::SIGNED || self >= T::ZERO,
            "argument of integer square root cannot be negative"
        );
        // Long division, which takes the digits in pairs.
        let (mut rest, mut root) = (self, T::ZERO);
        let mut pair = T::ONE << (T::BITS - 2);
        while pair != T::ZERO {
            let step = root + pair;
            root = root >> 1u32;
            if rest >= step {
                rest = rest - step;
                root = root + pair;
            }
            pair = pair >> 2u32;
        }
        root
    }

    pub fn ilog2(self) -> u32 {
        assert!(self > T::ZERO, "argument of integer logarithm must be positive");
        T::BITS - 1 - self.leading_zeros()
    }

    pub fn ilog10(self) -> u32 {
        self.ilog(Device::cast(10u32))
    }

    pub fn ilog(self, base: T) -> u32 {
        assert!(base > T::ONE, "base of integer logarithm must be at least 2");
        assert!(self > T::ZERO, "argument of integer logarithm must be positive");
        let (mut rest, mut logarithm) = (self, 0);
        while rest >= base {
            rest = rest / base;
            logarithm += 1;
        }
        logarithm
    }

    pub fn checked_ilog2(self) -> Option<u32> {
        if self > T::ZERO { Some(self.ilog2()) } else { None }
    }

    pub fn checked_ilog10(self) -> Option<u32> {
        if self > T::ZERO { Some(self.ilog10()) } else { None }
    }

    pub fn checked_ilog(self, base: T) -> Option<u32> {
        if self > T::ZERO && base > T::ONE { Some(self.ilog(base)) } else { None }
    }
}
