use crate::models::device::Device;
use crate::models::number::Signed;
use crate::models::select::Integer;
use isokern_macros::{by_path, model};

#[by_path(SignedPaths)]
#[model(of = T)]
impl<T: Signed> Integer<T> {
    pub fn abs(self) -> T {
        if Device::checks_overflow() {
            assert!(self != T::MIN, "attempt to negate with overflow");
        }
        self.wrapping_abs()
    }

    pub fn wrapping_abs(self) -> T {
        if self < T::ZERO { T::ZERO - self } else { self }
    }

    pub fn unsigned_abs(self) -> T::Word {
        Device::cast(self.wrapping_abs())
    }

    pub fn overflowing_abs(self) -> (T, bool) {
        (self.wrapping_abs(), self == T::MIN)
    }

    pub fn checked_abs(self) -> Option<T> {
        Device::unless_overflowed(self.overflowing_abs())
    }

    pub fn saturating_abs(self) -> T {
        if self == T::MIN { T::MAX } else { self.wrapping_abs() }
    }

    pub fn saturating_neg(self) -> T {
        T::ZERO.saturating_sub(self)
    }

    pub fn signum(self) -> T {
        Device::cast((self > T::ZERO) as i32 - (self < T::ZERO) as i32)
    }

    pub fn is_positive(self) -> bool {
        self > T::ZERO
    }

    pub fn is_negative(self) -> bool {
        self < T::ZERO
    }

    pub fn checked_isqrt(self) -> Option<T> {
        if self < T::ZERO { None } else { Some(self.isqrt()) }
    }

    #[builtin(Numeric(Numeric::Cast))]
    pub fn cast_unsigned(self) -> T::Word {}

    pub fn wrapping_add_unsigned(self, rhs: T::Word) -> T {
        self + Device::cast::<T::Word, T>(rhs)
    }

    pub fn wrapping_sub_unsigned(self, rhs: T::Word) -> T {
        self - Device::cast::<T::Word, T>(rhs)
    }

    pub fn overflowing_add_unsigned(self, rhs: T::Word) -> (T, bool) {
        let sum = self.wrapping_add_unsigned(rhs);
        (sum, sum < self)
    }

    pub fn overflowing_sub_unsigned(self, rhs: T::Word) -> (T, bool) {
        let difference = self.wrapping_sub_unsigned(rhs);
        (difference, difference > self)
    }

    pub fn checked_add_unsigned(self, rhs: T::Word) -> Option<T> {
        Device::unless_overflowed(self.overflowing_add_unsigned(rhs))
    }

    pub fn checked_sub_unsigned(self, rhs: T::Word) -> Option<T> {
        Device::unless_overflowed(self.overflowing_sub_unsigned(rhs))
    }

    pub fn saturating_add_unsigned(self, rhs: T::Word) -> T {
        self.checked_add_unsigned(rhs).unwrap_or(T::MAX)
    }

    pub fn saturating_sub_unsigned(self, rhs: T::Word) -> T {
        self.checked_sub_unsigned(rhs).unwrap_or(T::MIN)
    }
}
